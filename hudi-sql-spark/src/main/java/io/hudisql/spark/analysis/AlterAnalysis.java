package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.ddl.CheckConstraints;
import io.hudisql.spark.ddl.ColumnChange;
import io.hudisql.spark.ddl.PropertyChange;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.AddConstraint;
import io.hudisql.spark.syntax.DropConstraint;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.CommentOnTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceColumns;
import org.apache.spark.sql.catalyst.plans.logical.SetTableLocation;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.UnsetTableProperties;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;

/** The forms of ALTER TABLE that change columns, constraints and properties. */
final class AlterAnalysis implements StatementRule {
  private final SparkSession session;

  AlterAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof AddConstraint && node.childrenResolved()) {
      AddConstraint add = (AddConstraint) node;
      HudiTable table = constrained(add.child());
      return Optional.of(
          TableAction.doing(
              "ADD CONSTRAINT",
              table.name(),
              spark -> CheckConstraints.add(spark, table, add.name(), add.condition())));
    }
    if (node instanceof DropConstraint && node.childrenResolved()) {
      DropConstraint drop = (DropConstraint) node;
      HudiTable table = constrained(drop.child());
      return Optional.of(
          TableAction.doing(
              "DROP CONSTRAINT",
              table.name(),
              spark -> CheckConstraints.drop(spark, table, drop.name(), drop.ifExists())));
    }
    return node instanceof AlterTableCommand
            && !(node instanceof SetTableLocation)
            && node.resolved()
        ? TableAnalysis.subjectOf(node).map(table -> alter(node, table))
        : Optional.empty();
  }

  private static HudiTable constrained(LogicalPlan relation) {
    return StatementRule.targetOf(relation)
        .map(target -> HudiTable.from(target.table()))
        .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with("A CHECK constraint"));
  }

  private LogicalPlan alter(LogicalPlan node, HudiTable table) {
    if (node instanceof SetTableProperties) {
      return properties(
          table, Scala.map(((SetTableProperties) node).properties()), Collections.emptyList());
    }
    if (node instanceof CommentOnTable) {
      return properties(
          table,
          Collections.singletonMap(TableCatalog.PROP_COMMENT, ((CommentOnTable) node).comment()),
          Collections.emptyList());
    }
    if (node instanceof UnsetTableProperties) {
      return unset((UnsetTableProperties) node, table);
    }
    // Spark refuses SET NOT NULL because it cannot look at the rows.
    if (!SparkAdapter.LINE.changesNullability(node)) {
      session.sessionState().analyzer().checkAnalysis(node);
    }
    List<TableChange> changes = DdlPlans.changes((AlterTableCommand) node);
    if (!changes.stream().allMatch(TableChange.UpdateColumnComment.class::isInstance)) {
      MaterializedViews.refuse(table.tableSchema().definition(), "ALTER TABLE");
    }
    ColumnChange change =
        node instanceof ReplaceColumns
            ? ColumnChange.replacing(table, changes)
            : ColumnChange.of(table, changes);
    // AddColumns becomes ADD COLUMNS, as history shows it.
    String statement =
        node.nodeName()
            .replace("AlterColumns", "AlterColumn")
            .replaceAll("(?<=.)(?=[A-Z])", " ")
            .toUpperCase(Locale.ROOT);
    return TableAction.doing(statement, table.name(), spark -> change.commit(spark, statement));
  }

  private LogicalPlan unset(UnsetTableProperties unset, HudiTable table) {
    List<String> names = Scala.list(unset.propertyKeys());
    for (String name : names) {
      if (!unset.ifExists()
          && !name.equals(TableCatalog.PROP_COMMENT)
          && !ShownProperties.find(session, table, name).isPresent()) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "unset the property " + name,
            table.name(),
            "it does not exist. Write IF EXISTS to allow that");
      }
    }
    return properties(table, Collections.emptyMap(), names);
  }

  private static LogicalPlan properties(
      HudiTable table, Map<String, String> set, List<String> unset) {
    return TableAction.doing(
        "ALTER TBLPROPERTIES", table.name(), new PropertyChange(table, set, unset)::apply);
  }
}
