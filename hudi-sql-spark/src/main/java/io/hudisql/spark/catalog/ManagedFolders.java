package io.hudisql.spark.catalog;

import io.hudisql.core.storage.HadoopFiles;
import io.hudisql.core.table.Succession;
import io.hudisql.spark.compat.CatalogTables;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/**
 * On an object store a folder is moved by copying each file, while readers see half a table. So
 * there a managed table stays in the folder that it was built in, whatever its name becomes. So
 * does one whose folder is not called after it, as its earlier versions know it by that folder.
 */
public final class ManagedFolders {
  private ManagedFolders() {}

  public static boolean stayPut(CatalogTable table, Path folder) {
    return table.tableType().equals(CatalogTableType.MANAGED())
        && (HadoopFiles.isObjectStore(String.valueOf(folder.toUri().getScheme()))
            || Succession.isChosen(folder.toString()));
  }

  /** Renames a managed table's entry as an external one's, whose folder is left alone. */
  public static void sparing(SparkSession session, CatalogTable entry, Runnable change) {
    SessionCatalog catalog = session.sessionState().catalog();
    catalog.alterTable(CatalogTables.withType(entry, CatalogTableType.EXTERNAL()));
    try {
      change.run();
    } catch (Exception failure) {
      catalog.alterTable(entry);
      throw failure;
    }
  }
}
