package io.hudisql.spark.catalog;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.iceberg.IcebergFolder;
import io.hudisql.core.iceberg.IcebergSweep;
import io.hudisql.core.iceberg.IcebergVersion;
import io.hudisql.core.iceberg.IcebergView;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.spark.iceberg.SparkIceberg;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.lock.TableLock;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a statement with the table's Iceberg metadata, and the entry for it, as its property asks.
 */
public final class IcebergSync {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergSync.class);

  private final SparkSession session;
  private final TableHandle handle;
  private final Optional<CatalogTable> named;

  public IcebergSync(SparkSession session, TableHandle handle, Optional<CatalogTable> named) {
    this.session = session;
    this.handle = handle;
    this.named = named;
  }

  /** Does nothing for a table that had no Iceberg metadata when the statement was analysed. */
  public static void after(SparkSession session, HudiTable table) {
    if (Feature.ICEBERG.isListedIn(table.tableSchema().definition().settings())) {
      new IcebergSync(session, table.handle(session), table.entry()).catchUp();
    }
  }

  /** Fails, before anything has changed, if the table cannot have the property with its files. */
  public void checkPossible(Snapshot latest) throws IOException {
    checkPossible(latest.definition());
    if (!latest.definition().showsIceberg()) {
      new SparkIceberg(session).checkFiles(latest);
    }
  }

  /** The same, where its files are about to be replaced. */
  public void checkPossible(TableDefinition table) throws IOException {
    new SparkIceberg(session).checkDefinition(table);
    new IcebergFolder(handle).newest();
    entryOf(table).ifPresent(entry -> IcebergEntry.checkNameIsFree(session, entry));
  }

  /** The table's entry in a metastore. A statement by path goes by the name in its properties. */
  private Optional<CatalogTable> entryOf(TableDefinition table) {
    if (named.isPresent()) {
      return named.filter(entry -> CatalogEntries.isHive(session));
    }
    try {
      return CatalogEntries.isHive(session)
          ? CatalogSync.byOwnName(session, table)
          : Optional.empty();
    } catch (Exception failure) {
      // A job by path need not have the use of a metastore.
      LOG.warn("Could not look for the entry of {}: {}", table.name(), failure.toString());
      return Optional.empty();
    }
  }

  /** Fails if the name that the table's entry for Iceberg's readers would get is taken. */
  public static void checkRename(SparkSession session, CatalogTable entry, TableIdentifier name) {
    if (CatalogEntries.isHive(session) && new IcebergEntry(session, entry).exists()) {
      IcebergEntry.checkNameIsFree(session, CatalogTables.withName(entry, name));
    }
  }

  public void catchUp() {
    run(handle.recent(), false);
  }

  /** The same, taking nothing on trust. */
  void repair(Snapshot latest) {
    if (!latest.definition().showsIceberg()) {
      dropEntry(latest.definition());
    }
    run(latest, true);
  }

  private void run(Snapshot now, boolean whole) {
    TableDefinition table = now.definition();
    if (!Feature.ICEBERG.isListedIn(table.settings())
        || Succession.successorOf(table).isPresent()) {
      return;
    }
    TableLock lock = Transactions.lockOf(now);
    // A failure would undo the new table, so its statement comes back once that is kept.
    if (lock.isMakingTable()) {
      return;
    }
    try {
      if (table.showsIceberg()) {
        IcebergView view = new IcebergView(handle, lock, new SparkIceberg(session));
        IcebergVersion version = view.settle(now, whole);
        Optional<CatalogTable> entry = entryOf(table);
        if (entry.isPresent()) {
          point(new IcebergEntry(session, entry.get()), view, version, now, lock, whole);
        }
      } else {
        dropEntry(table);
        lock.holding(() -> remove(lock));
      }
    } catch (Exception | FSError failure) {
      throw ErrorClass.HUDI_ICEBERG_BEHIND
          .with(handle.name(), failure.toString())
          .causedBy(failure);
    }
  }

  private void dropEntry(TableDefinition table) {
    entryOf(table).ifPresent(entry -> new IcebergEntry(session, entry).drop());
  }

  /** The feature stays listed until the files are gone, so that any later statement ends this. */
  private boolean remove(TableLock lock) throws IOException {
    boolean stillOff = !handle.latest().definition().showsIceberg();
    if (stillOff) {
      new IcebergSweep(handle, lock).removeAll();
      StoredSettings.update(handle.open(), Feature.ICEBERG::removeFrom);
    }
    return stillOff;
  }

  /**
   * Some metastores take any change, however late. So beside other writes the table is held
   * meanwhile, and a writer that has been overtaken all the same points the entry on.
   */
  private static void point(
      IcebergEntry entry,
      IcebergView view,
      IcebergVersion version,
      Snapshot now,
      TableLock lock,
      boolean whole)
      throws IOException {
    boolean alone = now.metaClient().getCommitsTimeline().filterInflightsAndRequested().empty();
    try (TableLock.Held held = alone ? () -> {} : lock.acquire()) {
      Optional<IcebergVersion> next = Optional.of(version);
      while (next.isPresent() && entry.pointTo(next.get(), view, now.definition(), whole)) {
        next = view.laterThan(next.get());
      }
    }
  }
}
