package io.hudisql.spark.testing;

import java.util.List;
import java.util.ServiceLoader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What the tests' helpers need of a Spark line. */
interface LineSpecifics {
  LineSpecifics LINE = ServiceLoader.load(LineSpecifics.class).findFirst().orElseThrow();

  /** The rows as spark-sql prints them. */
  List<String> printed(Dataset<Row> result);

  /** Adds what stock Hudi needs besides its extension and Kryo. */
  SparkSession.Builder forStockHudi(SparkSession.Builder builder);

  /** Adds the functions that the cases call and this line lacks. */
  SparkSession withFunctionsOfCases(SparkSession session);
}
