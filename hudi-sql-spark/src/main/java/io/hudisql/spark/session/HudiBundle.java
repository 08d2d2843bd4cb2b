package io.hudisql.spark.session;

import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.util.Utils;

/** The Hudi bundle that a user or a vendor has put on the classpath, apart from the jar's own. */
public final class HudiBundle {
  private static final String SOURCE = "org/apache/hudi/DefaultSource.class";
  private static final String NEW_IN_1_2 = "org/apache/hudi/common/schema/HoodieSchemaUtils.class";
  private static final String REGISTRATORS = "spark.kryo.registrator";

  private HudiBundle() {}

  /** Whether Spark finds one, of any release. */
  public static boolean isPresent() {
    return Utils.getContextOrSparkClassLoader().getResource(SOURCE) != null;
  }

  /** Fails unless our classes can call a bundle of Hudi 1.2. */
  public static void require(String what) {
    ClassLoader ours = HudiBundle.class.getClassLoader();
    if (ours.getResource(SOURCE) == null || ours.getResource(NEW_IN_1_2) == null) {
      throw ErrorClass.HUDI_BUNDLE_UNSUPPORTED.with(
          what,
          isPresent() ? "one of another release, or out of this jar's reach" : "none",
          SparkAdapter.LINE.hudiBundle());
    }
  }

  /**
   * Spark would fail in its first job, for want of the class that Hudi's users are told to name.
   */
  public static void checkKryo() {
    SparkEnv spark = SparkEnv.get();
    if (spark != null
        && spark.serializer() instanceof KryoSerializer
        && spark.conf().get(REGISTRATORS, "").contains("HoodieSparkKryoRegistrar")
        && !isPresent()) {
      throw ErrorClass.HUDI_SETTING_REFUSED.with(
          "HoodieSparkKryoRegistrar in " + REGISTRATORS,
          "it is a class of Hudi's bundle, and there is none. hudi-sql does not need it, so remove it");
    }
  }

  /** The newest table version that it reads. */
  public static Optional<Integer> tableVersion() {
    if (!isPresent()) {
      return Optional.empty();
    }
    try {
      // Through Spark, since our own Class.forName gives the Hudi in this jar.
      Class<?> versions =
          Utils.classForName("org.apache.hudi.common.table.HoodieTableVersion", true, false);
      Object current = versions.getMethod("current").invoke(null);
      return Optional.of((Integer) versions.getMethod("versionCode").invoke(current));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Hudi's bundle does not say its table version", e);
    }
  }
}
