package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.JoinHints;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.storage.HadoopFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Pairs a statement's source with the target rows that it can match, and stages what its clauses
 * do.
 */
final class SourceJoin implements AutoCloseable {
  private static final long BROADCAST_BYTES = 32 << 20;

  /** One task reads the keys of this much sooner than a source is broadcast. */
  private static final long ONE_TASK_BYTES = 64 << 20;

  private static final int ONE_TASK_SLICES = 4;

  private final SparkSession session;
  private final RowStatement statement;
  private final Target target;
  private final JoinKeys keys;
  private final ExpressionPayload payload;
  private final Precedence precedence;
  private final TargetSlices slices;
  private final Matches matches;
  private final StagedSource source;
  private final Optional<JoinHints> hint;

  SourceJoin(
      SparkSession session,
      Queries queries,
      RowStatement statement,
      JoinKeys keys,
      ExpressionPayload payload,
      TargetSlices slices) {
    this.session = session;
    this.statement = statement;
    this.target = statement.target();
    this.keys = keys;
    this.payload = payload;
    this.slices = slices;
    precedence = new Precedence(statement, keys);
    hint = JoinHints.of(statement.source().get());
    matches = new Matches(statement, keys);
    source =
        new StagedSource(
            queries,
            statement.source().get(),
            statement.sourceColumnsRead(),
            keys.sourceSides(),
            precedence.sourceIdentity(),
            matches.sourceKeys());
  }

  /**
   * The partitions that an INSERT's rows belong to; its source has the table's columns in order.
   */
  Set<String> partitions() {
    Partitioning partitioning = new Partitioning(target.schema());
    return new HashSet<>(
        source
            .rows()
            .mapPartitions(
                rows -> {
                  Set<String> paths = new HashSet<>();
                  rows.forEachRemaining(row -> paths.add(partitioning.pathOf(row, 0)));
                  return paths.iterator();
                })
            .collect());
  }

  /**
   * @param survivors the condition for stored rows that the statement has not already removed
   */
  void stage(StagedChanges changes, Expression survivors, boolean storedRepeats) {
    boolean sourceRepeats = statement.is(Trait.KEEPS_NEWEST) && source.identityRepeats();
    boolean bySource = statement.has(When.NOT_MATCHED_BY_SOURCE);
    List<Slice> candidates =
        statement.on().equals(Exprs.FALSE) && !bySource
            ? Collections.emptyList()
            : slices.matching(bySource ? Collections.emptyList() : whatCanMatch(keys, source));
    Roaring64NavigableMap matched = new Roaring64NavigableMap();
    if (!candidates.isEmpty()) {
      boolean small = isSmall();
      Expression mayMatch = matches.filter(source);
      Expression wanted = Exprs.and(survivors, mayMatch);
      // Ranking rows, or a subquery, would keep the join's shuffles in its plan.
      boolean hashes =
          JoinHints.HASH.isPresent()
              && !sourceRepeats
              && !storedRepeats
              && !mayMatch.equals(Exprs.TRUE)
              && statement.expressions().stream().noneMatch(SubqueryExpression::hasSubquery)
              && matches.fitInMemory(source, candidates);
      Optional<CoLocation> layout =
          hint.isPresent() || (small && !hashes) ? Optional.empty() : layout(candidates, small);
      if (layout.isPresent()) {
        changes.addCoLocated(
            precedence.settle(
                joinInPlace(layout.get(), candidates, wanted, hashes),
                payload,
                sourceRepeats,
                storedRepeats,
                false));
        return;
      }
      LogicalPlan stored = Plans.filter(wanted, slices.scan(target, candidates));
      LogicalPlan given =
          small
              ? JoinHints.BROADCAST.on(source.plan())
              : hint.map(strategy -> strategy.on(source.plan())).orElseGet(source::plan);
      // An outer join cannot broadcast the side that it preserves. So a small source's unmatched
      // rows are found afterwards, by their ids, and the target is never shuffled.
      boolean byIds = small && !bySource && statement.has(When.NOT_MATCHED);
      JoinedRows rows = join(stored, given, bySource, statement.has(When.NOT_MATCHED) && !byIds);
      LogicalPlan plan = precedence.settle(rows, payload, sourceRepeats, storedRepeats, byIds);
      if (!byIds) {
        changes.add(plan);
        return;
      }
      matched = changes.addMatched(plan);
    }
    if (statement.has(When.NOT_MATCHED) && source.hasMoreRowsThan(matched.getLongCardinality())) {
      JoinedRows unmatched =
          new JoinedRows(
              source.without(matched), target, source.id(), EnumSet.of(When.NOT_MATCHED));
      changes.add(precedence.settle(unmatched, payload, sourceRepeats, false, false));
    }
  }

