package io.hudisql.spark4.compat;

import io.hudisql.planner.compat.DelegatingParser;
import io.hudisql.planner.compat.NamedCall;
import io.hudisql.planner.compat.Scala;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.NameParameterizedQuery;
import org.apache.spark.sql.catalyst.analysis.PosParameterizedQuery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/**
 * The values for a statement's markers, which Spark 4.1 and later hand to the parser. Spark's
 * parser writes them into the text. In a statement that only ours reads, they are bound in the
 * plan.
 */
final class BoundParameters {
  private static final String SPARK_BINDS = "spark.sql.legacy.parameterSubstitution.constantsOnly";
  private static final NamedCall PARSE =
      NamedCall.find(
              ParserInterface.class.getName() + "#parsePlanWithParameters",
              "sqlText parameterContext")
          .orElseThrow();

  private final Object context;
  private boolean isInText;

  BoundParameters(Object context) {
    this.context = context;
  }

  LogicalPlan parse(DelegatingParser ours, String sql) throws ParseException {
    LogicalPlan plan =
        ours.parsePlan(
            sql,
            text -> {
              LogicalPlan parsed =
                  (LogicalPlan) PARSE.invoke(ours.next, new Object[] {text, context});
              isInText = true;
              return parsed;
            });
    boolean isUnbound = !isInText || plan.containsPattern(TreePattern.PARAMETER());
    return isUnbound && !Boolean.parseBoolean(SQLConf.get().getConfString(SPARK_BINDS, "false"))
        ? bound(plan)
        : plan;
  }

  @SuppressWarnings("unchecked")
  private LogicalPlan bound(LogicalPlan plan) {
    Object values =
        Scala.field(context, "params").or(() -> Scala.field(context, "args")).orElseThrow();
    if (((scala.collection.Iterable<?>) values).isEmpty()) {
      return plan;
    }
    if (values instanceof scala.collection.Map) {
      Map<String, Expression> named = Scala.map((scala.collection.Map<String, Expression>) values);
      return new NameParameterizedQuery(plan, Scala.seq(named.keySet()), Scala.seq(named.values()));
    }
    // EXECUTE IMMEDIATE's values serve markers of either kind.
    Optional<Object> names = Scala.field(context, "paramNames");
    return names.isEmpty()
        ? new PosParameterizedQuery(plan, (Seq<Expression>) values)
        : (LogicalPlan)
            NamedCall.find(
                    "org.apache.spark.sql.catalyst.analysis.GeneralParameterizedQuery",
                    "child args paramNames")
                .orElseThrow()
                .invoke(null, new Object[] {plan, values, names.get()});
  }
}
