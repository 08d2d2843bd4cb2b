package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.catalog.TableNames;
import io.hudisql.spark2.command.Spark2Action;
import io.hudisql.spark2.command.Spark2ChangeCommand;
import io.hudisql.spark2.compat.Spark2Parsing;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.CreateTableLikeCommand;
import org.apache.spark.sql.execution.command.DescribeTableCommand;
import org.apache.spark.sql.execution.command.DropTableCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.command.ShowColumnsCommand;
import org.apache.spark.sql.execution.command.TruncateTableCommand;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Spark's own commands on a Hudi table. They take it for a folder of files, so TRUNCATE would
 * delete it; all but the harmless ones are taken over or refused.
 */
final class Spark2TableAnalysis implements NodeRule {
  /**
   * Those that touch only the catalog's entry, Spark's caches, or a managed table's whole folder.
   */
  private static final String HARMLESS =
      "(DropTable|AlterTableRename|RefreshTable|CacheTable|UncacheTable|DescribeColumn|ShowTableProperties|CreateView|AlterViewAs|CreateDataSourceTable(AsSelect)?)(Command)?|CreateTempViewUsing";

  private final SparkSession session;

  Spark2TableAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    boolean purges = node instanceof DropTableCommand && ((DropTableCommand) node).purge();
    if (!(node instanceof RunnableCommand) || (node.nodeName().matches(HARMLESS) && !purges)) {
      return Optional.empty();
    }
    return subjectOf(node).flatMap(name -> onTable(node, name));
  }

  private static Optional<TableIdentifier> subjectOf(LogicalPlan command) {
    if (command instanceof CreateTableLikeCommand) {
      return Optional.of(((CreateTableLikeCommand) command).sourceTable());
    }
    if (command instanceof ShowColumnsCommand
        && ((ShowColumnsCommand) command).databaseName().isDefined()) {
      ShowColumnsCommand show = (ShowColumnsCommand) command;
      return Optional.of(new TableIdentifier(show.tableName().table(), show.databaseName()));
    }
    return Spark2Parsing.subjectsOf(command).stream().findFirst();
  }

  private Optional<LogicalPlan> onTable(LogicalPlan command, TableIdentifier name) {
    if (command instanceof DescribeTableCommand || command instanceof ShowColumnsCommand) {
      return TableNames.entry(session, name)
          .map(entry -> describe((RunnableCommand) command, entry));
    }
    return TableNames.entryBehindViews(session, name)
        .map(
            entry -> {
              if (command instanceof TruncateTableCommand) {
                return truncate((TruncateTableCommand) command, Targets.targetOf(session, entry));
              }
              // AlterTableAddColumnsCommand becomes ALTER TABLE ADD COLUMNS.
              String words =
                  command
                      .nodeName()
                      .replace("Command", "")
                      .replaceAll("(?<=.)(?=[A-Z])", " ")
                      .toUpperCase(Locale.ROOT);
              throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
                  words
                      + (command instanceof DropTableCommand ? " PURGE" : "")
                      + " on the Hudi table "
                      + HudiEntries.displayName(entry.identifier()),
                  "Nothing was changed");
            });
  }

  private LogicalPlan truncate(TruncateTableCommand truncate, Target target) {
    Map<String, Optional<String>> spec = new LinkedHashMap<>();
    Scala.optional(truncate.partitionSpec())
        .ifPresent(
            clause ->
                Scala.map(clause).forEach((column, value) -> spec.put(column, Optional.of(value))));
    Targets.refuseNullText(spec.values().stream().map(Optional::get), "TRUNCATE", "Use DELETE");
    Expression rows =
        Inserts.inPartitions(new InsertedRows(session, target).staticPartitions(spec));
    return new Spark2ChangeCommand(new RowStatement("TRUNCATE", target).withRemoved(rows))
        .withoutResult();
  }

  /** The entry has the partition columns last, and may be older than the table. */
  private LogicalPlan describe(RunnableCommand command, CatalogTable entry) {
    StructType result = ((LogicalPlan) command).schema();
    return new Spark2Action(
        HudiEntries.displayName(entry.identifier()),
        result,
        spark -> {
          List<Row> rows = new ArrayList<>();
          for (StructField column : HudiRelations.load(spark, entry).schema().fields()) {
            rows.add(
                result.length() == 1
                    ? RowFactory.create(column.name())
                    : RowFactory.create(
                        column.name(),
                        column.dataType().catalogString(),
                        Scala.optional(column.getComment()).orElse(null)));
          }
          Scala.stream(command.run(spark)).skip(entry.schema().length()).forEach(rows::add);
          return rows;
        });
  }
}
