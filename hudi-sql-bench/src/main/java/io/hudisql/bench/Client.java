package io.hudisql.bench;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** The way by which statements reach an engine. */
interface Client {
  /** Runs a statement. Its rows read {@code a|b}. */
  List<String> rows(String sql) throws SQLException;

  static Client of(SparkSession spark) {
    return sql ->
        spark.sql(sql).collectAsList().stream()
            .map(row -> row.mkString("|"))
            .collect(Collectors.toList());
  }
}
