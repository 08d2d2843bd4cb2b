package io.hudisql.spark.compat;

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

/** Turns the planner's queries into RDDs of UnsafeRows, each of which the next overwrites. */
public final class PhysicalPlans {
  private PhysicalPlans() {}

  public static JavaRDD<InternalRow> rows(SparkSession session, LogicalPlan plan) {
    return Plans.prepare(session, plan).toRdd().toJavaRDD();
  }

  /**
   * For a join whose sides are already split so that task <i>n</i> of one can match only task
   * <i>n</i> of the other: Spark's plan without its two shuffles. Any other plan runs as it is.
   */
  public static JavaRDD<InternalRow> rowsOfCoLocatedJoin(SparkSession session, LogicalPlan plan) {
    QueryExecution query = Plans.prepare(session, plan);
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
