package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.ddl.DbtNode;
import io.hudisql.spark.ddl.WhenExists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** Rewrites plans as they leave the parser, where Spark would refuse them before our rules run. */
public final class ParsedPlans {
  /** Each rule gets a whole statement or query, in this order. */
  private final List<UnaryOperator<LogicalPlan>> rules = new ArrayList<>();

  public ParsedPlans(SparkSession session) {
    rules.add(plan -> SparkErrors.whileAnalysing(() -> LayoutClauses.ofSql(session, plan)));
    rules.add(plan -> DbtNode.mark(session, plan));
    rules.add(plan -> WhenExists.markReplace(session, plan));
    rules.add(HiddenOptions::hide);
    rules.add(UnresolvedDescription::mark);
    rules.add(
        plan -> Plans.rewrite(plan, node -> MixedValues.hold(PendingTarget.mark(session, node))));
  }

  public LogicalPlan rewrite(LogicalPlan parsed) {
    if (parsed instanceof ExplainCommand) {
      ExplainCommand explain = (ExplainCommand) parsed;
      return DdlPlans.explaining(explain, rewrite(explain.logicalPlan()));
    }
    LogicalPlan plan = UnresolvedTimeTravel.mark(parsed);
    for (UnaryOperator<LogicalPlan> rule : rules) {
      plan = rule.apply(plan);
    }
    return plan;
  }
}
