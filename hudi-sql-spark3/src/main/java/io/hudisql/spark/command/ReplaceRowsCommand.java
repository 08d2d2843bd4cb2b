package io.hudisql.spark.command;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.LeafCommandNode;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.schema.StorableTypes;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.Target;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Replaces a table's rows and columns with a query's, in one commit. Its history stays. */
public final class ReplaceRowsCommand extends LeafCommandNode {
  private final TableRequest request;
  private final CatalogTable entry;

  public ReplaceRowsCommand(TableRequest request, CatalogTable entry) {
    super(request.displayName(), new StructType());
    this.request = request;
    this.entry = entry;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    TableHandle handle = HudiTables.handle(session, entry);
    replace(session, request, handle);
    CatalogEntries.update(session, entry, handle.latest());
    TableCaches.refresh(session, HudiTables.relation(session, entry));
    return Collections.emptyList();
  }

  static void replace(SparkSession session, TableRequest request, TableHandle handle)
      throws IOException {
    Snapshot before = handle.latest();
    StructType declared = new TableSchema(before.definition(), Collections.emptyList()).columns();
    // With the same columns in any order, the table keeps what it declares about them.
    boolean sameColumns =
        declared.length() == request.columns().length()
            && Arrays.stream(request.columns().fields())
                .allMatch(
                    field ->
                        FieldPath.find(declared, field.name())
                            .filter(column -> column.type().sameType(field.dataType()))
                            .isPresent());
    Map<String, String> changed =
        sameColumns
            ? Collections.emptyMap()
            : Collections.singletonMap(StoredSettings.COLUMNS, request.columns().json());
    TableDefinition after =
        sameColumns
            ? before.definition()
            : before
                .definition()
                .withSchema(
                    StorableTypes.avro(request.columns(), request.name().table()).toString(),
                    before.definition().settings().with(changed));
    Target target =
        new Target(HudiTables.relation(new HudiTable(session, before.redefined(after), null)));
    LogicalPlan rows =
        new InsertedRows(session, target)
            .align(request.query().get(), Collections.emptyList(), true, Collections.emptyMap());
    Transactions transactions = StatementRun.transactions(session, handle);
    transactions
        .lock()
        .holding(
            () -> {
              new StatementRun(
                      session,
                      Inserts.overwrite("REPLACE TABLE AS SELECT", target, rows, Exprs.TRUE),
                      new StatementMetrics())
                  .preparedBy(
                      transaction -> {
                        transaction.redefine(after);
                        return true;
                      })
                  .commit(transactions);
              Map<String, String> settings = new HashMap<>(request.settings());
              settings.putAll(changed);
              SettingsUpdate.declare(handle.latest(), settings, () -> transactions);
              return after;
            });
  }
}
