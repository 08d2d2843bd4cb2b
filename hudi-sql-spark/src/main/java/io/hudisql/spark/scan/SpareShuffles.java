package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.PhysicalPlans;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import scala.collection.immutable.Seq;

/**
 * Plans without a shuffle a scan of one task, and a join of two tables that are laid out alike. The
 * data source API can say the second only under a setting that is off in Spark 3.5.
 */
public final class SpareShuffles extends SparkStrategy {
  private final SparkSession session;

  public SpareShuffles(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Scala.seq(plan instanceof Join ? join((Join) plan) : gathered(plan));
  }

  private List<SparkPlan> gathered(LogicalPlan plan) {
    HudiScan scan = new PlanSteps(plan).scan().filter(HudiScan::isGathered).orElse(null);
    if (scan == null) {
      return Collections.emptyList();
    }
    HudiScan single = scan.inTasks(Collections.singletonList(scan.slices()));
    return PhysicalPlans.scans(session, plan).stream()
        .map(
            physical ->
                physical.transformUp(
                    Scala.rule(
                        node ->
                            node instanceof BatchScanExec
                                ? PhysicalPlans.inOneTask(PhysicalPlans.withScan(node, single))
                                : node)))
        .collect(Collectors.toList());
  }

  private List<SparkPlan> join(Join join) {
    PlanSteps left = new PlanSteps(join.left());
    PlanSteps right = new PlanSteps(join.right());
    List<SparkPlan> plans = new ArrayList<>();
    if (!left.scan().isPresent() || !right.scan().isPresent()) {
      return plans;
    }
    for (SparkPlan usual : PhysicalPlans.joins(session, join)) {
      if (usual instanceof ShuffledJoin) {
        List<Expression> leftKeys = Scala.list(((ShuffledJoin) usual).leftKeys());
        List<Expression> rightKeys = Scala.list(((ShuffledJoin) usual).rightKeys());
        Alignment.of(
                session, new Alignment.Side(left, leftKeys), new Alignment.Side(right, rightKeys))
            .ifPresent(
                tasks -> {
                  List<SparkPlan> sides =
                      Arrays.asList(
                          side(left, leftKeys, tasks.left), side(right, rightKeys, tasks.right));
                  plans.add(
                      PhysicalPlans.inAnyTasks(
                          usual.withNewChildren(Scala.seq(sides)), tasks.left.size()));
                });
      }
    }
    return plans;
  }

  private static SparkPlan side(PlanSteps steps, List<Expression> keys, List<List<Slice>> tasks) {
    LogicalPlan leaf = PhysicalPlans.withScan(steps.leaf, steps.scan().get().inTasks(tasks));
    return PhysicalPlans.inTasksByKeys(PhysicalPlans.later(steps.on(leaf)), keys, tasks.size());
  }
}
