package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code ALTER TABLE child ADD CONSTRAINT name CHECK (condition)}. */
public final class AddConstraint extends UnresolvedNode {
  private final String name;
  private final String condition;

  public AddConstraint(LogicalPlan table, String name, String condition) {
    super(Collections.singletonList(table), Collections.emptyList());
    this.name = name;
    this.condition = condition;
  }

  public String name() {
    return name;
  }

  /** As written. The session's parser has accepted it. */
  public String condition() {
    return condition;
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new AddConstraint(inputs.get(0), name, condition);
  }
}
