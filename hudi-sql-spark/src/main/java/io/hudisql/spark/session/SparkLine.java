package io.hudisql.spark.session;

import io.hudisql.table.error.ErrorClass;

/** Says plainly when Spark is not the one that this jar is for. */
public final class SparkLine {
  private SparkLine() {}

  public static void check(String line) {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (!spark.startsWith(line + ".")) {
      throw ErrorClass.HUDI_SPARK_UNSUPPORTED.with(line, spark);
    }
  }
}
