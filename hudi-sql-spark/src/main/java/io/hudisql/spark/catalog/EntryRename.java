package io.hudisql.spark.catalog;

import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.spark.compat.DdlPlans;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** Gives an entry another name. {@link CatalogEntries#relist} must follow. */
public final class EntryRename {
  private EntryRename() {}

  public static void run(SparkSession session, CatalogTable entry, TableIdentifier target) {
    if (!ManagedFolders.stayPut(entry, new Path(entry.location()))) {
      renameOrCopy(session, entry, target);
      return;
    }
    // A catalog leaves an external table's folder alone.
    SessionCatalog catalog = session.sessionState().catalog();
    CatalogTable external = CatalogTables.withType(entry, CatalogTableType.EXTERNAL());
    catalog.alterTable(external);
    try {
      renameOrCopy(session, external, target);
    } catch (Exception failure) {
      catalog.alterTable(entry);
      throw failure;
    }
    catalog.alterTable(renamed(entry, target));
  }

  /** Glue cannot rename. There the table has both names for a moment, and never none. */
  private static void renameOrCopy(
      SparkSession session, CatalogTable entry, TableIdentifier target) {
    try {
      DdlPlans.rename(entry.identifier(), target).run(session);
    } catch (Exception failure) {
      if (ExceptionUtils.indexOfType(failure, UnsupportedOperationException.class) < 0
          || !CatalogEntries.isHive(session)
          || !entry.tableType().equals(CatalogTableType.EXTERNAL())) {
        throw failure;
      }
      HiveEntries hive = new HiveEntries(session);
      hive.create(renamed(entry, target), hive.columnsOf(entry));
      SaveAsTableGuard.drop(session, entry, false);
    }
  }

  private static CatalogTable renamed(CatalogTable entry, TableIdentifier target) {
    return CatalogTables.withName(
        HivePartitions.withoutMarks(entry),
        CatalogTables.sibling(entry.identifier(), target.table()));
  }
}
