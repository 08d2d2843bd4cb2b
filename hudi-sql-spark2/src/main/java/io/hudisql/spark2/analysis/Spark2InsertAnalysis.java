package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.command.Spark2ChangeCommand;
import io.hudisql.spark2.syntax.UnresolvedInsert;
import io.hudisql.table.error.ErrorClass;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** INSERT INTO and OVERWRITE, from SQL and {@code insertInto}. */
final class Spark2InsertAnalysis implements NodeRule {
  private final SparkSession session;

  Spark2InsertAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof Union
        && Scala.stream(node.children()).anyMatch(Spark2ChangeCommand.class::isInstance)) {
      // FROM s INSERT ... INSERT ... is a union of commands, and Spark's own return no columns.
      return Optional.of(
          node.mapChildren(
              Scala.function(
                  child ->
                      child instanceof Spark2ChangeCommand
                          ? ((Spark2ChangeCommand) child).withoutResult()
                          : child)));
    }
    if (node instanceof UnresolvedInsert) {
      UnresolvedInsert written = (UnresolvedInsert) node;
      Target target =
          Targets.targetOf(session, written.insert().table())
              .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with("This INSERT"));
      LogicalPlan query = Targets.settled(session, written.query());
      return Optional.of(
          command(
              written.insert(), target, query, written.head().columns(), written.head().byName()));
    }
    if (node instanceof InsertIntoTable
        && node.childrenResolved()
        && ((InsertIntoTable) node).table().resolved()) {
      InsertIntoTable insert = (InsertIntoTable) node;
      return Targets.targetOf(session, insert.table())
          .map(
              target -> {
                Targets.refuseNullText(
                    Scala.map(insert.partition()).values().stream()
                        .filter(scala.Option::isDefined)
                        .map(scala.Option::get),
                    "FROM ... INSERT",
                    "Start the statement with INSERT");
                return command(
                    insert,
                    target,
                    Targets.settled(session, insert.query()),
                    Collections.emptyList(),
                    false);
              });
    }
    return Optional.empty();
  }

  private Spark2ChangeCommand command(
      InsertIntoTable insert,
      Target target,
      LogicalPlan query,
      List<String> listed,
      boolean byName) {
    return new Spark2ChangeCommand(
        new RowStatements(session, target)
            .insert(
                insert.partition(),
                listed,
                byName,
                query,
                insert.overwrite(),
                insert.ifPartitionNotExists()));
  }
}
