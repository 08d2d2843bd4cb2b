package io.hudisql.spark.testing;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;
import scala.collection.JavaConverters;

/** Spark 3 and later. */
public final class ModernSpecifics implements LineSpecifics {

  @Override
  public List<String> printed(Dataset<Row> result) {
    return JavaConverters.seqAsJavaList(
        HiveResult.hiveResultString(result.queryExecution().executedPlan()));
  }

  /** What stock Hudi needs besides its extension and Kryo. */
  @Override
  public SparkSession.Builder forStockHudi(SparkSession.Builder builder) {
    return builder
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
        .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar");
  }

  @Override
  public SparkSession withFunctionsOfCases(SparkSession session) {
    return session;
  }
}
