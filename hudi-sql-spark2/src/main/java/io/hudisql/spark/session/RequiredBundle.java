package io.hudisql.spark.session;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.SparkAdapter;

/** This line runs on Hudi 0.11.1's bundle, and says plainly when that is missing. */
public final class RequiredBundle {
  private RequiredBundle() {}

  public static void check() {
    boolean present = has("DefaultSource");
    if (!present || !has("io/storage/HoodieBaseParquetWriter") || has("config/HoodieCleanConfig")) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with(
          "hudi-sql on Spark 2.4",
          present ? "one of another release" : "none",
          SparkAdapter.HUDI_BUNDLE);
    }
  }

  private static boolean has(String hudiClass) {
    return RequiredBundle.class.getResource("/org/apache/hudi/" + hudiClass + ".class") != null;
  }
}
