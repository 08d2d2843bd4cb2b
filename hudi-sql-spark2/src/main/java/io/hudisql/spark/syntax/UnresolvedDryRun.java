package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code DRY RUN statement}. */
public final class UnresolvedDryRun extends UnresolvedNode {
  private final LogicalPlan statement;

  UnresolvedDryRun(LogicalPlan statement) {
    this.statement = statement;
  }

  public LogicalPlan statement() {
    return statement;
  }
}
