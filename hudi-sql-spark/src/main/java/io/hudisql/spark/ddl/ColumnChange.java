package io.hudisql.spark.ddl;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.NamedIndexes;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.schema.Lineage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.DeclaredColumns;
import io.hudisql.spark.upkeep.PlannedClustering;
import io.hudisql.spark.write.SliceRewriter;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A change of a table's columns, checked and ready to commit. It rewrites no file by itself. */
public final class ColumnChange {
  private final HudiTable table;
  private final TableDefinition before;
  private final StructType columns;
  private final ColumnDifferences differences;
  private final TableDefinition after;

  ColumnChange(HudiTable table, StructType columns, Lineage lineage) {
    this.table = table;
    this.columns = columns;
    before = TableDefinition.from(table.tableSchema().definition());
    differences =
        new ColumnDifferences(table.name(), table.tableSchema().columns(), columns, lineage);
    checkRoles();
    ComputedColumns.checkStillHold(
        table.name(),
        table.tableSchema().columns(),
        columns,
        name -> lineage.earlierName(name, name).orElse(name));
    String schema =
        EvolvedAvro.of(
            before,
            PartitionTransform.addedTo(columns, table.tableSchema().hiddenPartitions()),
            lineage,
            differences.retyped());
    ColumnHistory history =
        outdatesFiles() ? before.history().started(before.schema()) : before.history();
    after =
        before.withSchema(
            schema,
            history.changedTo(HoodieSchema.parse(schema), lineage),
            ClusteringChange.following(table, columns, lineage)
                .with(Collections.singletonMap(StoredSettings.COLUMNS, columns.json())));
    if (!after.history().isEmpty() && TableFeatures.hasVariants(after)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "have both a VARIANT and a column that was renamed, dropped or given another type",
          table.name(),
          "Hudi could no longer read it. Rebuild it with CREATE OR REPLACE TABLE ... AS SELECT");
    }
    CheckConstraints.checkStillHold(after, columns);
  }

  /** For ADD, ALTER, RENAME and DROP COLUMN. */
  public static ColumnChange of(HudiTable table, List<TableChange> changes) {
    Map<String, String> renamed = new HashMap<>();
    for (TableChange change : changes) {
      if (change instanceof TableChange.RenameColumn) {
        List<String> parts =
            new ArrayList<>(Arrays.asList(((TableChange.RenameColumn) change).fieldNames()));
        String earlier = parts.set(parts.size() - 1, ((TableChange.RenameColumn) change).newName());
        renamed.put(
            ColumnDifferences.pathOf(table.tableSchema().columns(), parts), AvroNames.of(earlier));
      }
    }
    return new ColumnChange(
        table,
        DeclaredColumns.changed(table.tableSchema().columns(), changes),
        (path, name) -> Optional.of(renamed.getOrDefault(path, name)));
  }

  /** For REPLACE COLUMNS: a column keeps its values if the new list has its name. */
  public static ColumnChange replacing(HudiTable table, List<TableChange> additions) {

    return new ColumnChange(
        table, DeclaredColumns.changed(new StructType(), additions), Lineage.BY_NAME);
  }

  /** The table as it will be. A statement on it commits the change with its rows. */
  HudiTable changedTable(SparkSession session) {
    return new HudiTable(session, table.snapshot().redefined(after), table.entry().orElse(null));
  }

  private boolean outdatesFiles() {
    return !differences.gone().isEmpty() || !differences.retyped().isEmpty();
  }

  private void checkRoles() {
    Map<String, String> roles = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (HoodieIndexDefinition index : NamedIndexes.of(table.snapshot()).values()) {
      String role = "the index " + index.getIndexName() + " needs it. Drop that first";
      index.getSourceFields().forEach(field -> roles.put(field, role));
    }
    new Partitioning(table.tableSchema())
        .inputs()
        .forEach(field -> roles.put(field.storedName(), "the table is partitioned by it"));
    Set<String> fixedTypes = new HashSet<>(roles.keySet());
    before.orderingFields().forEach(field -> roles.putIfAbsent(field, "it is an ordering field"));
    before.keyFields().forEach(field -> roles.putIfAbsent(field, "it is part of the primary key"));
    roles.forEach(
        (field, role) -> {
          if (differences.gone().stream()
              .anyMatch(
                  path -> (field + ".").regionMatches(true, 0, path + ".", 0, path.length() + 1))) {
            throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "drop or rename column " + shown(field), table.name(), role);
          }
          // A wider integer is spelled and ordered as before.
          if (differences.retyped().stream().anyMatch(field::equalsIgnoreCase)
              && (fixedTypes.contains(field)
                  || !(FieldPath.find(columns, field).get().type() instanceof LongType))) {
            throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "change the type of column " + shown(field), table.name(), role);
          }
        });
  }

  /** A path of {@link ColumnDifferences} as the user knows it. */
  private String shown(String path) {
    return FieldPath.find(columns, path)
        .map(FieldPath::name)
        .orElseGet(() -> table.tableSchema().declaredNames(Collections.singletonList(path)).get(0));
  }

  public void commit(SparkSession session, String statement) throws IOException {
    if (columns.equals(table.tableSchema().columns())) {
      return;
    }
    Redefinition redefinition = new Redefinition(session, table, statement);
    differences.required().forEach(path -> require(redefinition, path));
    List<String> filled =
        Arrays.stream(columns.fields())
            .filter(
                column ->
                    differences.added().contains(AvroNames.of(column.name()))
                        && column.getCurrentDefaultValue().isDefined()
                        && column.nullable())
            .map(StructField::name)
            .collect(Collectors.toList());
    redefinition.holdingLock(
        outdatesFiles() || !filled.isEmpty(),
        () -> {
          if (outdatesFiles()) {
            prepareFiles(session, redefinition.transactions());
          }
          if (filled.isEmpty()) {
            redefinition.commit(after);
          } else {
            redefinition.commit(fill(session, statement, filled));
          }
        });
  }

  private void require(Redefinition redefinition, String path) {
    if (differences.added().contains(path)) {
      redefinition.refusing(
          row -> Exprs.TRUE,
          () ->
              ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                  "add " + shown(path) + " as NOT NULL",
                  table.name(),
                  "the table has rows. Add the column without it, then use ALTER COLUMN ... SET NOT NULL"));
      return;
    }
    StructType stored = table.tableSchema().columns();
    FieldPath field =
        FieldPath.find(stored, path)
            .orElseThrow(
                () ->
                    ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                        "make " + shown(path) + " NOT NULL",
                        table.name(),
                        "it is inside an array or map"));
    Optional<FieldPath> parent =
        field.isNested()
            ? FieldPath.find(stored, path.substring(0, path.lastIndexOf('.')))
            : Optional.empty();
    redefinition.refusing(
        row ->
            Exprs.and(
                parent
                    .<Expression>map(struct -> Exprs.isNotNull(struct.of(row)))
                    .orElse(Exprs.TRUE),
                Exprs.isNull(field.of(row))),
        () ->
            ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                "make " + shown(path) + " NOT NULL", table.name(), "a row has NULL there"));
  }

  /** Hudi's readers know nothing of defaults, so the rows that are there get theirs written. */
  private RowStatement fill(SparkSession session, String statement, List<String> names) {
    Target target = new Target(HudiTables.relation(changedTable(session)));
    List<Assigned> defaults =
        target.columns().stream()
            .filter(column -> names.contains(column.name()))
            .map(column -> new Assigned(column, StoreAssignment.LINE.defaultOf(column)))
            .collect(Collectors.toList());
    return new RowStatement(statement, target)
        .withClauses(
            Collections.singletonList(
                new Clause(
                    Clause.When.NOT_MATCHED_BY_SOURCE,
                    Exprs.TRUE,
                    Clause.Action.UPDATE,
                    new Assignments(target).forUpdate(defaults))));
  }

  private void prepareFiles(SparkSession session, Transactions transactions) throws IOException {
    HoodieTableMetaClient files = transactions.handle().open();
    Compaction compaction = SliceRewriter.compaction(session, transactions);
    // A planned service names its files after an instant at which the old columns held.
    for (String planned : Compaction.pending(files)) {
      compaction.execute(planned);
    }
    for (String planned : new TreeSet<>(new PendingServices(files).clusterings().values())) {
      new PlannedClustering(session, new Target(HudiTables.relation(table)), Collections.emptyMap())
          .execute(planned);
    }
    // Hudi's readers can neither map a partial log record to other columns nor merge across types.
    if (before.mergeOnRead() && (before.history().isEmpty() || !differences.retyped().isEmpty())) {
      compaction.compact(partition -> true, slice -> true);
      if (!differences.retyped().isEmpty()
          && transactions.handle().latest().slices(partition -> true).stream()
              .anyMatch(slice -> !slice.logs().isEmpty())) {
        throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
            before.name(), "log files with the old type could not be compacted");
      }
    }
    if (!differences.gone().isEmpty()
        && !before.config().getBooleanOrDefault(FixedProperties.SCHEMA_ON_READ, false)) {
      new MetaFolder(files)
          .setProperties(Collections.singletonMap(FixedProperties.SCHEMA_ON_READ, "true"));
    }
  }
}
