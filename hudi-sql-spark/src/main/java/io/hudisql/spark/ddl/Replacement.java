package io.hudisql.spark.ddl;

import io.hudisql.core.commit.CarriedMarks;
import io.hudisql.core.commit.ClosingNotice;
import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.ingest.Following;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.commit.ClaimedFolder;
import io.hudisql.table.definition.AppendOnly;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a managed table another key, partitioning or type. Under the old table's lock, the new one
 * is built in a folder beside it. Then one commit to the old table names its successor: that is the
 * moment of the change, and it stops every other writer. The catalog follows.
 */
public final class Replacement {
  private static final Logger LOG = LoggerFactory.getLogger(Replacement.class);

  private final SparkSession session;
  private final HudiTable old;
  private final TableRequest request;
  private final CatalogTable description;

  /** Makes the new table's first commit. */
  public interface FirstCommit {
    RowCounts make(Target empty) throws IOException;
  }

  /**
   * One replacement.
   *
   * @param old as its name resolves
   * @param description the comment and properties of the new entry
   */
  public Replacement(
      SparkSession session, HudiTable old, TableRequest request, CatalogTable description) {
    this.session = session;
    this.old = old;
    this.request = request;
    this.description = description;
  }

  /** Returns the table's entry. Only a managed table can be given another folder. */
  public static CatalogTable requireManaged(HudiTable table, String change) {
    return table
        .entry()
        .filter(entry -> entry.tableType().equals(CatalogTableType.MANAGED()))
        .orElseThrow(
            () ->
                ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                    change,
                    table.name(),
                    "that takes a new folder, so it needs the name of a table without a LOCATION"));
  }

  /** With the rows of the request's query. Returns false if another statement got there first. */
  boolean run() throws IOException {
    BatchNumbers.refuse(session, old.name());
    return run(empty -> {
          RowStatement rows =
              request
                  .query()
                  .map(
                      query ->
                          TableBuild.firstRows(session, ReplaceRowsCommand.WITH_ROWS, empty, query))
                  .orElseGet(
                      () ->
                          new RowStatement(ReplaceRowsCommand.WITHOUT_ROWS, empty)
                              .withRemoved(Exprs.TRUE));
          return new StatementRun(session, rows, new StatementMetrics())
              .preparedBy(transaction -> true)
              .commit();
        })
        .isPresent();
  }

  /** Returns nothing if another statement has replaced the table meanwhile. */
  public Optional<RowCounts> run(FirstCommit first) throws IOException {
    request.newTable();
    return Transactions.lockOf(old.snapshot())
        .holding(
            () -> {
              Snapshot before = old.handle(session).latest();
              return Succession.successorOf(before.definition()).isPresent()
                  ? Optional.empty()
                  : Optional.of(replace(before, first));
            });
  }

  private RowCounts replace(Snapshot before, FirstCommit first) throws IOException {
    AppendOnly.allow(before.definition(), ReplaceRowsCommand.WITHOUT_ROWS);
    request.checkMayReplace(before.definition());
    refuseSavepoints(before);
    Transactions transactions = StatementRun.transactions(session, before.handle());
    String folder = Succession.folderBeside(old.location());
    TableHandle next =
        HudiTables.handle(session, old.name(), new Path(folder), request.credentials());
    // Whatever a killed statement leaves is found through this list.
    SettingsUpdate.apply(transactions, stored -> Succession.addDraft(stored, folder));
    RowCounts counts = RowCounts.NONE;
    try {
      counts = build(before, next, first);
      giveWay(before, next);
    } catch (Exception failure) {
      if (!Interrupts.answerDespite(() -> settle(transactions, folder, failure))) {
        throw failure;
      }
    }
    TableCaches.forget(session, old);
    Interrupts.despite(
        () -> {
          Snapshot built = next.latest();
          ReplacedEntries.point(session, old.entry().get(), description, built);
          tidy(before, built);
        });
    return counts;
  }

  /** A replaced table takes no more calls, so nobody could release the files that one holds. */
  private void refuseSavepoints(Snapshot table) {
    HoodieTimeline savepoints = table.metaClient().getActiveTimeline().getSavePointTimeline();
    if (!savepoints.empty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "change the key, partitioning or type",
          old.name(),
          "it has the savepoint "
              + savepoints.firstInstant().get().requestedTime()
              + ", which could not be kept. CALL delete_savepoint first");
    }
  }

  private RowCounts build(Snapshot before, TableHandle next, FirstCommit first) throws IOException {
    Map<String, String> defaults = ShownProperties.stored(old.reopened(before));
    defaults.keySet().removeIf(key -> !ReplaceRowsCommand.outlivesTable(key));
    defaults.putAll(CarriedMarks.of(before));
    defaults.put(Succession.REPLACES, Succession.linkTo(old.location()));
    TableHandle unshared = next.withOptions(withoutLockProvider(before));
    try (ClaimedFolder folder = TableBuild.claim(request, defaults, unshared).get()) {
      RowCounts counts = first.make(TableBuild.empty(session, unshared));
      folder.keep();
      return counts;
    }
  }

  /** A provider may know both tables by one key, and nobody else writes the new one yet. */
  private Map<String, String> withoutLockProvider(Snapshot before) {
    Map<String, String> options = new HashMap<>();
    if (before.definition().settings().text(Settings.LOCK_PROVIDER).isPresent()) {
      options.put(
          Settings.LOCK_PROVIDER, "org.apache.hudi.client.transaction.lock.NoopLockProvider");
      options.put(Setting.CONCURRENCY_MODE.key(), "SINGLE_WRITER");
    }
    return options;
  }

  private void giveWay(Snapshot before, TableHandle next) throws IOException {
    HudiTable leaving = old.reopened(before.handle().latest());
    TableDefinition table = TableDefinition.from(leaving.tableSchema().definition());
    Map<String, String> declarations = Declarations.among(table.settings().asMap());
    // A commit's declarations count only if its columns are among them.
    declarations.putIfAbsent(StoredSettings.COLUMNS, leaving.tableSchema().columns().json());
    declarations.put(Succession.REPLACED_BY, Succession.linkTo(next.location(), Instant.now()));
    new Redefinition(session, leaving, Succession.GIVE_WAY)
        .commitUnannounced(
            table.withSchema(
                table.schemaJson(), table.history(), table.settings().declaring(declarations)),
            transaction -> {
              transaction.footprint().read(partition -> true);
              // Writers that take no lock of ours, or that found it expired.
              if (!transaction
                      .snapshot()
                      .commits()
                      .lastInstant()
                      .equals(before.commits().lastInstant())
                  || transaction.snapshot().commits().countInstants()
                      != before.commits().countInstants()
                  || !next.exists()) {
                throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
                    old.name(), "another statement changed it meanwhile");
              }
              return true;
            });
  }

  /**
   * Returns whether the new table has taken the old one's place despite the failure. If it never
   * will, it is deleted.
   */
  private static boolean settle(Transactions transactions, String folder, Exception failure) {
    try {
      Snapshot now = transactions.handle().latest();
      if (Succession.successorOf(now.definition()).equals(Optional.of(folder))) {
        return true;
      }
      if (!HudiSqlException.within(failure)
          .filter(error -> error.errorClass() == ErrorClass.HUDI_COMMIT_UNKNOWN)
          .isPresent()) {
        new ReplacedTables(now).delete(Collections.singletonList(folder));
        SettingsUpdate.apply(transactions, stored -> Succession.removeDraft(stored, folder));
      }
    } catch (IOException | RuntimeException again) {
      failure.addSuppressed(again);
    }
    return false;
  }

  /** The table is replaced whatever happens here. */
  private void tidy(Snapshot before, Snapshot built) {
    Following.beforeDrop(before.handle());
    try {
      ClosingNotice.post(before.handle().latest());
      new ReplacedTables(built).clean();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Replaced {}, but could not tidy its earlier folders", old.name(), e);
    }
  }
}
