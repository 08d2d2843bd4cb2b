package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.RowExpressions;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.MissingFields;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.ddl.MergeEvolution;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;

/** A write of rows to a table that exists, as its options shape it. */
final class DataFrameWrite {
  private final Map<String, String> options;
  private final Target named;
  private final Target target;
  private final LogicalPlan rows;

  DataFrameWrite(
      SparkSession session,
      Target named,
      Map<String, String> options,
      LogicalPlan query,
      boolean byName) {
    this.options = options;
    this.named = named;
    Target configured = WriteOptions.configure(session, named, options);
    if (Setting.OVERWRITE_SCHEMA.isOnAmong(options)) {
      throw refused(
          Setting.OVERWRITE_SCHEMA,
          "only saveAsTable in overwrite mode replaces columns. "
              + Setting.MERGE_SCHEMA
              + " adds some");
    }
    boolean evolves = Setting.MERGE_SCHEMA.isOnAmong(options);
    target = evolves ? evolved(session, configured, query) : configured;
    rows =
        new InsertedRows(session, target)
            .align(
                evolves && byName ? withAllFields(query, target) : query,
                Collections.emptyList(),
                byName,
                Collections.emptyMap());
  }

  static Map<String, String> optionsOf(V2WriteCommand write) {
    if (write instanceof AppendData) {
      return Scala.map(((AppendData) write).writeOptions());
    }
    if (write instanceof OverwriteByExpression) {
      return Scala.map(((OverwriteByExpression) write).writeOptions());
    }
    return write instanceof OverwritePartitionsDynamic
        ? Scala.map(((OverwritePartitionsDynamic) write).writeOptions())
        : Collections.emptyMap();
  }

  private static Target evolved(SparkSession session, Target target, LogicalPlan query) {
    HudiTable table =
        MergeEvolution.withColumnsOf(
            session,
            HudiTable.from(target.table()),
            InsertedRows.withoutMetaColumns(query).schema());
    return table.tableSchema().columns().equals(target.schema().columns())
        ? target
        : new Target(HudiTables.relation(table));
  }

  private static LogicalPlan withAllFields(LogicalPlan query, Target target) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute given : Plans.output(query)) {
      int place = FieldPath.indexOf(target.schema().columns(), given.name());
      Expression whole =
          place < 0 ? given : MissingFields.asNull(given, target.columns().get(place).dataType());
      columns.add(Exprs.alias(whole, given.name()));
    }
    return Plans.project(columns, query);
  }

  ChangeCommand append() {
    refuseReplaceWhere("an append removes no rows. Use overwrite mode");
    return command(Inserts.append("INSERT", target, rows));
  }

  ChangeCommand overwritePartitions() {
    refuseReplaceWhere("a dynamic overwrite says which rows go too. Choose one");
    if (WriteOptions.overwriteMode(options).equals(Optional.of("STATIC"))) {
      throw refused(Setting.PARTITION_OVERWRITE_MODE, "this overwrite is dynamic");
    }
    return command(Inserts.overwritePartitions(target, rows));
  }

  /** Replaces the rows that pass a condition on the columns of the target as it was named. */
  ChangeCommand overwrite(Expression condition) {
    boolean whole = condition.equals(Exprs.TRUE);
    if (WriteOptions.asksForDynamic(options)) {
      if (whole) {
        return overwritePartitions();
      }
      throw refused(Setting.PARTITION_OVERWRITE_MODE, "the condition says which rows go");
    }
    if (!whole) {
      refuseReplaceWhere("the overwrite has a condition already");
    }
    Expression removed =
        replaceWhere()
            .map(sql -> Constraints.resolve(target.columns(), sql))
            .orElseGet(() -> Exprs.rewrite(condition, this::inTarget));
    return command(
        Inserts.replaceWhere(
            target, rows, RowExpressions.condition(removed, "REPLACE WHERE", target)));
  }

  private Expression inTarget(Expression part) {
    return part instanceof Attribute && Exprs.isAmong((Attribute) part, named.columns())
        ? target
            .columns()
            .get(FieldPath.indexOf(target.schema().columns(), ((Attribute) part).name()))
        : part;
  }

  private Optional<String> replaceWhere() {
    return Setting.REPLACE_WHERE.among(options);
  }

  private void refuseReplaceWhere(String reason) {
    if (replaceWhere().isPresent()) {
      throw refused(Setting.REPLACE_WHERE, reason);
    }
  }

  private HudiSqlException refused(Setting option, String reason) {
    return WriteOptions.refused(named.schema().definition(), option.key(), reason);
  }

  private ChangeCommand command(RowStatement statement) {
    return new ChangeCommand(statement, BatchNumbers.inOptions(options).orElse(null));
  }
}
