package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.compat.Plans;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Moves each table of a query to its latest commit, one and the same for all of its scans. */
public final class TakeSnapshots extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Map<String, Snapshot> latest = new HashMap<>();
    Plans.forEachNode(
        plan,
        node ->
            HudiTable.of(node)
                .filter(table -> !table.isPinned())
                .ifPresent(
                    table ->
                        table.moveTo(
                            latest.computeIfAbsent(
                                table.location(), location -> table.handle().latest()))));
    return plan;
  }
}
