package io.hudisql.spark.syntax;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.compat.Computed;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.SparkErrors;
import io.hudisql.spark.ingest.ReadNew;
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
      return SparkErrors.whileAnalysing(
          () -> {
            throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
                ReadNew.NAME, "its arguments have no names");
          });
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
