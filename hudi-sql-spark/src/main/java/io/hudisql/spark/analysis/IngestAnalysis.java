package io.hudisql.spark.analysis;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.parser.TableCommand;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.UnresolvedNode;
import io.hudisql.spark.ingest.Following;
import io.hudisql.spark.ingest.NumberedBatch;
import io.hudisql.spark.ingest.Position;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.UnresolvedTableCommand;
import io.hudisql.spark.syntax.UnresolvedTransaction;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The statements on positions, and TRANSACTION. */
final class IngestAnalysis implements StatementRule {

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof UnresolvedNode) || !((UnresolvedNode) node).isReady()) {
      return Optional.empty();
    }
    if (node instanceof UnresolvedTransaction) {
      return numbered((UnresolvedTransaction) node);
    }
    return node instanceof UnresolvedTableCommand
        ? StatementRule.targetOf(((UnresolvedTableCommand) node).child())
            .flatMap(target -> onTable((UnresolvedTableCommand) node, target))
        : Optional.empty();
  }

  private static Optional<LogicalPlan> numbered(UnresolvedTransaction node) {
    if (!(node.child() instanceof ChangeCommand)) {
      return Optional.empty();
    }
    NumberedBatch batch =
        new NumberedBatch(
            Constants.text(node.id(), "TRANSACTION"),
            (Long) Constants.required(DataTypes.LongType, node.version(), "VERSION"));
    return Optional.of(new ChangeCommand(((ChangeCommand) node.child()).statement(), batch));
  }

  private Optional<LogicalPlan> onTable(UnresolvedTableCommand node, Target target) {
    HudiTable table = HudiTable.from(target.table());
    String subject = node.command().kind().words() + " " + table.name();
    switch (node.command().kind()) {
      case SHOW_POSITIONS:
        return Optional.of(
            new TableAction(
                subject,
                Position.LISTING,
                current -> Position.list(table.handle(current).latest())));
      case RESET_POSITION:
        String name = source(node);
        return Optional.of(
            new TableAction(subject, new StructType(), current -> reset(current, target, name)));
      default:
        return Optional.empty();
    }
  }

  private static String source(UnresolvedTableCommand node) {
    return Constants.text(
        node.value(TableCommand.Value.SOURCE).get(), node.command().kind().words());
  }

  private static List<Row> reset(SparkSession session, Target target, String name)
      throws IOException {
    Snapshot before = HudiTable.from(target.table()).snapshot();
    new StatementRun(session, new RowStatement("RESET POSITION", target), new StatementMetrics())
        .preparedBy(
            transaction -> {
              if (!transaction.positions().get(name).isPresent()) {
                throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
                    "RESET POSITION",
                    target.table().name()
                        + " has no position '"
                        + name
                        + "'. SHOW POSITIONS lists them");
              }
              transaction.positions().remove(name);
              return true;
            })
        .commit();
    Following.afterReset(before, name);
    return Collections.emptyList();
  }
}
