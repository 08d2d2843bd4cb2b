package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** The rows that a caller needs: those in which some expressions are as in a {@link Held} row. */
final class Wanted {
  static final Wanted ALL = new Wanted(null, Collections.emptyMap());

  private final @Nullable Held held;

  /** The expression for each of the held values that is still in question. */
  private final Map<Integer, Expression> equated;

  Wanted(@Nullable Held held, Map<Integer, Expression> equated) {
    this.held = equated.isEmpty() ? null : held;
    this.equated = equated;
  }

  boolean readsColumns() {
    return equated.values().stream().anyMatch(value -> value.references().nonEmpty());
  }

  /** The same in other terms. Each expression that has none there widens it. */
  Wanted mapped(Function<Expression, Optional<Expression>> meaning) {
    Map<Integer, Expression> left = new TreeMap<>();
    equated.forEach(
        (value, expression) -> meaning.apply(expression).ifPresent(own -> left.put(value, own)));
    return new Wanted(held, left);
  }

  Wanted substituted(List<Attribute> columns, List<? extends Expression> meanings) {
    return mapped(value -> Optional.of(Shapes.substituted(value, columns, meanings)));
  }

  /** As far as these columns tell. */
  Wanted within(List<Attribute> columns) {
    return mapped(value -> Optional.of(value).filter(own -> Exprs.isFunctionOf(own, columns)));
  }

  /** A condition that they all pass, by which files and pages are skipped. */
  Expression covering() {
    return held == null ? Exprs.TRUE : held.covering(equated);
  }

  /** Leaves out most of the others, without a join. */
  LogicalPlan roughly(LogicalPlan rows) {
    return held == null
        ? rows
        : Plans.filter(Exprs.and(covering(), held.sieve(equated).orElse(Exprs.TRUE)), rows);
  }

  /** Leaves out nearly all the others. */
  LogicalPlan closely(LogicalPlan rows) {
    return held == null || !readsColumns() || held.sieve(equated).isPresent()
        ? roughly(rows)
        : exactly(rows);
  }

  LogicalPlan exactly(LogicalPlan rows) {
    return held == null ? rows : held.matching(roughly(rows), equated);
  }
}
