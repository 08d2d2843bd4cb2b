package io.hudisql.spark.session;

import io.hudisql.core.error.ErrorClass;

/** Says plainly when Hudi's bundle is missing or of another release. It links to no Hudi class. */
public final class HudiBundle {
  private HudiBundle() {}

  public static void check() {
    if (!has("org.apache.hudi.common.table.HoodieTableMetaClient")
        || !has("org.apache.hudi.DefaultSource")) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with("none");
    }
    if (!has("org.apache.hudi.common.schema.HoodieSchemaUtils")) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with("an older one");
    }
  }

  private static boolean has(String className) {
    return HudiBundle.class.getClassLoader().getResource(className.replace('.', '/') + ".class")
        != null;
  }
}
