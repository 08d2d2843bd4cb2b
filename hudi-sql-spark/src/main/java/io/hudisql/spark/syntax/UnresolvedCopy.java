package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** COPY INTO from a query. The command itself stands in that query, where its path was written. */
public final class UnresolvedCopy extends UnresolvedNode {
  UnresolvedCopy(LogicalPlan query) {
    super(Collections.singletonList(query), Collections.emptyList());
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedCopy(inputs.get(0));
  }
}
