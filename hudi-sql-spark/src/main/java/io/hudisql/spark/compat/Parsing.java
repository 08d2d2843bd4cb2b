package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.compat.SparkErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.execution.ExplainMode$;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.VariableSubstitution;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Product;
import scala.Tuple2;
import scala.Tuple3;
import scala.runtime.AbstractFunction0;

/** The pieces of Spark's parser that ours builds on. */
public final class Parsing {
  private Parsing() {}

  /**
   * The error that Spark would give for this place.
   *
   * @param position in the line, from 0
   */
  public static ParseException syntaxError(String sql, int line, int position, String problem) {

    Map<String, String> parameters = new HashMap<>();
    parameters.put("error", "this place");
    parameters.put("hint", ": " + problem);
    return SparkAdapter.LINE.syntaxError(sql, line, position, problem, parameters);
  }

  /** Replaces each {@code ${name}}, as Spark's own parser does first. */
  public static String substituteVariables(String sql) {
    return sql.contains("${") ? new VariableSubstitution().substitute(sql) : sql;
  }

  /** Parses under these settings. */
  public static LogicalPlan under(SQLConf conf, Callable<LogicalPlan> parse) {
    return SQLConf.withExistingConf(
        conf,
        new AbstractFunction0<LogicalPlan>() {
          @Override
          public LogicalPlan apply() {
            try {
              return parse.call();
            } catch (Exception failure) {
              throw SparkErrors.unchecked(failure);
            }
          }
        });
  }

  public static LogicalPlan relation(List<String> name) {
    return new UnresolvedRelation(Scala.seq(name), CaseInsensitiveStringMap.empty(), false);
  }

  public static Expression column(List<String> name) {
    return new UnresolvedAttribute(Scala.seq(name));
  }

  /** Applies the rule to the queries of a WITH clause, which Spark does not count as children. */
  public static LogicalPlan rewriteNamedQueries(LogicalPlan node, UnaryOperator<LogicalPlan> rule) {
    if (!(node instanceof UnresolvedWith)) {
      return node;
    }
    UnresolvedWith with = (UnresolvedWith) node;
    List<Object> queries = new ArrayList<>();
    for (Product named : Scala.list(with.cteRelations())) {
      Object name = named.productElement(0);
      LogicalPlan query = rule.apply((LogicalPlan) named.productElement(1));
      // Spark 4.1 adds the greatest depth of recursion.
      queries.add(
          named.productArity() == 2
              ? new Tuple2<>(name, query)
              : new Tuple3<>(name, query, named.productElement(2)));
    }
    return SparkCall.COPY_WITH.on(with, Scala.seq(queries));
  }

  public static LogicalPlan explain(LogicalPlan plan, String mode) {
    return new ExplainCommand(plan, ExplainMode$.MODULE$.fromString(mode));
  }

  /** Spark's own, without any extension. */
  public static ParserInterface plainParser() {
    return new SparkSqlParser();
  }
}
