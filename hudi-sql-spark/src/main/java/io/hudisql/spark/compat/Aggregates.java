package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;

/** Builds the nodes that group rows, and those that take their place. */
public final class Aggregates {
  private Aggregates() {}

  public static LogicalPlan knownRows(List<Attribute> columns, List<InternalRow> rows) {
    return SparkCall.GIVEN_ROWS.call(Scala.seq(columns), Scala.seq(rows));
  }

  public static LogicalPlan of(
      List<? extends Expression> keys, List<? extends NamedExpression> results, LogicalPlan child) {
    return SparkCall.AGGREGATE.call(Scala.seq(keys), Scala.seq(results), child);
  }

  /** The elements of all of a group's arrays. */
  public static Expression concatenated(Expression array) {
    return new Flatten(new CollectList(array).toAggregateExpression());
  }

  /** The rows of all tasks in one, which then groups or sorts them without a shuffle. */
  public static LogicalPlan inOneTask(LogicalPlan rows) {
    return new Repartition(1, false, rows);
  }

  /** The child's columns, and then those of the window functions. */
  public static LogicalPlan windowed(
      List<? extends NamedExpression> functions,
      List<Expression> partitions,
      List<SortOrder> order,
      LogicalPlan child) {
    return SparkCall.WINDOW.call(
        Scala.seq(functions), Scala.seq(partitions), Scala.seq(order), child);
  }

  /** For each of the child's rows, one of each variant. */
  public static LogicalPlan expanded(
      List<List<Expression>> variants, List<Attribute> output, LogicalPlan child) {
    return new Expand(
        Scala.seq(variants.stream().map(Scala::<Expression>seq).collect(Collectors.toList())),
        Scala.seq(output),
        child);
  }

  /** The aggregate, with its hints, of other rows. */
  public static LogicalPlan regrouped(
      Aggregate aggregate, List<Attribute> keys, List<NamedExpression> results, LogicalPlan child) {
    return SparkCall.COPY_AGGREGATE.on(aggregate, Scala.seq(keys), Scala.seq(results), child);
  }
}
