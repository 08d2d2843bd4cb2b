package io.hudisql.spark.bundle;

import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.table.error.ErrorClass;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bundle's data source, for the jobs that ours cannot do. Any release of it will do. */
public final class BundleSource {
  /** The format by which a job reaches it, whoever answers to {@code hudi}. */
  public static final String FORMAT = "org.apache.hudi.DefaultSource";

  private static final Logger LOG = LoggerFactory.getLogger(BundleSource.class);
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();

  private BundleSource() {}

  /**
   * The source as one of Spark's interfaces. The log has each reason once for each table.
   *
   * @param reason what we cannot do; without a bundle, it is the error
   */
  public static <T> T takeOver(Class<T> role, String path, String reason) {
    if (!HudiBundle.isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run this job",
          path,
          reason + ". Hudi's Spark bundle could, if it were on the classpath");
    }
    tell("runs this job", path, reason);
    return as(role);
  }

  /** For a caller that has found the bundle, and told the log. */
  public static <T> T as(Class<T> role) {
    try {
      return role.cast(Utils.classForName(FORMAT, true, false).getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Hudi's bundle has no usable data source", e);
    }
  }

  /** Whether our classes can call the bundle, and not only Spark's. */
  public static boolean isInReach() {
    return BundleSource.class.getClassLoader().getResource(FORMAT.replace('.', '/') + ".class")
        != null;
  }

  public static boolean canRead(int tableVersion) {
    return HudiBundle.tableVersion().filter(newest -> newest >= tableVersion).isPresent();
  }

  public static LogicalPlan read(SparkSession session, String path, Map<String, String> options) {
    // It changes its session's settings, and gives ORC batches under the wrong type.
    SparkSession own = Sessions.copy(session);
    own.conf().set(SQLConf.ORC_VECTORIZED_READER_ENABLED().key(), false);
    return QueryPlans.of(own.read().format(FORMAT).options(options).load(path));
  }

  /** Logs what the bundle does in our place, unless the log has that already. */
  public static void tell(String what, String path, String reason) {
    if (TOLD.add(path + "\n" + reason)) {
      LOG.warn("For {}, Hudi's bundle {} in place of hudi-sql: {}", path, what, reason);
    }
  }
}
