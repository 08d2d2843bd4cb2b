package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.InsertIntoCatalog;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.MultiInsertCommand;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;

/** INSERT INTO and OVERWRITE, from SQL and {@code writeTo}. */
public final class InsertAnalysis implements StatementRule {
  private final SparkSession session;

  InsertAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof Union
        && Scala.stream(node.children()).anyMatch(ChangeCommand.class::isInstance)) {
      refuseOneNumberForTwo(Scala.list(node.children()));
      return Optional.of(
          new MultiInsertCommand(
              Scala.stream(node.children())
                  .map(insert -> Plans.prepare(session, insert).analyzed())
                  .collect(Collectors.toList())));
    }
    if (node instanceof InsertIntoStatement
        && StatementRule.isReady(((InsertIntoStatement) node).query())) {
      InsertIntoStatement insert = (InsertIntoStatement) node;
      return StatementRule.targetOf(insert.table())
          .map(target -> new ChangeCommand(statement(insert, target)));
    }
    if (node instanceof V2WriteCommand
        && StatementRule.isReady(((V2WriteCommand) node).query())
        && Scala.stream(node.expressions()).allMatch(Expression::resolved)) {
      V2WriteCommand write = (V2WriteCommand) node;
      return StatementRule.targetOf((LogicalPlan) write.table())
          .map(target -> command(write, target));
    }
    return Optional.empty();
  }

  /** Under the session's one batch number, a table would take its second insert for a replay. */
  private void refuseOneNumberForTwo(List<LogicalPlan> inserts) {
    Set<String> locations = new HashSet<>();
    for (LogicalPlan insert : inserts) {
      if (insert instanceof ChangeCommand && BatchNumbers.inSession(session).isPresent()) {
        HudiTable table = HudiTable.from(((ChangeCommand) insert).statement().target().table());
        if (!locations.add(table.location())) {
          throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
              "run two inserts under one " + Setting.TXN_VERSION, table.name(), "use UNION ALL");
        }
      }
    }
  }

  /** A table without a key asks for no operation, but Hudi's others would make this no insert. */
  public static void checkOperation(Target target) {
    target.schema().definition().settings().text(Setting.WRITE_OPERATION);
  }

  private RowStatement statement(InsertIntoStatement insert, Target target) {
    checkOperation(target);
    InsertIntoCatalog.checkLostNoOptions(insert, target.table().name());
    return new RowStatements(session, target)
        .insert(
            insert.partitionSpec(),
            Scala.list(insert.userSpecifiedCols()),
            insert.byName(),
            insert.query(),
            insert.overwrite(),
            insert.ifPartitionNotExists());
  }

  private ChangeCommand command(V2WriteCommand node, Target target) {
    WriteOptions.refuseUnknown(DataFrameWrite.optionsOf(node));
    DataFrameWrite write =
        new DataFrameWrite(
            session, target, DataFrameWrite.optionsOf(node), node.query(), node.isByName());
    if (node instanceof OverwriteByExpression) {
      return write.overwrite(((OverwriteByExpression) node).deleteExpr());
    }
    return node instanceof OverwritePartitionsDynamic
        ? write.overwritePartitions()
        : write.append();
  }
}
