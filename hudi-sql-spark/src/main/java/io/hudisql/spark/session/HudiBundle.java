package io.hudisql.spark.session;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.SparkAdapter;

/**
 * Says plainly when Spark or Hudi's bundle is not the one that this jar is for. It links to no Hudi
 * class.
 */
public final class HudiBundle {
  private HudiBundle() {}

  public static void check() {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    if (!spark.startsWith(SparkAdapter.SPARK_LINE + ".")) {
      throw ErrorClass.HUDI_SPARK_UNSUPPORTED.with(SparkAdapter.SPARK_LINE, spark);
    }
    if (!has("org.apache.hudi.common.table.HoodieTableMetaClient")
        || !has("org.apache.hudi.DefaultSource")) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with("none", SparkAdapter.HUDI_BUNDLE);
    }
    if (!HudiRelease.isIn(HudiBundle::has)) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with(
          "one of another release", SparkAdapter.HUDI_BUNDLE);
    }
  }

  private static boolean has(String className) {
    return HudiBundle.class.getClassLoader().getResource(className.replace('.', '/') + ".class")
        != null;
  }
}
