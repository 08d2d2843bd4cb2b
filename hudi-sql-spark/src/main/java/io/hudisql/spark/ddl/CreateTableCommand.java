package io.hudisql.spark.ddl;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.Aliases;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.IcebergEntry;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.catalog.ManagedFolders;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.commit.ClaimedFolder;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * CREATE and REPLACE TABLE, with a query or without. The catalog learns of a table last, when it is
 * whole.
 */
public final class CreateTableCommand extends LeafCommandNode implements Explainable {
  private final TableRequest request;
  private final WhenExists whenExists;
  private final boolean rebuilds;
  private final Replacement.@Nullable FirstCommit contents;

  /**
   * A command for one request.
   *
   * @param rebuilds whether the rows that a dropped table of this name left at the location go
   */
  public CreateTableCommand(TableRequest request, WhenExists whenExists, boolean rebuilds) {
    this(request, whenExists, rebuilds, null);
  }

  /**
   * The same for a request without a query.
   *
   * @param contents makes the commit that gives the table its rows, in place of any that it has
   */
  public CreateTableCommand(
      TableRequest request, WhenExists whenExists, Replacement.FirstCommit contents) {
    this(request, whenExists, true, contents);
  }

  private CreateTableCommand(
      TableRequest request,
      WhenExists whenExists,
      boolean rebuilds,
      Replacement.@Nullable FirstCommit contents) {
    super(request.displayName(), new StructType());
    this.contents = contents;
    this.request = request;
    this.whenExists = whenExists;
    this.rebuilds = rebuilds || (whenExists.replaces() && !request.columns().isEmpty());
  }

  /** The request that gives the table at a location a name. */
  public static TableRequest registration(
      SparkSession session, TableIdentifier name, URI location) {
    return new TableRequest(
        session,
        CatalogTables.describe(
            name,
            "hudi",
            CatalogTables.storage(location, Collections.emptyMap()),
            new StructType(),
            Collections.emptyList(),
            Collections.emptyMap()),
        null);
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return request.query().map(Collections::singletonList).orElse(Collections.emptyList());
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    SessionCatalog catalog = session.sessionState().catalog();
    boolean exists =
        request.isByPath()
            ? handle(session, request.location()).exists()
            : catalog.tableExists(request.name());
    if (exists && whenExists == WhenExists.SKIP) {
      return Collections.emptyList();
    }
    if (exists && whenExists == WhenExists.FAIL) {
      throw SparkErrors.unchecked(
          QueryCompilationErrors.tableAlreadyExistsError(request.description().identifier()));
    }
    if (!exists && whenExists == WhenExists.MUST_REPLACE) {
      throw SparkErrors.unchecked(
          new NoSuchTableException(request.name().database().get(), request.name().table()));
    }
    request.query().ifPresent(query -> Plans.prepare(session, query).assertAnalyzed());
    if (asksForIceberg() && !request.isByPath()) {
      IcebergEntry.checkNameIsFree(session, request.description());
    }
    if (!exists) {
      create(session);
    } else if (request.isByPath()) {
      TableHandle stored = handle(session, request.location());
      request.checkMayReplace(stored.latest().definition());
      replaceInPlace(session, stored);
      if (request.settings().containsKey(Setting.ICEBERG.key())) {
        new IcebergSync(session, stored, Optional.empty()).catchUp();
      }
    } else {
      replace(session, HudiEntries.entry(session, request.name()));
    }
    return Collections.emptyList();
  }

  private boolean asksForIceberg() {
    return Boolean.parseBoolean(request.settings().get(Setting.ICEBERG.key()));
  }

  private TableHandle handle(SparkSession session, Path location) throws IOException {
    return HudiTables.handle(session, request.displayName(), location, request.credentials());
  }

  private void create(SparkSession session) throws IOException {
    session.sessionState().catalog().getDatabaseMetadata(request.name().database().get());
    TableHandle handle = handle(session, request.location());
    Optional<ClaimedFolder> claimed = TableBuild.claim(request, Collections.emptyMap(), handle);
    if (!claimed.isPresent()) {
      if (request.isByPath() || session.sessionState().catalog().tableExists(request.name())) {
        // Another statement has created it meanwhile.
        execute(session);
        return;
      }
      if (ManagedFolders.stayPut(request.description(), request.location())
          || (isManaged(request.description())
              && Succession.successorOf(handle.latest().definition()).isPresent())) {
        // A renamed table, or its earlier versions, may live in the folder of this name.
        createIn(session, ownFolder(session));
        return;
      }
      if (rebuilds) {
        rebuild(session, handle);
      } else {
        register(session, handle);
      }
      Snapshot found = handle.latest();
      CatalogEntries.complete(
          session,
          CatalogEntries.create(session, request.description(), found.definition()),
          () -> found,
          found.definition());
      return;
    }
    createIn(session, handle, claimed.get());
  }

  private static boolean isManaged(CatalogTable table) {
    return table.tableType().equals(CatalogTableType.MANAGED());
  }

