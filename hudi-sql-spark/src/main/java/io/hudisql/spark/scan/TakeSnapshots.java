package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.compat.Plans;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Moves each table of a query to its latest commit, one and the same for all of its scans. */
public final class TakeSnapshots extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    Map<String, List<HudiTable>> scans = new LinkedHashMap<>();
    Plans.forEachNode(
        plan,
        node ->
            HudiTable.of(node)
                .filter(table -> !table.isPinned())
                .ifPresent(
                    table ->
                        scans
                            .computeIfAbsent(table.location(), location -> new ArrayList<>())
                            .add(table)));
    List<TableHandle> handles =
        scans.values().stream().map(same -> same.get(0).handle()).collect(Collectors.toList());
    try {
      Iterator<Snapshot> latest = Requests.map(handles, TableHandle::current).iterator();
      for (List<HudiTable> same : scans.values()) {
        Snapshot snapshot = latest.next();
        same.forEach(table -> table.moveTo(snapshot));
      }
    } catch (IOException cancelled) {
      throw new UncheckedIOException(cancelled);
    }
    return plan;
  }
}
