package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InSubquery;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** Turns what a WHERE says of joins into joins. Spark does so only in its optimizer. */
final class Conditions {
  private Conditions() {}

  /** The same rows by a plan in which one of the conditions has moved down, if one can. */
  static Optional<LogicalPlan> simplified(Filter filter) {
    List<Expression> parts = Exprs.conjuncts(filter.condition());
    // Plain conditions first, so that they reach the joins that were written.
    parts.sort(Comparator.comparing(SubqueryExpression::hasSubquery));
    for (int i = 0; i < parts.size(); i++) {
      Expression part = parts.get(i);
      Optional<LogicalPlan> moved =
          SubqueryExpression.hasSubquery(part)
              ? asJoin(part, filter.child())
              : intoJoin(part, filter.child());
      if (moved.isPresent()) {
        parts.remove(i);
        return Optional.of(Plans.filter(Exprs.and(parts), moved.get()));
      }
    }
    return Optional.empty();
  }

  private static Optional<LogicalPlan> intoJoin(Expression condition, LogicalPlan rows) {
    if (!(rows instanceof Join && ((Join) rows).joinType() instanceof InnerLike)) {
      return Optional.empty();
    }
    Join join = (Join) rows;
    LogicalPlan left = join.left();
    LogicalPlan right = join.right();
    Expression on = Scala.optional(join.condition()).orElse(Exprs.TRUE);
    if (condition.references().subsetOf(left.outputSet())) {
      left = filtered(condition, left);
    } else if (condition.references().subsetOf(right.outputSet())) {
      right = filtered(condition, right);
    } else {
      on = Exprs.and(on, condition);
    }
    return Optional.of(Plans.join(left, right, "inner", on));
  }

  private static LogicalPlan filtered(Expression condition, LogicalPlan rows) {
    return rows instanceof Filter
        ? Plans.filter(Exprs.and(((Filter) rows).condition(), condition), ((Filter) rows).child())
        : Plans.filter(condition, rows);
  }

  /** NOT IN is an anti join only where nothing can be NULL. */
  private static Optional<LogicalPlan> asJoin(Expression condition, LogicalPlan rows) {
    boolean negated = condition instanceof Not;
    Expression test = negated ? ((Not) condition).child() : condition;
    if (!(test instanceof Exists
        || (test instanceof InSubquery && !(negated && mayBeNull(test))))) {
      return Optional.empty();
    }
    LogicalPlan query =
        test instanceof Exists ? ((Exists) test).plan() : ((InSubquery) test).query().plan();
    List<Expression> on = new ArrayList<>();
    if (test instanceof InSubquery) {
      for (Expression value : Scala.list(((InSubquery) test).values())) {
        on.add(Exprs.equal(value, query.output().apply(on.size())));
      }
    }
    while (isCorrelated(query)) {
      if (query instanceof Project) {
        List<NamedExpression> columns = Scala.list(((Project) query).projectList());
        List<Expression> values =
            columns.stream().map(Shapes::valueOf).collect(Collectors.toList());
        on.replaceAll(part -> Shapes.substituted(part, Shapes.attributes(columns), values));
      } else if (query instanceof Filter) {
        on.addAll(Exprs.conjuncts(((Filter) query).condition()));
      } else if (!(query instanceof SubqueryAlias)) {
        return Optional.empty();
      }
      query = query.children().head();
    }
    List<Expression> between = new ArrayList<>();
    for (Expression part : on) {
      Expression plain =
          Exprs.rewrite(
              part,
              each ->
                  each instanceof OuterReference ? (Expression) ((OuterReference) each).e() : each);
      if (plain.references().subsetOf(query.outputSet())) {
        query = filtered(plain, query);
      } else {
        between.add(plain);
      }
    }
    return query.outputSet().intersect(rows.outputSet()).isEmpty()
        ? Optional.of(
            Plans.join(rows, query, negated ? "left_anti" : "left_semi", Exprs.and(between)))
        : Optional.empty();
  }

  private static boolean mayBeNull(Expression test) {
    InSubquery in = (InSubquery) test;
    return Stream.concat(Scala.stream(in.values()), Plans.output(in.query().plan()).stream())
        .anyMatch(Expression::nullable);
  }

  private static boolean isCorrelated(LogicalPlan query) {
    return query
        .find(
            Scala.function(
                node ->
                    Scala.stream(node.expressions())
                        .anyMatch(
                            value -> Exprs.contains(value, OuterReference.class::isInstance))))
        .isDefined();
  }
}