  private TableHandle ownFolder(SparkSession session) throws IOException {
    return handle(session, new Path(Succession.folderBeside(request.location().toString())));
  }

  private void createIn(SparkSession session, TableHandle unused) throws IOException {
    createIn(session, unused, TableBuild.claim(request, Collections.emptyMap(), unused).get());
  }

  private void createIn(SparkSession session, TableHandle handle, ClaimedFolder claimed)
      throws IOException {
    try (ClaimedFolder folder = claimed) {
      Target empty = TableBuild.empty(session, handle);
      Optional<LogicalPlan> query = request.query();
      if (contents != null) {
        contents.make(empty);
      } else if (query.isPresent()) {
        RowStatement rows = TableBuild.firstRows(session, Commits.FIRST_ROWS, empty, query.get());
        BatchNumbers.once(
            session, new StatementRun(session, rows, new StatementMetrics()), StatementRun::commit);
      }
      TableDefinition table = TableDefinition.from(empty.schema().definition());
      CatalogTable entry =
          request.isByPath() ? null : CatalogEntries.create(session, request.description(), table);
      folder.keep();
      if (entry != null) {
        CatalogEntries.complete(session, entry, handle::recent, table);
      } else if (table.showsIceberg()) {
        new IcebergSync(session, handle, Optional.empty()).catchUp();
      }
    }
  }

  /** dbt drops a table and builds it again at its location, where the old rows still are. */
  private void rebuild(SparkSession session, TableHandle handle) throws IOException {
    checkOwner(request, handle);
    replaceInPlace(session, handle);
  }

  /** Fails if the folder holds a table of another name, whose rows a slip in a path would hit. */
  public static void checkOwner(TableRequest request, TableHandle handle) {
    HoodieTableConfig table = handle.open().getTableConfig();
    String owner = table.getDatabaseName() + "." + table.getTableName();
    if (!owner.equalsIgnoreCase(request.displayName())) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          request.displayName(), handle.location(), "it holds the Hudi table " + owner);
    }
  }

  private void register(SparkSession session, TableHandle handle) throws IOException {
    Snapshot snapshot = handle.latest();
    // A CREATE that was killed before it reached the catalog has left a table without a commit.
    boolean isLeftOver = snapshot.metaClient().getActiveTimeline().empty();
    if ((isManaged(request.description()) && !isLeftOver) || request.query().isPresent()) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          request.displayName(),
          handle.location(),
          "it holds a Hudi table. To register that one, give its LOCATION and no query");
    }
    if (isManaged(request.description())) {
      checkOwner(request, handle);
    }
    Succession.checkCurrent(snapshot.definition());
    request.checkAgreesWith(snapshot.definition());
    request.checkColumns(new TableSchema(snapshot.definition(), Collections.emptyList()));
    Settings.of(request.settings(), Collections.emptyMap()).validate();
    if (asksForIceberg()) {
      new IcebergSync(session, handle, Optional.empty()).checkPossible(snapshot);
    }
    SettingsUpdate.declare(
        snapshot,
        request.settings(),
        () ->
            StatementRun.transactions(
                session, handle.inSession(handle.conf(), request.settings())));
  }

  private void replace(SparkSession session, CatalogTable entry) throws IOException {
    if (!HudiEntries.isHudi(entry) || Aliases.isAlias(entry)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "replace a view, an alias or a table of another format",
          request.displayName(),
          "give the new table another name, or drop that first");
    }
    HudiTable old = ReplacedEntries.load(session, entry);
    request.checkMayReplace(old.tableSchema().definition());
    TableHandle stored = old.handle(session);
    if (request.description().storage().locationUri().isDefined()
        && !handle(session, request.location()).location().equals(stored.location())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "change the LOCATION by REPLACE",
          request.displayName(),
          "it is at " + stored.location() + ". Drop it first");
    }
    if (isManaged(old.entry().get())
        && request.differenceFrom(old.tableSchema().definition(), true).isPresent()) {
      Replacement beside = new Replacement(session, old, request, request.description());
      if (!(contents == null ? beside.run() : beside.run(contents).isPresent())) {
        execute(session);
      }
      return;
    }
    replaceInPlace(session, stored);
    TableCaches.forget(session, old);
    CatalogSync.afterChange(session, old, current -> request.replacing(current));
    if (asksForIceberg()) {
      new IcebergSync(session, stored, old.entry()).catchUp();
    }
  }

  private void replaceInPlace(SparkSession session, TableHandle handle) throws IOException {
    request.newTable();
    request
        .differenceFrom(handle.latest().definition(), true)
        .ifPresent(
            difference -> {
              throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                  "replace the rows at its explicit location",
                  request.displayName(),
                  difference
                      + ", and one commit cannot change that. Create the table from this one at another location, which leaves this one and its history as they are");
            });
    ReplaceRowsCommand.replace(session, request, handle, false, contents);
  }
}
