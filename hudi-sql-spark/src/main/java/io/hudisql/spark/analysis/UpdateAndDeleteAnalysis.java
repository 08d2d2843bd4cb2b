package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.DmlPlans;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;

/** UPDATE and DELETE: a MERGE without a source. */
final class UpdateAndDeleteAnalysis implements StatementRule {
  private final SparkSession session;

  UpdateAndDeleteAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<ChangeCommand> apply(LogicalPlan node) {
    if (node instanceof UpdateTable && StatementRule.isReady(node)) {
      UpdateTable update = (UpdateTable) node;
      return StatementRule.targetOf(update.table())
          .map(
              target ->
                  new ChangeCommand(
                      new RowStatements(session, target)
                          .update(
                              DmlPlans.assigned(update.assignments()),
                              Scala.optional(update.condition()).orElse(Exprs.TRUE))));
    }
    if (node instanceof DeleteFromTable && StatementRule.isReady(node)) {
      DeleteFromTable delete = (DeleteFromTable) node;

      return StatementRule.targetOf(delete.table())
          .map(
              target ->
                  new ChangeCommand(new RowStatements(session, target).delete(delete.condition())));
    }
    return Optional.empty();
  }
}
