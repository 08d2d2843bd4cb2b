package io.hudisql.spark.catalog;

import io.hudisql.table.definition.Succession;
import io.hudisql.table.storage.HadoopFiles;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;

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
}
