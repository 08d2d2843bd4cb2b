package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.Computed;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.ingest.ReadNew;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Keeps the credentials among the options of {@code read_new} out of printed plans. */
final class HiddenOptions {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)url|jaas|password|secret|token|credential|[._]key$");

  private HiddenOptions() {}

  static LogicalPlan hide(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        node -> {
          return node instanceof UnresolvedTableValuedFunction
                  && ((UnresolvedTableValuedFunction) node)
                      .name()
                      .last()
                      .equalsIgnoreCase(ReadNew.NAME)
              ? (LogicalPlan) node.mapExpressions(Scala.function(HiddenOptions::hideValues))
              : Parsing.rewriteNamedQueries(node, HiddenOptions::hide);
        });
  }

  private static Expression hideValues(Expression options) {
    List<Expression> parts = Scala.list(options.children());
    for (int i = 1; i < parts.size(); i += 2) {
      if (parts.get(i) instanceof Literal
          && SECRET_KEY.matcher(parts.get(i - 1).toString()).find()) {
        Object value = ((Literal) parts.get(i)).value();
        parts.set(i, new Computed(Scala.emptySeq(), parts.get(i).dataType(), none -> value));
      }
    }
    return options.withNewChildren(Scala.seq(parts));
  }
}
