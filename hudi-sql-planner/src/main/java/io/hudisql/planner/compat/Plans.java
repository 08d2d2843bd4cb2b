package io.hudisql.planner.compat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;

/** Builds and runs Catalyst plans. */
public final class Plans {
  private Plans() {}

  public static List<Attribute> output(LogicalPlan plan) {
    return Scala.list(plan.output());
  }

  public static LogicalPlan project(List<? extends NamedExpression> columns, LogicalPlan child) {
    return new Project(Scala.seq(columns), child);
  }

  /** The child's columns and then more. */
  public static LogicalPlan append(LogicalPlan child, List<? extends NamedExpression> more) {
    List<NamedExpression> columns = new ArrayList<>(output(child));
    columns.addAll(more);
    return project(columns, child);
  }

  public static LogicalPlan filter(Expression condition, LogicalPlan child) {
    return condition.equals(Exprs.TRUE) ? child : new Filter(condition, child);
  }

  /** A filter, whatever the condition. */
  public static Filter where(Expression condition, LogicalPlan child) {
    return new Filter(condition, child);
  }

  public static LogicalPlan first(LogicalPlan plan) {
    return new GlobalLimit(Exprs.integer(1), new LocalLimit(Exprs.integer(1), plan));
  }

  public static List<InternalRow> collect(SparkSession session, LogicalPlan plan) {
    return Arrays.asList(prepare(session, plan).executedPlan().executeCollect());
  }

  /** A join, of a type as Spark's DataFrame API spells it. */
  public static LogicalPlan join(
      LogicalPlan left, LogicalPlan right, String type, Expression condition) {
    return Constructors.LINE.join(left, right, type, condition);
  }

  /** No rows, with these columns: something to resolve expressions against. */
  public static LogicalPlan empty(List<? extends Attribute> columns) {
    return Constructors.LINE.empty(columns);
  }

  /** Analyses the plan when asked, but runs no command in it. */
  public static QueryExecution prepare(SparkSession session, LogicalPlan plan) {
    return Execution.LINE.prepare(session, plan);
  }

  /** Applies the rule to each node, in subqueries too. */
  public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    UnaryOperator<Expression> inSubquery =
        part ->
            part instanceof SubqueryExpression
                ? ((SubqueryExpression) part)
                    .withNewPlan(rewrite(((SubqueryExpression) part).plan(), rule))
                : part;
    return plan.transformUp(
        Scala.rule(
            node -> rule.apply((LogicalPlan) node.transformExpressionsUp(Scala.rule(inSubquery)))));
  }

  public static void forEachNode(LogicalPlan plan, Consumer<LogicalPlan> action) {
    plan.foreach(
        Scala.procedure(
            node -> {
              action.accept(node);
              Scala.list(node.subqueries()).forEach(subquery -> forEachNode(subquery, action));
            }));
  }
}
