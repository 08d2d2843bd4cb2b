package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code ALTER TABLE child DROP CONSTRAINT [IF EXISTS] name}. */
public final class DropConstraint extends UnresolvedNode {
  private final String name;
  private final boolean ifExists;

  public DropConstraint(LogicalPlan table, String name, boolean ifExists) {
    super(Collections.singletonList(table), Collections.emptyList());
    this.name = name;
    this.ifExists = ifExists;
  }

  public String name() {
    return name;
  }

  public boolean ifExists() {
    return ifExists;
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new DropConstraint(inputs.get(0), name, ifExists);
  }
}
