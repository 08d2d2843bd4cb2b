package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.statement.RowStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * A statement is taken from Spark as soon as it is resolved, and runs as several queries. This does
 * for the whole of it what Spark would otherwise do too late, or differently in each query.
 */
final class FinalForm {
  private FinalForm() {}

  static RowStatement of(SparkSession session, RowStatement statement) {
    List<Attribute> columns = new ArrayList<>(statement.target().all());
    statement.source().map(Plans::output).ifPresent(columns::addAll);
    RowStatement analysed =
        statement
            .withWhere(analysed(session, statement.where(), columns))
            .withRemoved(analysed(session, statement.removed(), columns));
    return atOneTime(
        session,
        statement
            .source()
            .map(source -> analysed.withSource(source, analysed(session, statement.on(), columns)))
            .orElse(analysed));
  }

  /**
   * Files are pruned by these conditions, so they need the analyzer's last rules, which pad what is
   * compared with a CHAR and keep NULL from a function that takes a primitive.
   */
  private static Expression analysed(
      SparkSession session, Expression condition, List<Attribute> columns) {
    return Exprs.and(
        Exprs.conjuncts(condition).stream()
            .map(
                part ->
                    part.foldable() || !Exprs.isFunctionOf(part, columns)
                        ? part
                        : Plans.prepare(session, Plans.filter(part, Plans.empty(columns)))
                            .analyzed()
                            .expressions()
                            .head())
            .collect(Collectors.toList()));
  }

  /** Gives {@code current_timestamp()} and its kin one value throughout. */
  private static RowStatement atOneTime(SparkSession session, RowStatement statement) {
    List<Alias> expressions =
        statement.expressions().stream()
            .map(expression -> Exprs.alias(expression, "value"))
            .collect(Collectors.toList());
    LogicalPlan source = statement.source().orElseGet(() -> Plans.empty(Collections.emptyList()));
    // With a time written into it, a cached part of the source would no longer be found.
    LogicalPlan cached =
        ComputeCurrentTime.apply(source).fastEquals(source)
            ? source
            : SparkCall.USE_CACHE.on(session.sharedState().cacheManager(), source);
    Project timed =
        (Project)
            ComputeCurrentTime.apply(
                Execution.LINE.withNamedTimes(Plans.project(expressions, cached)));
    Iterator<Expression> values =
        Scala.stream(timed.projectList()).map(alias -> ((Alias) alias).child()).iterator();
    RowStatement result = statement.mapExpressions(expression -> values.next());
    return statement.source().isPresent() ? result.withSource(timed.child(), result.on()) : result;
  }
}
