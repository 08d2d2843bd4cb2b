package io.hudisql.spark.command;

import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.compat.SparkCall;
import io.hudisql.spark.scan.HudiTable;
import java.util.function.Predicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Keeps CACHE TABLE and {@code Dataset.cache} true after a commit. */
public final class TableCaches {
  private TableCaches() {}

  public static void refresh(SparkSession session, LogicalPlan relation) {
    CacheManager cache = session.sharedState().cacheManager();
    if (!cache.isEmpty()) {
      HudiTable table = HudiTable.of(relation).get();
      uncache(
          session,
          cached ->
              cached.equals(table)
                  && !cached.tableSchema().canRead(table.tableSchema().definition()));
      // The cache finds plans by their relation, which may or may not show the meta columns.
      DataSourceV2Relation plain =
          (DataSourceV2Relation)
              table.entry().map(entry -> HudiTables.relation(session, entry)).orElse(relation);
      cache.recacheByPlan(SparkAdapter.classic(session), plain);
      cache.recacheByPlan(SparkAdapter.classic(session), plain.withMetadataColumns());
      cache.recacheByPath(SparkAdapter.classic(session), table.location());
    }
  }

  /** Uncaches what was computed under columns that the table no longer has. */
  public static void forget(SparkSession session, HudiTable before) {
    uncache(session, before::equals);
  }

  private static void uncache(SparkSession session, Predicate<HudiTable> outdated) {
    CacheManager cache = session.sharedState().cacheManager();
    if (!cache.isEmpty()) {
      SparkCall.UNCACHE_MATCHES.on(
          cache,
          session,
          Scala.function((LogicalPlan node) -> HudiTable.of(node).filter(outdated).isPresent()),
          true,
          false);
    }
  }
}
