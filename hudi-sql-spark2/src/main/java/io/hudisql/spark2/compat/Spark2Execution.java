package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Runs plans on Spark 2.4. */
public final class Spark2Execution implements Execution {

  @Override
  public SparkSession copy(SparkSession session) {
    return session.cloneSession();
  }

  /** Spark 2.4 has no words for times, such as 'today'. */
  @Override
  public LogicalPlan withNamedTimes(LogicalPlan plan) {
    return plan;
  }

  @Override
  public QueryExecution prepare(SparkSession session, LogicalPlan plan) {
    return session.sessionState().executePlan(plan);
  }

  @Override
  public JavaRDD<InternalRow> rows(SparkSession session, LogicalPlan plan) {
    return prepare(session, plan).toRdd().toJavaRDD();
  }

  @Override
  public JavaRDD<InternalRow> rowsOfCoLocatedJoin(SparkSession session, LogicalPlan plan) {
    QueryExecution query = prepare(session, plan);
    List<SparkPlan> costly = new ArrayList<>();
    query
        .sparkPlan()
        .foreach(
            Scala.procedure(
                node -> {
                  if (!(node instanceof ProjectExec
                      || node instanceof FilterExec
                      || node.children().isEmpty())) {
                    costly.add(node);
                  }
                }));
    if (costly.size() != 1
        || !(costly.get(0) instanceof SortMergeJoinExec)
        || query
            .sparkPlan()
            .find(Scala.function(node -> node.subqueries().nonEmpty()))
            .isDefined()) {
      return query.toRdd().toJavaRDD();
    }
    return query
        .executedPlan()
        .transformUp(
            Scala.rule(node -> node instanceof ShuffleExchangeExec ? node.children().head() : node))
        .execute()
        .toJavaRDD();
  }
}
