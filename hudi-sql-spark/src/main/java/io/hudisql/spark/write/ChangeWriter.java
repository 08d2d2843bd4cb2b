package io.hudisql.spark.write;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.keys.UndeclaredIndexes;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.PendingServices;
import io.hudisql.core.write.CdcFileWriter;
import io.hudisql.core.write.Destination;
import io.hudisql.core.write.InsertGroup;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.spark.plan.ChangePlanner;
import io.hudisql.spark.schema.KeyEncoder;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.stage.ChangeFormat;
import io.hudisql.spark.stage.ChangeSummary.Tally;
import io.hudisql.spark.stage.StagedChanges;
import io.hudisql.spark.statement.Clause;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.WriteOperationType;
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

  /** Begins the commit and writes its files. */
  public List<WrittenFile> write() throws IOException {
    UndeclaredIndexes.check(snapshot);
    // Row indexes cannot follow a replace commit, so there dropped groups are emptied instead.
    if (!table.hasRowIndex()) {
      replaced.putAll(plan.slices().dropped());
    }
    Routes routes =
        new FileChoice(session, plan, transaction.footprint())
            .routes(replaced.keySet(), pending.groups(), this::compactFirst);
    checkPendingServices(routes.destinations());
    checkChangesCanBeCaptured(routes.destinations());
    WriteContext context =
        transaction.begin(operation(), routes.destinations(), new ArrayList<>(replaced.values()));
    return new WriteJob(session, snapshot, context, changes.format())
        .run(session, routes, changes.blocks());
  }

  /**
   * In a changelog a delete keeps its ordering value, and might outrank the key's return. A
   * compaction forgets it, and streams know to skip one.
   */
  private void compactFirst(List<Slice> slices) {
    Set<HoodieFileGroupId> groups = slices.stream().map(Slice::group).collect(Collectors.toSet());
    for (HoodieFileGroupId planned : pending.compactions().keySet()) {
      if (groups.contains(planned)) {
        throw new AwaitsCompaction(planned);
      }
    }
    if (!groups.isEmpty()) {
      Compaction.checkCanBePlanned(snapshot, plan.statement().name());
      throw new NeedsCompaction(groups);
    }
  }

  private void checkPendingServices(List<Destination> destinations) {
    Map<HoodieFileGroupId, Boolean> logged = new HashMap<>();
    replaced.keySet().forEach(group -> logged.put(group, false));
    destinations.forEach(
        destination ->
            destination
                .slice()
                .ifPresent(
                    slice ->
                        logged.put(slice.group(), destination.mode() == Destination.Mode.LOG)));
    logged.forEach(
        (group, log) -> {
          if (pending.clusterings().containsKey(group)) {
            throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
                table.name(),
                "the pending clustering "
                    + pending.clusterings().get(group)
                    + " is going to rewrite files that it changes. Let that end, or finish it with CALL run_clustering(table => '"
                    + table.name()
                    + "', op => 'execute')");
          }
          if (!log && pending.compactions().containsKey(group)) {
            throw new AwaitsCompaction(group);
          }
        });
  }

  private void checkChangesCanBeCaptured(List<Destination> destinations) {
    Set<HoodieFileGroupId> groups = new HashSet<>();
    for (Destination destination : destinations) {
      destination
          .slice()
          .filter(
              slice ->
                  destination.mode() != Destination.Mode.LOG
                      && CdcFileWriter.needsCompactionFirst(table, slice))
          .ifPresent(slice -> groups.add(slice.group()));
    }
    if (!groups.isEmpty()) {
      throw new NeedsCompaction(groups);
    }
  }

  private WriteOperationType operation() {
    boolean onlyDeletes =
        inserts.isEmpty() && plan.statement().clauses(Clause.Action.UPDATE).isEmpty();
    if (!replaced.isEmpty()) {
      return onlyDeletes && !table.partitionFields().isEmpty()
          ? WriteOperationType.DELETE_PARTITION
          : WriteOperationType.INSERT_OVERWRITE;
    }
    return onlyDeletes
        ? WriteOperationType.DELETE
        : changes.bySlice().isEmpty() ? WriteOperationType.INSERT : WriteOperationType.UPSERT;
  }

  /** Rewrites slices with no change to their rows, for compaction. */
  public static Compaction.Rewriter rewriter(SparkSession session) {
    return (snapshot, context, slices) -> {
      JobPhases.enter(session.sparkContext(), "compacting");
      TableSchema schema = new TableSchema(snapshot.definition(), Collections.emptyList());
      ChangeFormat format =
          new ChangeFormat(
              snapshot,
              schema,
              new KeyEncoder(schema, Optional::empty),
              Collections.emptyList(),
              true,
              false);
      List<Destination> destinations =
          slices.stream()
              .map(slice -> new Destination(slice, Destination.Mode.REWRITE, true))
              .collect(Collectors.toList());
      Routes routes =
          new Routes(
              destinations,
              Collections.emptyList(),
              Collections.emptyMap(),
              Collections.emptyMap(),
              session.sparkContext().defaultParallelism());
      return new WriteJob(session, snapshot, context, format)
          .run(session, routes, Sessions.context(session).emptyRDD());
    };
  }
}
