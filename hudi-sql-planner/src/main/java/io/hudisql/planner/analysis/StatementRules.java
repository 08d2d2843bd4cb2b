package io.hudisql.planner.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Replaces each node of a plan by the answer of the first rule that has one. */
public final class StatementRules {
  private final List<? extends NodeRule> rules;

  public StatementRules(List<? extends NodeRule> rules) {
    this.rules = rules;
  }

  public LogicalPlan apply(LogicalPlan plan) {
    return SparkErrors.whileAnalysing(() -> plan.resolveOperatorsUp(Scala.rule(this::analyse)));
  }

  private LogicalPlan analyse(LogicalPlan node) {
    for (NodeRule rule : rules) {
      Optional<? extends LogicalPlan> result = rule.apply(node);
      if (result.isPresent()) {
        return result.get();
      }
    }
    return node;
  }
}
