package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.syntax.UnresolvedCall;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Between;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionDef;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionRef;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.With;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Spark 4 keeps BETWEEN and {@code nullif} in a form that only its optimizer can read. Partitions
 * and files are pruned before that runs, so this spells them out in a statement on a Hudi table.
 */
final class CommonExpressions implements StatementRule {
  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    return Spark4Rules.targetOf(node).isPresent() || node instanceof UnresolvedCall
        ? Optional.<LogicalPlan>of(
                node.mapExpressions(Scala.function(CommonExpressions::spelledOut)))
            .filter(rewritten -> rewritten != node)
        : Optional.empty();
  }

  static Expression spelledOut(Expression whole) {
    return Exprs.rewrite(whole, CommonExpressions::inlined);
  }

  private static Expression inlined(Expression expression) {
    if (expression instanceof Between between && !(between.replacement() instanceof With)) {
      return between.replacement();
    }
    if (!(expression instanceof With with) || !with.resolved() || !isRepeatable(with)) {
      return expression;
    }
    Map<Object, Expression> values =
        Scala.stream(with.defs())
            .collect(Collectors.toMap(CommonExpressionDef::id, CommonExpressionDef::child));
    return Exprs.rewrite(
        with.child(),
        part ->
            part instanceof CommonExpressionRef use ? values.getOrDefault(use.id(), use) : part);
  }

  private static boolean isRepeatable(With with) {
    return Scala.stream(with.defs())
        .allMatch(value -> Exprs.isFunctionOf(value, Exprs.references(value)));
  }
}
