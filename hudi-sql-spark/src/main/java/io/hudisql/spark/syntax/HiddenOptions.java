package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.table.error.ErrorClass;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;

/**
 * Keeps the options of {@code read_new}, any of which may be a credential, out of printed plans.
 */
final class HiddenOptions {
  private HiddenOptions() {}

  static LogicalPlan hide(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof UnresolvedTableValuedFunction
                    && ((UnresolvedTableValuedFunction) node)
                        .name()
                        .last()
                        .equalsIgnoreCase(ReadNew.NAME)
                ? (LogicalPlan) node.mapExpressions(Scala.function(HiddenOptions::inArgument))
                : Parsing.rewriteNamedQueries(node, HiddenOptions::hide));
  }

  private static Expression inArgument(Expression argument) {
    if (argument instanceof NamedArgumentExpression) {
      throw SparkErrors.refusal(
          ErrorClass.HUDI_INVALID_ARGUMENT.with(ReadNew.NAME, "its arguments have no names"));
    }
    return argument instanceof Literal ? argument : Exprs.rewrite(argument, HiddenOptions::hidden);
  }

  private static Expression hidden(Expression part) {
    if (!(part instanceof Literal && part.dataType() instanceof StringType)) {
      return part;
    }
    Object value = ((Literal) part).value();
    return new Computed(Scala.emptySeq(), part.dataType(), none -> value);
  }
}
