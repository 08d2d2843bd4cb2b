package io.hudisql.spark.compat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** The part of {@link Plans} that Spark 2.4 spells as the later lines do. */
public class CommonPlans {
  CommonPlans() {}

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
    return Arrays.asList(Plans.prepare(session, plan).executedPlan().executeCollect());
  }
}
