package io.hudisql.spark2.analysis;

import io.hudisql.parser.Assignment;
import io.hudisql.parser.Fragment;
import io.hudisql.planner.analysis.RowExpressions;
import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.compat.Spark2Parsing;
import io.hudisql.spark2.syntax.UnresolvedChange;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ListQuery;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The columns that a clause can see. Spark resolves its expressions as a projection of them. */
final class ClauseScope {
  private final SparkSession session;
  private final UnresolvedChange change;
  private final Target target;
  private final List<Attribute> columns;

  private ClauseScope(
      SparkSession session, UnresolvedChange change, Target target, List<Attribute> columns) {
    this.session = session;
    this.change = change;
    this.target = target;
    this.columns = columns;
  }

  static ClauseScope ofTarget(SparkSession session, UnresolvedChange change, Target target) {
    TableIdentifier name =
        CatalogRules.LINE.qualified(session.sessionState().catalog(), change.target());
    List<String> qualifier =
        change
            .statement()
            .target()
            .alias()
            .map(Collections::singletonList)
            .orElseGet(() -> Arrays.asList(name.database().get(), name.table()));
    List<Attribute> columns = new ArrayList<>(target.all());
    columns.removeAll(Arrays.asList(target.slice(), target.position()));
    columns.replaceAll(column -> column.withQualifier(Scala.seq(qualifier)));
    return new ClauseScope(session, change, target, columns);
  }

  ClauseScope over(List<Attribute> others) {
    return new ClauseScope(session, change, target, others);
  }

  ClauseScope and(ClauseScope other) {
    return over(
        Stream.concat(columns.stream(), other.columns.stream()).collect(Collectors.toList()));
  }

  Expression where(Optional<Fragment> condition) {
    return condition
        .map(
            written ->
                resolve(Collections.singletonList(change.expression(written)), "WHERE").get(0))
        .orElse(Exprs.TRUE);
  }

  Expression condition(Optional<Fragment> condition, String place) {
    return condition
        .map(
            written ->
                outsideFilter(Collections.singletonList(change.expression(written)), place).get(0))
        .orElse(Exprs.TRUE);
  }

  List<Assigned> assignments(List<Assignment> written, ClauseScope ofKeys) {
    return pairs(
        ofKeys.resolve(
            written.stream()
                .map(each -> Spark2Parsing.column(each.column().parts()))
                .collect(Collectors.toList()),
            "an assignment"),
        outsideFilter(
            written.stream()
                .map(each -> change.expression(each.value()))
                .collect(Collectors.toList()),
            "an assignment"));
  }

  /** Gives each of these the column of its name. */
  List<Assigned> namesakes(List<AttributeReference> assigned) {
    return pairs(
        assigned,
        resolve(
            assigned.stream()
                .map(column -> Spark2Parsing.column(Collections.singletonList(column.name())))
                .collect(Collectors.toList()),
            "*"));
  }

  private static List<Assigned> pairs(List<? extends Expression> keys, List<Expression> values) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> new Assigned(keys.get(i), values.get(i)))
        .collect(Collectors.toList());
  }

  private List<Expression> outsideFilter(List<Expression> written, String place) {
    if (written.stream()
        .anyMatch(
            expression ->
                Exprs.contains(
                    expression, part -> part instanceof ListQuery || part instanceof Exists))) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "An IN or EXISTS subquery in " + place,
          "Move it to a WHERE clause or into the source, or make it a scalar subquery");
    }
    return resolve(written, place);
  }

  private List<Expression> resolve(List<Expression> written, String place) {
    if (written.isEmpty()) {
      return written;
    }
    List<Alias> named =
        written.stream()
            .map(expression -> Exprs.alias(expression, "value"))
            .collect(Collectors.toList());
    Analyzer analyzer = session.sessionState().analyzer();
    LogicalPlan plan =
        analyzer.execute(change.seeingNamedQueries(Plans.project(named, Plans.empty(columns))));
    if (!plan.resolved()) {
      analyzer.checkAnalysis(plan);
    }
    // Spark has put an aggregate, a window or a generator into a node of its own.
    plan.foreach(
        Scala.procedure(
            node ->
                Scala.list(node.expressions())
                    .forEach(part -> RowExpressions.check(part, place, target))));
    return Scala.stream(plan.expressions())
        .map(value -> asDeclared(((Alias) value).child()))
        .collect(Collectors.toList());
  }

  /** A resolved name keeps the spelling and the qualifier that it was written with. */
  private Expression asDeclared(Expression expression) {
    return Exprs.rewrite(
        expression,
        part ->
            part instanceof Attribute
                ? target.all().stream()
                    .filter(part::semanticEquals)
                    .findAny()
                    .map(Expression.class::cast)
                    .orElse(part)
                : part);
  }
}
