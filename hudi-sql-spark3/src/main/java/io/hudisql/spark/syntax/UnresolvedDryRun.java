package io.hudisql.spark.syntax;

import java.util.Collections;
import org.apache.spark.sql.catalyst.expressions.Expression;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import io.hudisql.spark.compat.UnresolvedNode;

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
