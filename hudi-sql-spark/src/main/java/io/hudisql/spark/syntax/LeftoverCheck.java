package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Refuses a statement of ours that no rule has taken, which Spark would call an internal error. */
public final class LeftoverCheck {
  private LeftoverCheck() {}

  public static void check(LogicalPlan plan) {
    plan.foreachUp(Scala.procedure(node -> statementOf(node).ifPresent(LeftoverCheck::refuse)));
  }

  private static void refuse(String statement) {
    throw SparkErrors.refusal(ErrorClass.HUDI_NOT_HUDI.with(statement));
  }

  private static Optional<String> statementOf(LogicalPlan node) {
    if (node instanceof UnresolvedTableCommand) {
      return Optional.of(((UnresolvedTableCommand) node).command().kind().words());
    }

    if (node instanceof UnresolvedTransaction) {
      return Optional.of("TRANSACTION with INSERT, UPDATE, DELETE or MERGE");
    }
    return node instanceof UnresolvedDryRun
        ? Optional.of("DRY RUN of INSERT, UPDATE, DELETE or MERGE")
        : Optional.empty();
  }
}
