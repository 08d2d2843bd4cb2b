package io.hudisql.spark.ddl;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Replaces a table's rows and columns with a query's, in one commit. Its history stays. */
public final class ReplaceRowsCommand extends LeafCommandNode {
  public static final String WITH_ROWS = "REPLACE TABLE AS SELECT";
  static final String WITHOUT_ROWS = "REPLACE TABLE";

  private final TableRequest request;
  private final HudiTable old;

  /** For {@code saveAsTable} with {@code overwriteSchema}. */
  public ReplaceRowsCommand(TableRequest request, HudiTable old) {
    super(request.displayName(), new StructType());
    this.request = request;
    this.old = old;
  }

  /**
   * What a table's history, its other writers and its other readers count on outlives a REPLACE
   * that is silent on it.
   */
  public static boolean outlivesTable(String key) {
    return key.equals(Setting.ICEBERG.key())
        || key.matches(
            "hoodie\\.(clean|cleaner|keep|write\\.lock|write\\.concurrency|parquet\\.compression)\\..*");
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    CatalogTable entry = old.entry().get();
    TableDefinition table = TableDefinition.from(old.tableSchema().definition());
    boolean keepsLayout =
        hasPartitionColumns() && !request.differenceFrom(table, false).isPresent();
    if (!keepsLayout) {
      Replacement.requireManaged(old, "change the key, partitioning or type");
      if (!new Replacement(session, old, completed(session), ReplacedEntries.lasting(entry))
          .run()) {
        throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(old.name(), "it was replaced meanwhile");
      }
      return Collections.emptyList();
    }
    replace(session, request, old.handle(session), true, null);
    if (!areSame(request.columns(), old.tableSchema().columns())) {
      TableCaches.forget(session, old);
    }
    CatalogSync.afterChange(
        session,
        old,
        current -> PropertyChange.without(current, Retention.supersededBy(request.settings())));
    TableCaches.refresh(session, HudiTables.relation(session, entry));
    return Collections.emptyList();
  }

  private boolean hasPartitionColumns() {
    return new Partitioning(old.tableSchema())
        .inputs().stream()
            .allMatch(field -> FieldPath.find(request.columns(), field.parts()).isPresent());
  }

  /** The request, with what the table has where it is silent. */
  private TableRequest completed(SparkSession session) {
    Map<String, String> properties = ShownProperties.definition(old);
    properties
        .keySet()
        .removeIf(
            name ->
                outlivesTable(name)
                    || name.equals(TableProperties.PARTITION_FIELDS)
                    || name.equals(FixedProperties.KEY_GENERATOR)
                    || request.settings().containsKey(ShownProperties.canonical(name)));
    if (!request.clusterColumns().isEmpty()) {
      properties.put(ClusterColumns.PROPERTY, ClusterColumns.json(request.clusterColumns()));
    }
    CatalogTable asked = request.description();
    List<String> partitions = request.partitionColumns();
    return new TableRequest(
        session,
        CatalogTables.with(
            asked,
            asked.tableType(),
            asked.storage(),
            asked.schema(),
            partitions.isEmpty() && hasPartitionColumns()
                ? old.tableSchema().definition().partitionedBy()
                : partitions,
            properties),
        request.query().get());
  }

