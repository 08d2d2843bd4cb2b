package io.hudisql.spark.write;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.CdcFileWriter;
import io.hudisql.core.write.WriteContext;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.route.FileChoice;
import io.hudisql.planner.route.Routes;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.UndeclaredIndexes;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.InsertGroup;
import io.hudisql.table.write.SortedGroups;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.sql.SparkSession;

/** Turns an attempt's planned changes into files. */
public final class ChangeWriter {
  private final SparkSession session;
  private final ChangePlanner plan;
  private final Transaction transaction;
  private final Snapshot snapshot;
  private final TableDefinition table;
  private final StagedChanges changes;
  private final Map<InsertGroup, Tally> inserts;
  private final PendingServices pending;
  private final Map<HoodieFileGroupId, Slice> replaced = new LinkedHashMap<>();

  public ChangeWriter(SparkSession session, ChangePlanner plan, Transaction transaction) {
    this.session = session;
    this.plan = plan;
    this.transaction = transaction;
    snapshot = transaction.snapshot();
    table = snapshot.definition();
    changes = plan.changes();
    inserts = changes.byGroup();
    pending = new PendingServices(snapshot.metaClient());
  }

  public boolean changesNothing() {
    return inserts.isEmpty() && changes.bySlice().isEmpty() && plan.slices().dropped().isEmpty();
  }

  /** Begins the commit and writes its files, unless some group is known to be blocked. */
  public Written write() throws IOException {
    UndeclaredIndexes.check(snapshot);
    // Row indexes cannot follow a replace commit, so there dropped groups are emptied instead.
    if (!table.hasRowIndex()) {
      replaced.putAll(plan.slices().dropped());
    }
    boolean sorted = LoadOrder.apply(session, changes);
    FileChoice choice = new FileChoice(session, plan, transaction.footprint());
    Routes routes = choice.routes(replaced.keySet(), pending.groups());
    checkNoClustering(routes.destinations());
    Set<HoodieFileGroupId> blocked = blocked(routes.destinations(), choice.returning());
    if (!blocked.isEmpty()) {
      return new Written(Collections.emptyList(), blocked);
    }
    WriteContext context =
        transaction.begin(
            plan.operation(!replaced.isEmpty()),
            routes.destinations(),
            new ArrayList<>(replaced.values()));
    boolean keepsIndex = IndexJob.suits(snapshot, changes);
    if (keepsIndex) {
      context.reportDeletedKeys();
    }
    if (sorted) {
      long mark = SortedGroups.mark(table, context.instant());
      choice.wholePartitions().forEach(group -> group.markSorted(mark));
    }
    Written written =
        new WriteJob(session, snapshot, context, changes.format())
            .run(session, routes, changes.blocks());
    if (keepsIndex && written.blocked().isEmpty() && IndexJob.suits(written.files())) {
      transaction.index(
          () ->
              IndexJob.run(session, plan.statement().target(), snapshot, context, written.files()));
    }
    return written;
  }

  private void checkNoClustering(List<Destination> destinations) {
    List<Slice> changed = new ArrayList<>(replaced.values());
    destinations.forEach(destination -> destination.slice().ifPresent(changed::add));
    for (Slice slice : changed) {
      if (pending.clusterings().containsKey(slice.group())) {
        throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
            table.name(),
            "the pending clustering "
                + pending.clusterings().get(slice.group())
                + " is going to rewrite files that it changes. Let that end, or finish it with CALL run_clustering(table => '"
                + table.name()
                + "', op => 'execute')");
      }
    }
  }

  /** See {@link Written#blocked}. A group with a planned compaction can take only logs. */
  private Set<HoodieFileGroupId> blocked(List<Destination> destinations, List<Slice> returning) {
    Set<HoodieFileGroupId> groups = new HashSet<>(replaced.keySet());
    groups.retainAll(pending.compactions().keySet());
    for (Destination destination : destinations) {
      destination
          .slice()
          .filter(slice -> destination.mode() != Destination.Mode.LOG)
          .filter(
              slice ->
                  pending.compactions().containsKey(slice.group())
                      || CdcFileWriter.needsCompactionFirst(table, slice))
          .ifPresent(slice -> groups.add(slice.group()));
    }
    // In a changelog a delete keeps its ordering value, and might outrank the key's return. A
    // compaction forgets it, and streams know to skip one.
    if (table.logsOperations() && replaced.isEmpty()) {
      returning.forEach(slice -> groups.add(slice.group()));
    }
    return groups;
  }
}
