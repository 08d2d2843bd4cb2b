package io.hudisql.spark.command;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.ClaimedFolder;
import io.hudisql.core.table.NewTable;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.LeafCommandNode;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.SparkErrors;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.TableSchema;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.InsertedRows;
import io.hudisql.spark.statement.Inserts;
import io.hudisql.spark.statement.Target;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.types.StructType;

/** CREATE TABLE and CTAS. The catalog learns of the table last, when it is whole. */
public final class CreateTableCommand extends LeafCommandNode implements Explainable {
  private final TableRequest request;
  private final boolean ifNotExists;

  public CreateTableCommand(TableRequest request, boolean ifNotExists) {
    super(request.displayName(), new StructType());
    this.request = request;
    this.ifNotExists = ifNotExists;
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return request.query().map(Collections::singletonList).orElse(Collections.emptyList());
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    SessionCatalog catalog = session.sessionState().catalog();
    if (isDoneAlready(catalog)) {
      return Collections.emptyList();
    }
    request.query().ifPresent(query -> Plans.prepare(session, query).assertAnalyzed());
    catalog.getDatabaseMetadata(request.name().database().get());
    TableHandle handle =
        Sessions.handle(session, request.displayName(), request.location(), Collections.emptyMap());
    Optional<ClaimedFolder> claimed = ClaimedFolder.claim(handle);
    if (claimed.isPresent()) {
      create(session, handle, claimed.get());
    } else if (isDoneAlready(catalog)) {
      return Collections.emptyList();
    } else if (request.query().isPresent()) {
      rebuild(session, handle);
    } else {
      register(session, handle);
    }
    return Collections.emptyList();
  }

  private boolean isDoneAlready(SessionCatalog catalog) {
    boolean exists = catalog.tableExists(request.name());
    if (exists && !ifNotExists) {
      throw SparkErrors.unchecked(QueryCompilationErrors.tableAlreadyExistsError(request.name()));
    }
    return exists;
  }

  private void create(SparkSession session, TableHandle handle, ClaimedFolder claimed)
      throws IOException {
    try (ClaimedFolder folder = claimed) {
      NewTable table = request.newTable();
      table.create(
          handle.conf(),
          handle.location(),
          request.name().database().get(),
          request.name().table());
      Transactions first = StatementRun.transactions(session, handle);
      new MetadataTable(handle.latest(), first.engine()).initialize();
      if (request.query().isPresent()) {
        Target target =
            new Target(HudiTables.relation(new HudiTable(session, handle.latest(), null)));
        LogicalPlan rows =
            new InsertedRows(session, target)
                .align(
                    request.query().get(), Collections.emptyList(), false, Collections.emptyMap());
        new StatementRun(
                session,
                Inserts.append("CREATE TABLE AS SELECT", target, rows),
                new StatementMetrics())
            .commit();
      }
      CatalogEntries.create(session, request.description(), handle.latest());
      folder.keep();
    }
  }

  /** dbt drops a table and builds it again at its location, where the old rows still are. */
  private void rebuild(SparkSession session, TableHandle handle) throws IOException {
    TableDefinition table = handle.latest().definition();
    String owner = table.config().getDatabaseName() + "." + table.config().getTableName();
    if (!owner.equalsIgnoreCase(request.displayName())) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          request.displayName(), handle.location(), "it holds the Hudi table " + owner);
    }
    request.checkAgreesWith(table, true);
    ReplaceRowsCommand.replace(session, request, handle);
    CatalogEntries.create(session, request.description(), handle.latest());
  }

  private void register(SparkSession session, TableHandle handle) throws IOException {
    if (request.description().tableType().equals(CatalogTableType.MANAGED())) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          request.displayName(),
          handle.location(),
          "it holds a Hudi table. To register that one, give its LOCATION");
    }
    Snapshot snapshot = handle.latest();
    request.checkAgreesWith(snapshot.definition(), false);
    request.checkColumns(new TableSchema(snapshot.definition(), Collections.emptyList()));
    Settings.of(request.settings(), Collections.emptyMap()).validate();
    SettingsUpdate.declare(
        snapshot,
        request.settings(),
        () ->
            StatementRun.transactions(
                session, handle.inSession(handle.conf(), request.settings())));
    CatalogEntries.create(session, request.description(), handle.latest());
  }
}
