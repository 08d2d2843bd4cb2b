package io.hudisql.spark.session;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.SparkAdapter;

/** Says plainly when Spark is not the one that this jar is for. */
public final class SparkLine {
  private SparkLine() {}

  public static void check() {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (!spark.startsWith(SparkAdapter.SPARK_LINE + ".")) {
      throw ErrorClass.HUDI_SPARK_UNSUPPORTED.with(SparkAdapter.SPARK_LINE, spark);
    }
  }
}
