package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.statement.Assignments;
import io.hudisql.spark.statement.Clause;
import io.hudisql.spark.statement.Clause.Action;
import io.hudisql.spark.statement.Clause.When;
import io.hudisql.spark.statement.RowStatement;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;

/** UPDATE and DELETE: a MERGE without a source. */
final class UpdateAndDeleteAnalysis implements StatementRule {
  @Override
  public Optional<ChangeCommand> apply(LogicalPlan node) {
    if (node instanceof UpdateTable && StatementRule.isReady(node)) {
      UpdateTable update = (UpdateTable) node;
      return StatementRule.targetOf(update.table())
          .map(
              target -> {
                List<Expression> values =
                    new Assignments(target).forUpdate(Scala.list(update.assignments()));
                values.forEach(value -> RowExpressions.check(value, "SET", target));
                return new ChangeCommand(
                    new RowStatement("UPDATE", target)
                        .withWhere(
                            RowExpressions.condition(
                                Scala.optional(update.condition()).orElse(Exprs.TRUE),
                                "WHERE",
                                target))
                        .withClauses(
                            Collections.singletonList(
                                new Clause(
                                    When.NOT_MATCHED_BY_SOURCE,
                                    Exprs.TRUE,
                                    Action.UPDATE,
                                    values))));
              });
    }
    if (node instanceof DeleteFromTable && StatementRule.isReady(node)) {
      DeleteFromTable delete = (DeleteFromTable) node;
      refuseView(delete.table());
      return StatementRule.targetOf(delete.table())
          .map(
              target ->
                  new ChangeCommand(
                      new RowStatement("DELETE", target)
                          .withRemoved(
                              RowExpressions.condition(delete.condition(), "WHERE", target))
                          .with(RowStatement.Trait.COUNTS_REMOVED, true)));
    }
    return Optional.empty();
  }

  /** Spark refuses to update a view, but meets a DELETE from one with an internal error. */
  private static void refuseView(LogicalPlan named) {
    if (!StatementRule.targetOf(named).isPresent()) {
      HudiTable.of(named.collectLeaves().head())
          .ifPresent(
              table -> {
                throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                    "delete through a view", table.name(), "name the table itself");
              });
    }
  }
}
