package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy;

/** Builds the nodes that Spark runs, and borrows its ways of planning them. */
public final class PhysicalPlans {
  private PhysicalPlans() {}

  /** The same relation or scan node, of another scan. */
  public static <T extends TreeNode<T>> T withScan(T node, Scan scan) {
    Object[] arguments = new Object[node.productArity()];
    Arrays.setAll(
        arguments, i -> node.productElement(i) instanceof Scan ? scan : node.productElement(i));
    return node.makeCopy(arguments);
  }

  public static SparkPlan later(LogicalPlan plan) {
    return new PlanLater(plan);
  }

  /** How Spark would scan these projections and filters of a source. */
  public static List<SparkPlan> scans(SparkSession session, LogicalPlan plan) {
    for (Object strategy : Scala.list(session.sessionState().planner().strategies())) {
      if (strategy instanceof DataSourceV2Strategy) {
        return Scala.list(((DataSourceV2Strategy) strategy).apply(plan));
      }
    }
    return Collections.emptyList();
  }

  /** How Spark would run this join. */
  public static List<SparkPlan> joins(SparkSession session, LogicalPlan join) {
    return Scala.field(session.sessionState().planner(), "JoinSelection")
        .map(strategy -> Scala.<SparkPlan>list(((SparkStrategy) strategy).apply(join)))
        .orElse(Collections.emptyList());
  }

  public static SparkPlan inOneTask(SparkPlan plan) {
    return new LayoutExec(plan, SinglePartition$.MODULE$);
  }

  /**
   * Says that equal keys are in one task. Which one that is does not follow Spark's hash, so only a
   * join with a side that is laid out alike may see this, beneath {@link #inAnyTasks}.
   */
  public static SparkPlan inTasksByKeys(SparkPlan plan, List<Expression> keys, int tasks) {
    return new LayoutExec(plan, new HashPartitioning(Scala.seq(keys), tasks));
  }

  public static SparkPlan inAnyTasks(SparkPlan plan, int tasks) {
    return new LayoutExec(plan, new UnknownPartitioning(tasks));
  }
}
