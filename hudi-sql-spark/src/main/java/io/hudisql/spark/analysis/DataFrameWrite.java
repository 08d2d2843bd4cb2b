package io.hudisql.spark.analysis;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.RowExpressions;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.Clause;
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
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A write of rows to a table that exists, as its options shape it. */
public final class DataFrameWrite {
  private final SparkSession session;
  private final Map<String, String> options;
  private final Optional<HudiOperation> operation;
  private final Target named;
  private final Target target;
  private final LogicalPlan query;
  private final LogicalPlan rows;
  private boolean lastWriteWins;

  public DataFrameWrite(
      SparkSession session,
      Target named,
      Map<String, String> options,
      LogicalPlan query,
      boolean byName) {
    this(session, named, options, query, byName, UnaryOperator.identity());
  }

  /** A write that changes the table's columns first, once its options are found to be good. */
  public DataFrameWrite(
      SparkSession session,
      Target named,
      Map<String, String> options,
      LogicalPlan query,
      boolean byName,
      UnaryOperator<HudiTable> reshape) {
    MaterializedViews.refuse(named.schema().definition(), "a write");
    this.session = session;
    this.options = new CaseInsensitiveStringMap(options);
    this.named = named;
    this.query = query;
    operation = HudiOperation.among(options);
    Target configured =
        WriteOptions.configure(session, named, HudiOperation.settingsAmong(options));
    if (Setting.OVERWRITE_SCHEMA.isOnAmong(options)) {
      throw refused(
          Setting.OVERWRITE_SCHEMA,
          "only saveAsTable in overwrite mode replaces columns. "
              + Setting.MERGE_SCHEMA
              + " adds some");
    }
    Target reshaped = withColumnsOf(reshape.apply(HudiTable.from(configured.table())), configured);
    if (deletes()) {
      target = reshaped;
      rows = query;
      return;
    }
    boolean evolves = Setting.MERGE_SCHEMA.isOnAmong(options);
    target = evolves ? evolved(session, reshaped, query) : reshaped;
    rows =
        new InsertedRows(session, target)
            .align(
                evolves && byName ? withAllFields(query, target) : query,
                Collections.emptyList(),
                byName,
                Collections.emptyMap());
  }

  static Map<String, String> optionsOf(V2WriteCommand write) {
    Map<String, String> options = new HashMap<>(givenOptions(write));
    if (Scala.field(write, "withSchemaEvolution").equals(Optional.of(true))) {
      options.put(Setting.MERGE_SCHEMA.key(), "true");
    }
    return options;
  }

