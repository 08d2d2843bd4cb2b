package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.stage.ChangeSummary;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.commit.IdentityMarks;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.write.FileAssignment;
import io.hudisql.table.write.RowCounts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Works out, on one snapshot, everything that a statement changes, and checks it. It writes
 * nothing.
 */
public final class ChangePlanner implements AutoCloseable {
  private final SparkSession session;
  private final RowStatement statement;
  private final Target target;
  private final TargetSlices slices;
  private final JoinKeys keys;
  private final ExpressionPayload payload;
  private final Queries queries;
  private final StagedChanges changes;
  private final Numbering numbering;
  private IdentityMarks marks = new IdentityMarks(Collections::emptyMap);
  private RowCounts counts = RowCounts.NONE;
  private @Nullable KeyCheck keyCheck;

  public ChangePlanner(
      SparkSession session, RowStatement analysed, TableSnapshot snapshot, Footprint footprint) {
    this.session = session;
    target = analysed.target();
    RowStatement pinned =
        analysed.rewriteReads(
            node ->
                TableReader.LINE
                    .tableOf(node)
                    .filter(
                        table ->
                            !table.isPinned() && table.location().equals(target.table().location()))
                    .map(
                        table ->
                            table.pinned(snapshot, ScanScope.recordedIn(footprint)).inPlaceOf(node))
                    .orElse(node));
    statement = Numbering.drawnInSource(FinalForm.of(session, pinned));
    slices = new TargetSlices(snapshot, target.schema(), footprint, statement.scope());
    keys = new JoinKeys(statement);
    payload = new ExpressionPayload(statement, keys, mayLog());
    queries = new Queries(session);
    numbering = new Numbering(session, queries, target.table().name());
    changes =
        new StagedChanges(
            queries,
            payload.format(
                snapshot,
                new KeyEncoder(target.schema(), () -> target.anyStoredKey(session, snapshot))));
  }

  /** An UPDATE of every row of large files patches those, and needs only the assigned columns. */
  private boolean mayLog() {
    TableSnapshot snapshot = slices.snapshot();
    Definition table = snapshot.definition();
    if (!table.mergeOnRead()
        || statement.source().isPresent()
        || statement.clauses(Action.UPDATE).isEmpty()
        || table.logsOperations()
        || table.allowsPartialLogs()
        || !snapshot.metaClient().getActiveTimeline().filterPendingCompactionTimeline().empty()) {
      return table.mergeOnRead();
    }
    PartitionFilter partitions =
        new PartitionFilter(snapshot, target.schema(), Exprs.conjuncts(statement.where()));
    return !partitions.decides(snapshot.partitions())
        || snapshot.slices(partitions).stream().mapToLong(Slice::bytes).average().orElse(0)
            < FileAssignment.TINY_BYTES;
  }

  /** The same as {@link #plan()}, for a table that may have identity columns. */
  public void plan(IdentityMarks stored) {
    marks = stored;
    plan();
    if (counts.inserted() == 0) {
      marks.giveBack();
    }
  }

  /** Stages the changes; fails if they break a rule of the statement or the table. */
  public void plan() {
    RowProtection.beforeReading(statement, slices);
    Expression removed = dropPartitions();
    if (statement.is(Trait.COUNTS_REMOVED) && !slices.dropped().isEmpty()) {
      List<Slice> dropped = new ArrayList<>(slices.dropped().values());
      counts =
          RowCounts.deleted(
              TableReader.LINE.countRows(session, slices.snapshot(), target.schema(), dropped));
    }
    stage(removed);
    counts = counts.plus(changes.counts());
    checkCardinality();
    RowProtection.afterPlanning(statement, slices, counts);
    Definition table = slices.snapshot().definition();
    // Rows are found by the record index of our own tables, and it has one place for a key.
    boolean indexed = table.createdHere() && table.hasRowIndex();
    if (table.keyed() && (indexed || !statement.is(Trait.APPENDS_BLINDLY))) {
      keyCheck = new KeyCheck(session, target.newInstance(), slices, changes);
      keyCheck.run();
    }
  }

  /** After {@link #plan} has failed for a row, the queries that find all rows like it. */
  public Culprits culprits() {
    return new Culprits(
        queries,
        statement,
        slices,
        changes.format().keys(),
        rows ->
            numbering.numbered(statement.withSource(rows, statement.on()), marks).source().get(),
        Optional.ofNullable(keyCheck).flatMap(KeyCheck::taken));
  }

  /**
   * Drops the partitions that the statement removes whole. Returns what is left to remove row by
   * row.
   */
  private Expression dropPartitions() {
    Expression removed = statement.removed();
    PartitionFilter partitions =
        new PartitionFilter(slices.snapshot(), target.schema(), Exprs.conjuncts(removed));
    if (removed.equals(Exprs.FALSE)
        || (statement.is(Trait.RETRACTS_REMOVED) && target.schema().definition().logsOperations())
        || !partitions.decides(slices.snapshot().partitions())) {
      return removed;
    }
    slices.drop(partitions);
    return Exprs.FALSE;
  }