  /**
   * @param keepsDefinition whether the table keeps its settings and constraints, and with the same
   *     columns in any order what it declares about them
   * @param contents makes the commit, in place of the request's query
   */
  static void replace(
      SparkSession session,
      TableRequest request,
      TableHandle handle,
      boolean keepsDefinition,
      Replacement.@Nullable FirstCommit contents)
      throws IOException {
    if (!keepsDefinition) {
      BatchNumbers.refuse(session, request.displayName());
    }
    Transactions transactions = StatementRun.transactions(session, handle);
    transactions
        .lock()
        .holding(
            () -> {
              Snapshot before = handle.latest();
              TableDefinition after = redefine(before.definition(), request, keepsDefinition);
              if (after.showsIceberg() && !before.definition().showsIceberg()) {
                new IcebergSync(session, handle, Optional.empty()).checkPossible(after);
              }
              Target target =
                  new Target(
                      HudiTables.relation(new HudiTable(session, before.redefined(after), null)));
              if (contents == null) {
                commitQuery(session, request, target, transactions, keepsDefinition);
              } else {
                contents.make(target);
              }
              SettingsUpdate.apply(
                  transactions,
                  stored -> {
                    stored
                        .keySet()
                        .removeIf(
                            key ->
                                !keepsDefinition
                                    && !outlivesTable(key)
                                    && !key.matches("hudi-sql\\..*|hoodie\\.metadata\\..*")
                                    && !Settings.placesRows(key));
                    stored.keySet().removeAll(Retention.supersededBy(request.settings()));
                    request
                        .settings()
                        .forEach(
                            (key, value) -> {
                              if (!FixedProperties.valueOf(after, key).isPresent()) {
                                stored.put(key, value);
                              }
                            });
                  });
              return after;
            });
  }

  private static void commitQuery(
      SparkSession session,
      TableRequest request,
      Target target,
      Transactions transactions,
      boolean keepsDefinition)
      throws IOException {
    RowStatement statement =
        request
            .query()
            .map(
                query ->
                    new InsertedRows(session, target)
                        .align(query, Collections.emptyList(), true, Collections.emptyMap()))
            .map(rows -> Inserts.overwrite(WITH_ROWS, target, rows, Exprs.TRUE))
            .orElseGet(() -> new RowStatement(WITHOUT_ROWS, target).withRemoved(Exprs.TRUE));
    StatementRun run =
        new StatementRun(session, statement, new StatementMetrics())
            .preparedBy(
                transaction -> {
                  // A table that is defined anew has taken nothing from any source.
                  if (!keepsDefinition) {
                    transaction.positions().replaceAll(Collections.emptyMap());
                  }
                  return false;
                });
    BatchNumbers.once(session, run, numbered -> numbered.commit(transactions.refreshed()));
  }

  /** The table with the request's columns, for a statement that replaces all its rows. */
  public static HudiTable withColumnsOf(
      SparkSession session, HudiTable table, TableRequest request) {
    return bringsColumnsOf(request.columns(), table.tableSchema())
        ? table
        : new HudiTable(
            session,
            table.snapshot().redefined(redefine(table.snapshot().definition(), request, true)),
            table.entry().orElse(null));
  }

  /** Whether rows have the table's columns and no others. They may lack those that it computes. */
  public static boolean bringsColumnsOf(StructType rows, TableSchema table) {
    StructField[] needed =
        Arrays.stream(table.columns().fields())
            .filter(
                column ->
                    !ComputedColumns.isComputed(column)
                        || FieldPath.indexOf(rows, column.name()) >= 0)
            .toArray(StructField[]::new);
    return areSame(rows, new StructType(needed));
  }

  private static TableDefinition redefine(
      TableDefinition table, TableRequest request, boolean keepsDefinition) {
    Settings settings =
        table
            .settings()
            .without(Retention.supersededBy(request.settings()))
            .with(request.settings())
            .with(request.clustering());
    settings.validate();
    if (keepsDefinition
        && areSame(request.columns(), new TableSchema(table, Collections.emptyList()).columns())) {
      return table.withSchema(table.schemaJson(), settings);
    }
    Map<String, String> declarations =
        keepsDefinition ? Declarations.among(settings.asMap()) : new HashMap<>();
    declarations.putAll(request.declarations());
    return table.withSchema(
        StorableTypes.avro(
            StorableTypes.partitionsLast(
                PartitionTransform.addedTo(
                    request.columns(), PartitionTransform.of(table, request.columns())),
                table.partitionFields()),
            table.config().getTableName()),
        settings.declaring(declarations));
  }

  private static boolean areSame(StructType given, StructType declared) {
    return declared.length() == given.length()
        && Arrays.stream(given.fields())
            .allMatch(
                field ->
                    FieldPath.find(declared, Collections.singletonList(field.name()))
                        .filter(column -> column.type().sameType(field.dataType()))
                        .isPresent());
  }
}
