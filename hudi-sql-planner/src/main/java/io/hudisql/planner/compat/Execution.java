package io.hudisql.planner.compat;

import io.hudisql.table.library.Implementations;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.QueryExecution;

/** How a Spark line runs the planner's queries. */
public interface Execution {
  Execution LINE = Implementations.of(Execution.class);

  SparkSession copy(SparkSession session);

  QueryExecution prepare(SparkSession session, LogicalPlan plan);

  /** Gives a cast of a word such as 'today' its value, which only the optimizer knows. */
  LogicalPlan withNamedTimes(LogicalPlan plan);

  /** The query's {@code UnsafeRow}s, each of which the next overwrites. */
  JavaRDD<InternalRow> rows(SparkSession session, LogicalPlan plan);

  /**
   * For a join whose sides are already split so that task <i>n</i> of one can match only task
   * <i>n</i> of the other: Spark's plan without its two shuffles. Any other plan runs as it is.
   */
  JavaRDD<InternalRow> rowsOfCoLocatedJoin(SparkSession session, LogicalPlan plan);
}
