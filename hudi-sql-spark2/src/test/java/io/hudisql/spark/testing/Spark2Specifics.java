package io.hudisql.spark.testing;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import scala.collection.JavaConverters;

/** Spark 2.4. */
public final class Spark2Specifics implements LineSpecifics {

  @Override
  public List<String> printed(Dataset<Row> result) {
    // As a query of the result, since a command's own plan would run again. Spark 2.4's shell
    // would cut the zeros off a decimal.
    StructField[] fields = result.schema().fields();
    String[] names =
        IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Dataset<Row> rows =
        result
            .toDF(names)
            .select(
                IntStream.range(0, fields.length)
                    .mapToObj(
                        i ->
                            fields[i].dataType() instanceof DecimalType
                                ? new Column(names[i]).cast("string")
                                : new Column(names[i]))
                    .toArray(Column[]::new));
    return JavaConverters.seqAsJavaListConverter(rows.queryExecution().hiveResultString()).asJava();
  }

  /** Stock Hudi 0.11 needs nothing besides its extension and Kryo. */
  @Override
  public SparkSession.Builder forStockHudi(SparkSession.Builder builder) {
    return builder;
  }

  @Override
  public SparkSession withFunctionsOfCases(SparkSession session) {
    LaterFunctions.register(session);
    return session;
  }
}
