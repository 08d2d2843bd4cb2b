package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code TRANSACTION id VERSION version child}. */
public final class UnresolvedTransaction extends UnresolvedNode {
  public UnresolvedTransaction(LogicalPlan statement, List<Expression> idAndVersion) {
    super(Collections.singletonList(statement), idAndVersion);
  }

  public Expression id() {
    return arguments().get(0);
  }

  public Expression version() {
    return arguments().get(1);
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedTransaction(inputs.get(0), arguments);
  }
}
