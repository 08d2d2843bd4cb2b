package io.hudisql.spark.command;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.scan.HudiTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;

/** Keeps CACHE TABLE and {@code Dataset.cache} true after a commit. */
public final class TableCaches {
  private TableCaches() {}

  public static void refresh(SparkSession session, LogicalPlan relation) {
    CacheManager cache = session.sharedState().cacheManager();
    if (!cache.isEmpty()) {
      HudiTable table = HudiTable.of(relation).get();
      // The cache finds a plan by its relation, which differs with the name, options and columns.
      List<LogicalPlan> readers = new ArrayList<>();
      uncache(
          session,
          table,
          (node, cached) -> {
            boolean stillFits = cached.tableSchema().canRead(table.tableSchema().definition());
            // Spark 4 takes a snapshot for each plan that it is asked to find.
            if (stillFits) {
              readers.add(node);
            }
            return !stillFits;
          });
      readers.stream()
          .map(LogicalPlan::canonicalized)
          .distinct()
          .forEach(node -> cache.recacheByPlan(SparkAdapter.classic(session), node));
      cache.recacheByPath(SparkAdapter.classic(session), table.location());
    }
  }

  /** Uncaches what was computed under columns that the table no longer has. */
  public static void forget(SparkSession session, HudiTable before) {
    uncache(session, before, (node, cached) -> true);
  }

  private static void uncache(
      SparkSession session, HudiTable table, BiPredicate<LogicalPlan, HudiTable> outdated) {
    CacheManager cache = session.sharedState().cacheManager();
    if (!cache.isEmpty()) {
      SparkCall.UNCACHE_MATCHES.on(
          cache,
          session,
          Scala.function(
              (LogicalPlan node) ->
                  HudiTable.of(node)
                      .filter(
                          cached ->
                              !cached.isPinned() && cached.location().equals(table.location()))
                      .filter(cached -> outdated.test(node, cached))
                      .isPresent()),
          true,
          false);
    }
  }
}
