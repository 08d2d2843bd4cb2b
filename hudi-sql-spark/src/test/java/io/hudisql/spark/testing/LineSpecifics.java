package io.hudisql.spark.testing;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;
import scala.collection.JavaConverters;

/** What the tests' helpers need of Spark 3 and later. Spark 2.4 has a class of this name too. */
final class LineSpecifics {
  private LineSpecifics() {}

  /** The rows as spark-sql prints them. */
  static List<String> printed(Dataset<Row> result) {
    return JavaConverters.seqAsJavaList(
        HiveResult.hiveResultString(result.queryExecution().executedPlan()));
  }

  /** What stock Hudi needs besides its extension and Kryo. */
  static SparkSession.Builder forStockHudi(SparkSession.Builder builder) {
    return builder
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
        .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar");
  }

  /** These lines have every function that the cases call. */
  static SparkSession withFunctionsOfCases(SparkSession session) {
    return session;
  }
}