  private void stage(Expression removed) {
    RowStatement numbered = numbering.numbered(statement, marks);
    boolean joins =
        !statement.on().equals(Exprs.FALSE)
            || statement.has(When.NOT_MATCHED_BY_SOURCE)
            || statement.is(Trait.KEEPS_NEWEST)
            || statement.is(Trait.OVERWRITES_ITS_PARTITIONS);
    boolean nothingStays =
        removed.equals(Exprs.FALSE)
            && (slices.snapshot().partitions().isEmpty() || statement.removed().equals(Exprs.TRUE));
    if (nothingStays && FirstUpsert.suits(numbered)) {
      new FirstUpsert(numbered, keys).stage(changes);
      return;
    }
    if (statement.source().isPresent() && joins) {
      stageJoin(numbered, removed);
      return;
    }
    stageRemoval(removed);
    if (statement.source().isPresent()) {
      stageAlone(payload, JoinedRows.ofOneSide(numbered.source().get(), target, When.NOT_MATCHED));
    } else if (!statement.clauses().isEmpty()) {
      storedRows(statement.where()).ifPresent(rows -> stageAlone(payload, rows));
    }
  }

  private void stageRemoval(Expression removed) {
    if (!removed.equals(Exprs.FALSE)) {
      Clause delete = new Clause(When.NOT_MATCHED_BY_SOURCE, Exprs.TRUE, Action.DELETE);
      RowStatement deletion =
          new RowStatement(statement.name(), target).withClauses(Collections.singletonList(delete));
      storedRows(removed)
          .ifPresent(
              rows ->
                  stageAlone(
                      new ExpressionPayload(deletion, new JoinKeys(deletion), mayLog()), rows));
    }
  }

  /** Rows that need no join, and compete with no others. */
  private void stageAlone(ExpressionPayload clauses, JoinedRows rows) {
    changes.add(clauses.over(rows, Collections.emptyList(), false));
  }

  private Optional<JoinedRows> storedRows(Expression condition) {
    List<Slice> candidates = slices.matching(Exprs.conjuncts(condition));
    // Spark finds the mistakes in a subquery only once it is part of a query.
    boolean hasSubquery =
        statement.expressions().stream().anyMatch(SubqueryExpression::hasSubquery);
    return candidates.isEmpty() && !hasSubquery
        ? Optional.empty()
        : Optional.of(
            JoinedRows.ofOneSide(
                Plans.filter(condition, slices.scan(target, candidates)),
                target,
                When.NOT_MATCHED_BY_SOURCE));
  }

  private void stageJoin(RowStatement numbered, Expression removed) {
    try (SourceJoin join = new SourceJoin(session, queries, numbered, keys, payload, slices)) {
      if (statement.is(Trait.OVERWRITES_ITS_PARTITIONS)) {
        slices.drop(join.partitions()::contains);
      }
      Expression survivors = removed.equals(Exprs.FALSE) ? Exprs.TRUE : Exprs.notTrue(removed);
      join.stage(changes, survivors, false);
      // A table seldom holds a key twice, so the plan for that is the second one tried.
      if (statement.is(Trait.COLLAPSES_DUPLICATES) && changes.sourceRowRepeats()) {
        changes.close();
        join.stage(changes, survivors, true);
      }
      stageRemoval(removed);
    }
  }

  private void checkCardinality() {
    List<Clause> matched =
        statement.clauses().stream()
            .filter(clause -> clause.when() == When.MATCHED)
            .collect(Collectors.toList());
    long surplus =
        matched.isEmpty() || statement.is(Trait.KEEPS_NEWEST)
            ? 0
            : changes.repeatedTargets().surplus();
    boolean bareDelete =
        matched.size() == 1
            && matched.get(0).action() == Action.DELETE
            && matched.get(0).condition().equals(Exprs.TRUE);
    if (surplus > 0 && !bareDelete) {
      throw ErrorClass.MERGE_CARDINALITY_VIOLATION.with(target.table().name());
    }
    counts = counts.plus(RowCounts.deleted(-surplus));
  }

  /**
   * The queries that {@link #plan} would run, as far as they are known before the source is read.
   */
  public List<LogicalPlan> queries() {
    return queries.rehearse(() -> stage(dropPartitions()));
  }

  /** The stored names of the assigned columns, unless rows also come, go or move. */
  public Optional<List<String>> onlyUpdated() {
    boolean staysInPlace =
        changes.byGroup().isEmpty()
            && slices.dropped().isEmpty()
            && changes.bySlice().values().stream().noneMatch(ChangeSummary.Tally::hasDeletes);
    return staysInPlace
            && !changes.bySlice().isEmpty()
            && !target.schema().definition().hasOwnMerger()
        ? Optional.of(changes.format().patchedColumns())
        : Optional.empty();
  }

  /** What Hudi calls the commit of these changes. */
  public WriteOperationType operation(boolean replacesGroups) {
    boolean onlyDeletes = changes.byGroup().isEmpty() && statement.clauses(Action.UPDATE).isEmpty();
    if (replacesGroups) {
      return onlyDeletes && !slices.snapshot().definition().partitionFields().isEmpty()
          ? WriteOperationType.DELETE_PARTITION
          : WriteOperationType.INSERT_OVERWRITE;
    }
    return onlyDeletes
        ? WriteOperationType.DELETE
        : changes.bySlice().isEmpty() ? WriteOperationType.INSERT : WriteOperationType.UPSERT;
  }

  public RowStatement statement() {
    return statement;
  }

  public RowCounts counts() {
    return counts;
  }

  public StagedChanges changes() {
    return changes;
  }

  public TargetSlices slices() {
    return slices;
  }

  @Override
  public void close() {
    numbering.close();
    changes.close();
  }
}
