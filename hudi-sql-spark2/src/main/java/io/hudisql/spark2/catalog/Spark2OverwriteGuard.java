package io.hudisql.spark2.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.table.error.ErrorClass;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** Keeps {@code saveAsTable} in overwrite mode from deleting a Hudi table. */
public final class Spark2OverwriteGuard {
  private Spark2OverwriteGuard() {}

  /**
   * In overwrite mode Spark looks the table up and then drops it, folder and all, before any rule
   * sees the write. That look-up is the only warning.
   */
  public static void checkLookup(CatalogTable entry) {
    StackTraceElement[] calls = Thread.currentThread().getStackTrace();
    for (int i = 1; i < calls.length; i++) {
      if (calls[i].getClassName().equals(DataFrameWriter.class.getName())
          && calls[i].getMethodName().equals("saveAsTable")
          && calls[i - 1].getMethodName().equals("table")) {
        throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
            "saveAsTable in overwrite mode on " + HudiEntries.displayName(entry.identifier()),
            "Use insertInto in that mode, or drop the table first");
      }
    }
  }
}
