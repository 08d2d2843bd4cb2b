package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.Collections;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Spark cannot join on a correlated subquery, so the side that it reads computes it first. */
final class JoinSide {
  private LogicalPlan plan;

  JoinSide(LogicalPlan plan) {
    this.plan = plan;
  }

  /** The condition, reading new columns of this side in place of such subqueries. */
  Expression takeSubqueries(Expression condition) {
    if (!SubqueryExpression.hasCorrelatedSubquery(condition) || condition instanceof ListQuery) {
      return condition;
    }
    if (!condition.references().subsetOf(plan.outputSet())) {
      return condition.mapChildren(Scala.function(this::takeSubqueries));
    }
    Alias value = Exprs.alias(condition, "subquery");
    plan = Plans.append(plan, Collections.singletonList(value));
    return value.toAttribute();
  }

  LogicalPlan plan() {
    return plan;
  }
}
