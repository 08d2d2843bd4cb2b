package io.hudisql.spark2.compat;

import io.hudisql.table.error.ErrorClass;

/** Says plainly when Spark or Hudi's bundle is not the one that this jar is for. */
public final class RequiredBundle {
  private static final String BUNDLE = "org.apache.hudi:hudi-spark-bundle_2.11:0.11.1";

  private RequiredBundle() {}

  public static void check() {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (!spark.startsWith("2.4.")) {
      throw ErrorClass.HUDI_SPARK_UNSUPPORTED.with("2.4", spark);
    }
    boolean present = has("DefaultSource");
    if (!present || !has("io/storage/HoodieBaseParquetWriter") || has("config/HoodieCleanConfig")) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with(
          "hudi-sql on Spark 2.4", present ? "one of another release" : "none", BUNDLE);
    }
  }

  private static boolean has(String hudiClass) {
    return RequiredBundle.class.getResource("/org/apache/hudi/" + hudiClass + ".class") != null;
  }
}
