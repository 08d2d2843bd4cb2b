package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.PhysicalPlans;
import io.hudisql.spark.read.OneOf;
import io.hudisql.spark.read.RowFilter;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.TestedColumn;
import io.hudisql.spark.read.ValueKeys;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.HashJoin$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.LongHashedRelation;
import org.apache.spark.sql.types.DataType;
import scala.math.BigInt;

/**
 * As a stage starts, gives its scans the keys of the broadcasts that they are joined with, by which
 * they skip files, pages and rows.
 */
public final class NarrowByJoins extends Rule<SparkPlan> {
  /** The driver sorts the keys, and each task gets them. */
  private static final int MOST_KEYS = 500_000;

  private static final int LEAST_SCANNED_BYTES_PER_KEY = 64;
  private static final int FEW_KEYS = 1000;

  @Override
  public SparkPlan apply(SparkPlan stage) {
    return narrow(stage, Collections.emptyList());
  }

  /**
   * @param wanted what joins above will ask of this plan's rows
   */
  private static SparkPlan narrow(SparkPlan plan, List<JoinKey> wanted) {
    if (plan instanceof BatchScanExec && ((BatchScanExec) plan).scan() instanceof HudiScan) {
      return narrowScan((BatchScanExec) plan, wanted);
    }
    List<JoinKey> beneath = new ArrayList<>();
    if (plan instanceof BroadcastHashJoinExec) {
      beneath.addAll(wanted);
      beneath.addAll(keysOf((BroadcastHashJoinExec) plan));
    } else if (plan instanceof ProjectExec) {
      wanted.forEach(key -> beneath.add(key.beneath((ProjectExec) plan)));
    } else if (plan instanceof FilterExec) {
      beneath.addAll(wanted);
    }
    // A row that is dropped early would shift the random numbers and the ids of those that stay.
    if (!beneath.isEmpty()
        && !Scala.stream(plan.expressions()).allMatch(Expression::deterministic)) {
      beneath.clear();
    }
    return plan.mapChildren(Scala.function(child -> narrow(child, beneath)));
  }

  /** Those of a join that drops the streamed rows which match nothing. */
  private static List<JoinKey> keysOf(BroadcastHashJoinExec join) {
    boolean buildsRight = join.buildSide().equals(BuildRight$.MODULE$);
    SparkPlan build = buildsRight ? join.right() : join.left();
    List<JoinKey> keys = new ArrayList<>();
    if ((join.joinType() instanceof InnerLike || join.joinType().equals(LeftSemi$.MODULE$))
        && build instanceof BroadcastQueryStageExec
        && ((BroadcastQueryStageExec) build).isMaterialized()) {
      for (Expression key : Scala.list(buildsRight ? join.leftKeys() : join.rightKeys())) {
        keys.add(
            new JoinKey(
                key,
                (BroadcastQueryStageExec) build,
                Scala.list(buildsRight ? join.rightKeys() : join.leftKeys()),
                keys.size()));
      }
    }
    return keys;
  }

  private static SparkPlan narrowScan(BatchScanExec node, List<JoinKey> wanted) {
    HudiScan scan = (HudiScan) node.scan();
    if (wanted.isEmpty() || !scan.request().maySkip()) {
      return node;
    }
    long bytes = scan.slices().stream().mapToLong(Slice::bytes).sum();
    long mostKeys = Math.min(MOST_KEYS, Math.max(FEW_KEYS, bytes / LEAST_SCANNED_BYTES_PER_KEY));
    List<RowFilter> tests =
        wanted.stream()
            .filter(key -> key.streamed.references().subsetOf(node.outputSet()))
            .filter(key -> key.count() <= mostKeys)
            .sorted(Comparator.comparingLong(JoinKey::count))
            .map(key -> RowFilters.ordered(key.streamed).map(key::test))
            .filter(Optional::isPresent)
            .map(Optional::get)
            .collect(Collectors.toList());
    return tests.isEmpty() ? node : PhysicalPlans.<SparkPlan>withScan(node, scan.narrowed(tests));
  }

  /** An expression of the streamed side that must equal one of a broadcast's keys. */
  private static final class JoinKey {
    private final Expression streamed;
    private final BroadcastQueryStageExec broadcast;
    private final List<Expression> builtKeys;
    private final int index;

    JoinKey(
        Expression streamed,
        BroadcastQueryStageExec broadcast,
        List<Expression> builtKeys,
        int index) {
      this.streamed = streamed;
      this.broadcast = broadcast;
      this.builtKeys = builtKeys;
      this.index = index;
    }

    JoinKey beneath(ProjectExec projection) {
      return new JoinKey(
          PlanSteps.beneath(projection.projectList(), streamed), broadcast, builtKeys, index);
    }

    long count() {
      return Scala.optional(broadcast.getRuntimeStatistics().rowCount())
          .map(BigInt::longValue)
          .orElse(Long.MAX_VALUE);
    }

    RowFilter test(TestedColumn column) {
      Broadcast<HashedRelation> built = broadcast.executeBroadcast();
      HashedRelation relation = built.value().asReadOnlyCopy();
      scala.collection.Iterator<InternalRow> rows = relation.keys();
      DataType type = builtKeys.get(index).dataType();
      boolean packed = relation instanceof LongHashedRelation;
      if (packed && builtKeys.size() == 1) {
        LongStream.Builder numbers = LongStream.builder();
        while (rows.hasNext()) {
          numbers.add(rows.next().getLong(0));
        }
        return OneOf.numbers(column, numbers.build().toArray());
      }
      Expression part =
          packed
              ? HashJoin$.MODULE$.extractKeyExprAt(Scala.seq(builtKeys), index)
              : Exprs.bound(index, type, true);
      List<Object> keys = new ArrayList<>();
      while (rows.hasNext()) {
        Optional.ofNullable(part.eval(rows.next()))
            .ifPresent(value -> keys.add(ValueKeys.of(value, type)));
      }
      return OneOf.keys(column, keys);
    }
  }
}
