package io.hudisql.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** The way by which statements reach an engine. */
interface Client {
  /** Runs a statement. Its rows read {@code a|b}. */
  List<String> rows(String sql) throws SQLException, InterruptedException;

  /** Makes this JVM's Spark session too. */
  static Client of(Engine engine) throws IOException, SQLException, InterruptedException {
    if (engine == Engine.PYSPARK) {
      return PythonClient.start();
    }
    SparkSession spark = SparkSession.builder().getOrCreate();
    if (engine == Engine.JDBC) {
      return JdbcClient.serving(spark);
    }
    return sql ->
        spark.sql(sql).collectAsList().stream()
            .map(row -> row.mkString("|"))
            .collect(Collectors.toList());
  }
}
