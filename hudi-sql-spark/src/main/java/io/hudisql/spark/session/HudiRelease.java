package io.hudisql.spark.session;

import java.util.function.Predicate;

/** Tells Hudi 1.2's bundle by its classes. */
final class HudiRelease {
  private HudiRelease() {}

  static boolean isIn(Predicate<String> classes) {
    return classes.test("org.apache.hudi.common.schema.HoodieSchemaUtils");
  }
}
