package io.hudisql.spark.catalog;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.scan.HudiTable;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** Keeps a table's entries in step with its commits. */
public final class CatalogSync {
  private CatalogSync() {}

  /** For the end of a statement that has committed. It calls the catalog only if there is news. */
  public static void afterCommit(SparkSession session, HudiTable table) {
    table
        .entry()
        .ifPresent(
            entry ->
                reporting(
                    table.name(),
                    () -> {
                      Aliases.forgetReadOptimized(session, entry);
                      boolean newColumns = !CatalogEntries.hasColumns(entry, table.tableSchema());
                      if (newColumns || CatalogEntries.listsPartitions(session, entry)) {
                        Snapshot latest = table.handle(session).latest();
                        if (newColumns || new HivePartitions(session, latest).isBehind(entry)) {
                          CatalogEntries.update(
                              session, HudiTables.entry(session, entry.identifier()), latest);
                        }
                      }
                    }));
  }

  /** For a statement that has changed what the table declares. */
  public static void afterChange(
      SparkSession session, HudiTable table, UnaryOperator<CatalogTable> change) {
    table
        .entry()
        .ifPresent(
            entry ->
                reporting(
                    table.name(),
                    () ->
                        CatalogEntries.update(
                            session,
                            change.apply(HudiTables.entry(session, entry.identifier())),
                            table.handle(session).latest())));
  }

  static void reporting(String table, Runnable update) {
    try {
      update.run();
    } catch (Exception failure) {
      throw ErrorClass.HUDI_CATALOG_BEHIND.with(table, failure.toString()).causedBy(failure);
    }
  }
}
