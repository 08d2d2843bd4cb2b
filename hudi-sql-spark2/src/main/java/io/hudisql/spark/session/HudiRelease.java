package io.hudisql.spark.session;

import java.util.function.Predicate;

/** Tells Hudi 0.11.1's bundle by its classes. */
final class HudiRelease {
  private HudiRelease() {}

  static boolean isIn(Predicate<String> classes) {
    return classes.test("org.apache.hudi.io.storage.HoodieBaseParquetWriter")
        && !classes.test("org.apache.hudi.config.HoodieCleanConfig");
  }
}
