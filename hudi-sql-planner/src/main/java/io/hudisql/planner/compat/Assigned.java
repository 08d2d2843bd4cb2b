package io.hudisql.planner.compat;

import org.apache.spark.sql.catalyst.expressions.Expression;

/** A column, or a field nested in one, and the value that a statement gives it. */
public final class Assigned {
  private final Expression key;
  private final Expression value;

  public Assigned(Expression key, Expression value) {
    this.key = key;
    this.value = value;
  }

  public Expression key() {
    return key;
  }

  public Expression value() {
    return value;
  }
}
