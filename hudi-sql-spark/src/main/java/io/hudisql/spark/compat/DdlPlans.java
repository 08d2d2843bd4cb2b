package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.FieldPosition;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.AddColumns;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.CreateTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.QualifiedColType;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceColumns;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTableAsSelect;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import org.apache.spark.sql.execution.command.DropTableCommand;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.execution.datasources.v2.V2SessionCatalog;

/** Builds and takes apart Spark's statements on a table's definition. */
public final class DdlPlans {
  private DdlPlans() {}

  /**
   * A REPLACE as the CREATE of the same table; any other plan as it is.
   *
   * @param provider stated in the CREATE, which without one might make a Hive table
   * @param marks the properties to add, given whether the statement has OR REPLACE
   */
  public static LogicalPlan replaceAsCreate(
      LogicalPlan plan, String provider, Function<Boolean, Map<String, String>> marks) {
    if (plan instanceof ReplaceTable) {
      ReplaceTable replace = (ReplaceTable) plan;
      return SparkAdapter.LINE.asCreate(
          replace, marked(replace.tableSpec(), provider, marks.apply(replace.orCreate())));
    }
    if (plan instanceof ReplaceTableAsSelect) {
      ReplaceTableAsSelect replace = (ReplaceTableAsSelect) plan;
      return new CreateTableAsSelect(
          replace.name(),
          replace.partitioning(),
          replace.query(),
          marked(replace.tableSpec(), provider, marks.apply(replace.orCreate())),
          replace.writeOptions(),
          false,
          false);
    }
    return plan;
  }

  private static TableSpecBase marked(
      TableSpecBase spec, String provider, Map<String, String> marks) {
    Map<String, String> properties = Scala.map(spec.properties());
    properties.putAll(marks);
    return SparkCall.COPY_SPEC.on(spec, Scala.immutable(properties), Scala.option(provider));
  }

  /** Spark 4 expects its optimizer to have made each a literal. Only their text is used. */
  private static Expression withDefaultsAsText(Expression clause) {
    return Exprs.rewrite(
        clause,
        part ->
            part.nodeName().equals("DefaultValueExpression")
                ? part.mapChildren(Scala.function(value -> Exprs.literal(null, value.dataType())))
                : part);
  }

  /** An ALTER's changes. Of a list of columns they are the additions, each default apart. */
  public static List<TableChange> changes(AlterTableCommand alter) {
    if (!(alter instanceof AddColumns || alter instanceof ReplaceColumns)) {
      return Scala.list(
          ((AlterTableCommand)
                  ((LogicalPlan) alter)
                      .mapExpressions(Scala.function(DdlPlans::withDefaultsAsText)))
              .changes());
    }
    List<TableChange> changes = new ArrayList<>();
    for (QualifiedColType column :
        Scala.list(
            alter instanceof AddColumns
                ? ((AddColumns) alter).columnsToAdd()
                : ((ReplaceColumns) alter).columnsToAdd())) {
      String[] name = Scala.list(column.name()).toArray(new String[0]);
      changes.add(
          TableChange.addColumn(
              name,
              column.dataType(),
              column.nullable(),
              Scala.optional(column.comment()).orElse(null),
              Scala.optional(column.position()).map(FieldPosition::position).orElse(null),
              null));
      Scala.field(column, "default")
          // From Spark 4.1 on, it is an expression that remembers its text.
          .map(value -> (String) Scala.field(value, "originalSQL").orElse(value))
          .ifPresent(sql -> changes.add(TableChange.updateColumnDefaultValue(name, sql)));
    }
    return changes;
  }

  public static CreateTable create(CatalogTable table, boolean ifNotExists) {
    return new CreateTable(
        table, ifNotExists ? SaveMode.Ignore : SaveMode.ErrorIfExists, Scala.none());
  }

  /** DROP TABLE IF EXISTS. */
  public static RunnableCommand drop(TableIdentifier name, boolean purge) {
    return new DropTableCommand(name, true, false, purge);
  }

  public static RunnableCommand rename(TableIdentifier from, TableIdentifier to) {
    return new AlterTableRenameCommand(from, to, false);
  }

  public static LogicalPlan explaining(ExplainCommand explain, LogicalPlan plan) {
    return new ExplainCommand(plan, explain.mode());
  }

  public static V2SessionCatalog sessionCatalog(SessionCatalog catalog) {
    return new V2SessionCatalog(catalog);
  }

  public static Table asTable(CatalogTable entry) {
    return new V1Table(entry);
  }

  public static LogicalPlan withEntry(ResolvedTable table, CatalogTable entry) {
    return withTable(table, asTable(entry));
  }

  public static LogicalPlan withTable(ResolvedTable named, Table table) {
    return ResolvedTable.create(named.catalog(), named.identifier(), table);
  }
}
