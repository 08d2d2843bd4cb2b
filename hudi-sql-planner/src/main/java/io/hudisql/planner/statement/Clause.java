package io.hudisql.planner.statement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** One WHEN clause. */
public final class Clause {
  /** The rows that a clause is tried on. */
  public enum When {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  /** What it does to them. */
  public enum Action {
    UPDATE,
    DELETE,
    INSERT,
    SKIP
  }

  private final When when;
  private final Expression condition;
  private final Action action;
  private final List<Expression> values;

  /**
   * @param values for an update or insert, one for each column, in the column's type. A column that
   *     an update leaves alone has the target's own attribute.
   */
  public Clause(When when, Expression condition, Action action, List<? extends Expression> values) {
    this.when = when;
    this.condition = condition;
    this.action = action;
    this.values = new ArrayList<>(values);
  }

  public Clause(When when, Expression condition, Action action) {
    this(when, condition, action, Collections.emptyList());
  }

  public When when() {
    return when;
  }

  public Expression condition() {
    return condition;
  }

  public Action action() {
    return action;
  }

  public List<Expression> values() {
    return values;
  }

  Clause map(UnaryOperator<Expression> change) {
    return new Clause(
        when,
        change.apply(condition),
        action,
        values.stream().map(change).collect(Collectors.toList()));
  }
}
