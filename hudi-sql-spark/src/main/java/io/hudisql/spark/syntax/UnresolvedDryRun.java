package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code DRY RUN child}. */
public final class UnresolvedDryRun extends UnresolvedNode {
  UnresolvedDryRun(LogicalPlan statement) {
    super(Collections.singletonList(statement), Collections.emptyList());
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedDryRun(inputs.get(0));
  }
}
