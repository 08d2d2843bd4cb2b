package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.spark.analysis.StatementRule;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;

/** Spark 4.0 resolves a session's variables in DELETE and INSERT, but not in UPDATE. */
final class VariablesInUpdate implements StatementRule {
  private final SparkSession session;

  VariablesInUpdate(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof UpdateTable) || node.resolved() || Spark4Rules.targetOf(node).isEmpty()) {
      return Optional.empty();
    }
    Analyzer analyzer = session.sessionState().analyzer();
    return Optional.<LogicalPlan>of(
            node.mapExpressions(
                Scala.function(
                    part -> SparkCall.RESOLVE.<Expression>on(analyzer, part, node, true))))
        .filter(resolved -> resolved != node);
  }
}