  private static Map<String, String> givenOptions(V2WriteCommand write) {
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

  public static Target evolved(SparkSession session, Target target, LogicalPlan query) {
    return withColumnsOf(
        MergeEvolution.withColumnsOf(
            session,
            HudiTable.from(target.table()),
            InsertedRows.withoutMetaColumns(query).schema()),
        target);
  }

  private static Target withColumnsOf(HudiTable table, Target target) {
    return table.tableSchema().columns().equals(target.schema().columns())
        ? target
        : new Target(HudiTables.relation(table));
  }

  public static LogicalPlan withAllFields(LogicalPlan query, Target target) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute given : Plans.output(query)) {
      int place = FieldPath.indexOf(target.schema().columns(), given.name());
      Expression whole =
          place < 0 ? given : MissingFields.asNull(given, target.columns().get(place).dataType());
      columns.add(Exprs.alias(whole, given.name()));
    }
    return Plans.project(columns, query);
  }

  /** Makes the ordering field decide only among the new rows. */
  public void letLastWriteWin() {
    lastWriteWins = true;
  }

  /** Adds the rows, unless the operation says otherwise. */
  public ChangeCommand append() {
    refuseReplaceWhere("an append removes no rows. Use overwrite mode");
    AddressedRows addressed = new AddressedRows(session, target, query);
    switch (operation.orElse(HudiOperation.INSERT)) {
      case DELETE:
        return command(addressed.delete());
      case DELETE_PARTITION:
        return command(addressed.deletePartitions(options.get(JobNames.PARTITIONS_TO_DELETE)));
      case INSERT_OVERWRITE:
        return overwritePartitions();
      case INSERT_OVERWRITE_TABLE:
        return overwrite(Exprs.TRUE);
      case UPSERT:
        if (addressed.haveMadeUpKeys()) {
          return command(addressed.upsert());
        }
        break;
      default:
        break;
    }
    return inserting(stayingInPlace(Inserts.append("INSERT", target, rows)));
  }

  /** For a table that has just been created. */
  public ChangeCommand firstRows() {
    return replaceWhere().isPresent()
        ? overwrite(Exprs.TRUE)
        : inserting(Inserts.append(Commits.FIRST_ROWS, target, rows));
  }

  /** Under a global index, an option may ask that an updated row stays in its partition. */
  private RowStatement stayingInPlace(RowStatement upsert) {
    TableDefinition table = TableDefinition.from(target.schema().definition());
    String index = table.settings().indexType().replaceAll("GLOBAL_|_LEVEL|_INDEX", "");
    String option =
        Setting.HUDI_PREFIX + index.toLowerCase(Locale.ROOT) + ".index.update.partition.path";
    if (!table.settings().globalIndex()
        || table.partitionFields().isEmpty()
        || upsert.clauses(Clause.Action.UPDATE).isEmpty()
        || !"false".equalsIgnoreCase(options.get(option))) {
      return upsert;
    }
    List<FieldPath> fields = target.schema().partitionFields();
    if (table.hasOwnMerger()
        || Arrays.stream(target.schema().columns().fields()).anyMatch(ComputedColumns::isGenerated)
        || new Partitioning(target.schema()).columnsInPath().size() < fields.size()) {
      throw WriteOptions.refused(
          table,
          option + " = 'false'",
          "its rows always move with their partition columns. Set it to true");
    }
    List<Expression> values = new ArrayList<>(upsert.clauses(Clause.Action.UPDATE).get(0).values());
    fields.forEach(field -> values.set(field.column(), target.columns().get(field.column())));
    List<Clause> clauses = new ArrayList<>(upsert.clauses());
    clauses.replaceAll(
        clause ->
            clause.action() == Clause.Action.UPDATE
                ? new Clause(clause.when(), clause.condition(), clause.action(), values)
                : clause);
    return upsert.withClauses(clauses);
  }

  private boolean deletes() {
    return operation.filter(HudiOperation::deletes).isPresent();
  }

  private void refuseDeletes() {
    if (deletes()) {
      throw refused(Setting.WRITE_OPERATION, "a delete needs append mode");
    }
  }

  ChangeCommand overwritePartitions() {
    refuseDeletes();
    refuseReplaceWhere("a dynamic overwrite says which rows go too. Choose one");
    if (WriteOptions.overwriteMode(options).equals(Optional.of("STATIC"))) {
      throw refused(Setting.PARTITION_OVERWRITE_MODE, "this overwrite is dynamic");
    }
    return inserting(Inserts.overwritePartitions(target, rows));
  }

  /** Replaces the rows that pass a condition on the columns of the target as it was named. */
  public ChangeCommand overwrite(Expression condition) {
    refuseDeletes();
    boolean whole = condition.equals(Exprs.TRUE);
    if (WriteOptions.asksForDynamic(options)
        || operation.equals(Optional.of(HudiOperation.INSERT_OVERWRITE))) {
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
    return inserting(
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

  private ChangeCommand inserting(RowStatement insert) {
    boolean combines =
        target.schema().definition().keyed()
            && "true".equalsIgnoreCase(options.get(JobNames.COMBINE));
    RowStatement combined = insert.with(RowStatement.Trait.KEEPS_NEWEST, combines);
    return command(lastWriteWins ? combined.without(RowStatement.Trait.PROTECTS_NEWER) : combined);
  }

  private ChangeCommand command(RowStatement statement) {
    return new ChangeCommand(statement, BatchNumbers.inOptions(options).orElse(null));
  }
}