  /** For a small source, only one whose scan is about as quick as the usual one. */
  private Optional<CoLocation> layout(List<Slice> candidates, boolean small) {
    TableSnapshot snapshot = slices.snapshot();
    boolean remote = HadoopFiles.isObjectStore(Libraries.IN_USE.fileSystem(snapshot.metaClient()));
    if (small
        && candidates.size() <= (remote ? 1 : ONE_TASK_SLICES)
        && candidates.stream().mapToLong(Slice::bytes).sum() <= ONE_TASK_BYTES) {
      return Optional.of(CoLocation.inOneTask(candidates));
    }
    int busyCores = Math.min(candidates.size(), session.sparkContext().defaultParallelism());
    return small && remote
        ? Optional.empty()
        : CoLocation.of(session, snapshot, target.schema(), keys, candidates, source.bytes())
            .filter(layout -> !small || layout.tasks().size() >= busyCores);
  }

  /**
   * @param hashes whether each task holds its stored rows in a hash table, and sorts neither side
   */
  private JoinedRows joinInPlace(
      CoLocation layout, List<Slice> candidates, Expression wanted, boolean hashes) {
    LogicalPlan stored =
        Plans.filter(wanted, slices.scanInTasks(target, candidates, layout.tasks()));
    LogicalPlan given = source.placed(layout, layout.tasks().size());
    if (hashes) {
      stored = JoinHints.HASH.get().on(stored);
    } else {
      given = JoinHints.SORT_MERGE.on(given);
    }
    return join(
        stored, given, statement.has(When.NOT_MATCHED_BY_SOURCE), statement.has(When.NOT_MATCHED));
  }

  private JoinedRows join(
      LogicalPlan stored, LogicalPlan given, boolean allStored, boolean allGiven) {
    Set<When> kinds = EnumSet.of(When.MATCHED);
    if (allStored) {
      kinds.add(When.NOT_MATCHED_BY_SOURCE);
    }
    if (allGiven) {
      kinds.add(When.NOT_MATCHED);
    }
    String type =
        allStored ? (allGiven ? "full_outer" : "left_outer") : (allGiven ? "right_outer" : "inner");
    JoinSide left = new JoinSide(stored);
    JoinSide right = new JoinSide(given);
    Expression on = right.takeSubqueries(left.takeSubqueries(statement.on()));
    if (SubqueryExpression.hasCorrelatedSubquery(on)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "merge ON a subquery that reads both the target and the source",
          target.table().name(),
          "move it to a WHEN condition or into the source");
    }
    return new JoinedRows(
        Plans.join(left.plan(), right.plan(), type, on), target, source.id(), kinds);
  }

  /** Conditions that every target row with a match passes. */
  static List<Expression> whatCanMatch(JoinKeys keys, StagedSource source) {
    List<Expression> conditions = new ArrayList<>(keys.targetOnly());
    for (int i = 0; i < keys.targetSides().size(); i++) {
      conditions.add(source.covering(i, keys.targetSides().get(i), keys.isNullSafe(i)));
    }
    conditions.add(source.hasMoreRowsThan(0) ? Exprs.TRUE : Exprs.FALSE);
    return conditions;
  }

  private boolean isSmall() {
    long threshold = Sessions.conf(session).autoBroadcastJoinThreshold();
    boolean fits = threshold > 0 && source.bytes() <= Math.max(threshold, BROADCAST_BYTES);
    boolean fullOuter =
        statement.has(When.NOT_MATCHED) && statement.has(When.NOT_MATCHED_BY_SOURCE);
    return !fullOuter && hint.map(JoinHints::isBroadcast).orElse(fits);
  }

  @Override
  public void close() {
    source.close();
  }
}
