package io.hudisql.spark.bundle;

import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.session.HudiBundle;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.StreamSourceProvider;
import org.apache.spark.util.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bundle's reader, for the files and options that ours cannot serve. Any release of it will do.
 */
public final class BundleReader {
  private static final String SOURCE = "org.apache.hudi.DefaultSource";
  private static final Logger LOG = LoggerFactory.getLogger(BundleReader.class);
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();

  private BundleReader() {}

  /** The log has each reason once for each table. */
  public static void announce(String path, String reason) {
    if (TOLD.add(path + "\n" + reason)) {
      LOG.warn("Hudi's bundle reads {}, in place of hudi-sql: {}", path, reason);
    }
  }

  public static StreamSourceProvider streams() {
    try {
      return (StreamSourceProvider)
          Utils.classForName(SOURCE, true, false).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Hudi's bundle has no usable data source", e);
    }
  }

  public static boolean canRead(int tableVersion) {
    return HudiBundle.tableVersion().filter(newest -> newest >= tableVersion).isPresent();
  }

  public static LogicalPlan read(SparkSession session, String path, Map<String, String> options) {
    // It changes its session's settings, and gives ORC batches under the wrong type.
    SparkSession own = Sessions.copy(session);
    own.conf().set(SQLConf.ORC_VECTORIZED_READER_ENABLED().key(), false);
    return QueryPlans.of(own.read().format(SOURCE).options(options).load(path));
  }
}
