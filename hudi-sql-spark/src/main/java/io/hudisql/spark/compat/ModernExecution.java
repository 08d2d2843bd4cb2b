package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SQLExecutionRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/** Runs plans on Spark 3 and later. */
public final class ModernExecution implements Execution {

  @Override
  public SparkSession copy(SparkSession session) {
    return SparkAdapter.LINE.copy(session);
  }

  @Override
  public LogicalPlan withNamedTimes(LogicalPlan plan) {
    return org.apache.spark.sql.catalyst.optimizer.SpecialDatetimeValues.apply(plan);
  }

  @Override
  public QueryExecution prepare(SparkSession session, LogicalPlan plan) {
    return session.sessionState().executePlan(plan, CommandExecutionMode.SKIP());
  }

  /** Adaptive execution has nothing to adapt in a lone broadcast join, and would plan it twice. */
  @Override
  public JavaRDD<InternalRow> rows(SparkSession session, LogicalPlan plan) {
    QueryExecution query = prepare(session, plan);
    List<SparkPlan> costly = costlyNodes(query.sparkPlan());
    boolean settled = costly.size() == 1 && costly.get(0) instanceof BroadcastHashJoinExec;
    return settled
        ? execute(
            session, withoutAdapting(query).transformUp(Scala.rule(ModernExecution::probeFirst)))
        : query.toRdd().toJavaRDD();
  }

  /** But for NOT IN, a hash join copies the rows that it keeps, so none needs a copy before. */
  private static SparkPlan probeFirst(SparkPlan node) {
    return node instanceof BroadcastHashJoinExec
            && !((BroadcastHashJoinExec) node).isNullAwareAntiJoin()
        ? node.mapChildren(Scala.function(side -> onlyCopies(side) ? side.children().head() : side))
        : node;
  }

  private static boolean onlyCopies(SparkPlan node) {
    return node instanceof ProjectExec
        && Scala.stream(node.expressions()).allMatch(Attribute.class::isInstance)
        && ids(node).equals(ids(node.children().head()));
  }

  private static List<ExprId> ids(SparkPlan node) {
    return Scala.stream(node.output()).map(Attribute::exprId).collect(Collectors.toList());
  }

  @Override
  public JavaRDD<InternalRow> rowsOfCoLocatedJoin(SparkSession session, LogicalPlan plan) {
    QueryExecution query = prepare(session, plan);
    List<SparkPlan> costly = costlyNodes(query.sparkPlan());
    if (costly.size() != 1 || !(costly.get(0) instanceof ShuffledJoin)) {
      return query.toRdd().toJavaRDD();
    }
    SparkPlan shuffled = withoutAdapting(query);
    return execute(
        session,
        shuffled.transformUp(
            Scala.rule(
                node -> node instanceof ShuffleExchangeExec ? node.children().head() : node)));
  }

  private static SparkPlan withoutAdapting(QueryExecution query) {
    return QueryExecution.prepareExecutedPlan(query.sparkSession(), query.sparkPlan().clone());
  }

  /** The nodes that do more than scan, filter or project. */
  private static List<SparkPlan> costlyNodes(SparkPlan plan) {
    List<SparkPlan> nodes = new ArrayList<>();
    plan.foreach(
        Scala.procedure(
            node -> {
              boolean plain =
                  node instanceof ProjectExec
                      || node instanceof FilterExec
                      || node instanceof BatchScanExec
                      || node instanceof RDDScanExec;
              if (!plain
                  || Scala.stream(node.expressions())
                      .anyMatch(
                          expression ->
                              Exprs.contains(expression, PlanExpression.class::isInstance))) {
                nodes.add(node);
              }
            }));
    return nodes;
  }

  private static JavaRDD<InternalRow> execute(SparkSession session, SparkPlan plan) {
    return new SQLExecutionRDD(plan.execute(), session.sessionState().conf()).toJavaRDD();
  }
}
