package io.hudisql.spark.ddl;

import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.spark.catalog.Aliases;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.EntryRename;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.IcebergEntry;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.catalog.SaveAsTableGuard;
import io.hudisql.spark.ingest.Following;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The statements that are about a table's entry: DROP, RENAME, SET LOCATION and MSCK REPAIR. */
public final class EntryStatements {
  private static final Logger LOG = LoggerFactory.getLogger(EntryStatements.class);

  private final SparkSession session;
  private final CatalogTable entry;
  private final String name;

  public EntryStatements(SparkSession session, CatalogTable entry) {
    this.session = session;
    this.entry = entry;
    this.name = HudiEntries.displayName(entry.identifier());
  }

  /** Needs nothing from the table's folder, so a table whose files are gone can be dropped. */
  public void drop(boolean purge) throws IOException {
    TableHandle files = HudiTables.handle(session, entry);
    Background.finish(new Path(files.location()));
    if (purge) {
      refuseForAlias("PURGE");
      if (Aliases.choosesView(entry)
          && files.exists()
          && !files
              .open()
              .getTableConfig()
              .getTableName()
              .equalsIgnoreCase(entry.identifier().table())) {
        throw isAlias("PURGE");
      }
    }
    Optional<HudiTable> owner =
        purge || !entry.tableType().equals(CatalogTableType.EXTERNAL())
            ? loadIfWhole()
            : Optional.empty();
    Optional<ReplacedTables> earlier = owner.map(table -> new ReplacedTables(table.snapshot()));
    List<String> folders = new ArrayList<>();
    earlier.ifPresent(replaced -> folders.addAll(replaced.all()));
    // The entry may still have led to the table before it.
    owner
        .map(HudiTable::location)
        .filter(own -> !own.equals(files.location()))
        .ifPresent(folders::add);
    if (!Aliases.isAlias(entry)) {
      Following.beforeDrop(files);
    }
    Aliases.drop(session, owner.flatMap(HudiTable::entry).orElse(entry));
    SaveAsTableGuard.drop(session, entry, purge);
    if (earlier.isPresent()) {
      earlier.get().delete(folders);
    }
    if (purge && files.exists()) {
      Path folder = new Path(files.location());
      if (!folder.getFileSystem(files.conf()).delete(folder, true)) {
        throw new IOException("Dropped " + name + ", but could not delete " + folder);
      }
    }
  }

  private Optional<HudiTable> loadIfWhole() {
    try {
      return Optional.of(ReplacedEntries.load(session, entry));
    } catch (Exception damaged) {
      LOG.warn("Could not look for earlier folders of {}: {}", name, damaged.toString());
      return Optional.empty();
    }
  }

  public void rename(TableIdentifier target) throws IOException {
    refuseForAlias("RENAME");
    List<CatalogTable> aliases = Aliases.of(session, entry);
    TableIdentifier newName = CatalogTables.sibling(entry.identifier(), target.table());
    IcebergSync.checkRename(session, entry, newName);
    EntryRename.run(session, entry, target);
    IcebergEntry.dropBeside(session, entry);
    aliases.forEach(alias -> SaveAsTableGuard.drop(session, alias, false));
    CatalogTable renamed = HudiEntries.entry(session, newName);
    TableHandle handle = HudiTables.handle(session, renamed);
    Following.afterRename(HudiTables.handle(session, entry), handle);
    HoodieTableMetaClient files = handle.open();
    // Hudi's writers insist on the name in the table's own properties, where that was the old one.
    if (files.getTableConfig().getTableName().equalsIgnoreCase(entry.identifier().table())) {
      new MetaFolder(files)
          .setProperties(
              Collections.singletonMap(HoodieTableConfig.NAME.key(), renamed.identifier().table()));
    }
    CatalogEntries.relist(session, renamed, handle.latest());
  }

  /** Points the entry at another Hudi table, as after its folder was moved or copied. */
  public void setLocation(String location) throws IOException {
    refuseForAlias("SET LOCATION");
    if (entry.tableType().equals(CatalogTableType.MANAGED())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "SET LOCATION",
          name,
          "the catalog manages its folder. Register the other location as a table of its own");
    }
    Path folder =
        new Path(
            session
                .sessionState()
                .catalog()
                .makeQualifiedTablePath(CatalogUtils.stringToURI(location), entry.database()));
    Snapshot moved =
        HudiTables.handle(session, name, folder, HudiEntries.settingsOf(entry)).latest();
    List<String> partitions = CatalogEntries.partitionColumns(moved.definition());
    if (!String.join(",", partitions)
        .equalsIgnoreCase(entry.partitionColumnNames().mkString(","))) {
      throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
          name, "the table at " + folder + " is partitioned by " + partitions);
    }
    Aliases.drop(session, entry);
    SparkCall.UNCACHE_NAME.on(
        session.sharedState().cacheManager(), session, entry.identifier().nameParts(), true);
    CatalogStorageFormat storage =
        CatalogTables.storage(folder.toUri(), Scala.map(entry.storage().properties()));
    CatalogEntries.repair(
        session,
        CatalogTables.with(
            entry,
            entry.tableType(),
            storage,
            entry.schema(),
            Scala.list(entry.partitionColumnNames()),
            Scala.map(entry.properties())),
        moved);
  }

  public void repair() throws IOException {
    CatalogEntries.repair(session, entry, HudiTables.handle(session, entry).latest());
  }

  private void refuseForAlias(String statement) {
    if (Aliases.isAlias(entry)) {
      throw isAlias(statement);
    }
  }

  private HudiSqlException isAlias(String statement) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        statement, name, "it is an alias. Name the table itself");
  }
}
