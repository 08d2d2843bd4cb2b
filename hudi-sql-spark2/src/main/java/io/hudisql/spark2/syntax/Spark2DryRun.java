package io.hudisql.spark2.syntax;

import io.hudisql.spark2.compat.ParsedStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** {@code DRY RUN statement}. */
public final class Spark2DryRun extends ParsedStatement {
  private final LogicalPlan statement;

  Spark2DryRun(LogicalPlan statement) {
    this.statement = statement;
  }

  public LogicalPlan statement() {
    return statement;
  }
}
