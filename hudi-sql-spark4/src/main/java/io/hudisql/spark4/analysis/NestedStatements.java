package io.hudisql.spark4.analysis;

import io.hudisql.spark.syntax.ParsedPlans;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Gives the statements of EXECUTE IMMEDIATE and of scripts what {@link ParsedPlans} gives all
 * others. Spark parses those by itself, and analyses each one apart.
 */
public final class NestedStatements extends Rule<LogicalPlan> {
  private final ParsedPlans parsedPlans;

  public NestedStatements(SparkSession session) {
    parsedPlans = new ParsedPlans(session);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A DataFrame's steps come from no line of SQL.
    return plan.resolved() || plan.origin().line().isEmpty() ? plan : parsedPlans.rewrite(plan);
  }
}
