package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;

/** Keeps a table's entries in step with its commits. */
public final class CatalogSync {
  private CatalogSync() {}

  /** For the end of a statement that has committed. It calls the catalog only if there is news. */
  public static void afterCommit(SparkSession session, HudiTable table) {
    withEntry(
        table,
        entry -> {
          boolean newColumns = !CatalogEntries.hasColumns(entry, table.tableSchema());
          if (newColumns || CatalogEntries.listsPartitions(session, entry)) {
            Snapshot latest = table.handle(session).recent();
            if (newColumns || new HivePartitions(session, latest).isBehind(entry)) {
              current(session, entry).ifPresent(now -> update(session, now, latest));
            }
          }
        });
    IcebergSync.after(session, table);
  }

  /** For a statement that has changed what the table declares. */
  public static void afterChange(
      SparkSession session, HudiTable table, UnaryOperator<CatalogTable> change) {
    withEntry(
        table,
        entry ->
            current(session, entry)
                .ifPresent(
                    now -> update(session, change.apply(now), table.handle(session).latest())));
    IcebergSync.after(session, table);
  }

  /** A replaced table's entry is about to be its successor's, and must not be set back. */
  private static void update(SparkSession session, CatalogTable entry, Snapshot latest) {
    if (!Succession.successorOf(latest.definition()).isPresent()) {
      CatalogEntries.update(session, entry, latest);
    }
  }

  /** The entry as it is now, unless its name has gone to another folder during the statement. */
  static Optional<CatalogTable> current(SparkSession session, CatalogTable entry) {
    return Optional.of(HudiEntries.entry(session, entry.identifier()))
        .filter(now -> qualified(session, now).equals(qualified(session, entry)));
  }

  /**
   * The entry of the table's folder that has the name in its properties. Hudi's jobs often record
   * no database, so the current one is tried too.
   */
  static Optional<CatalogTable> byOwnName(SparkSession session, TableDefinition table) {
    SessionCatalog catalog = session.sessionState().catalog();
    String name = table.config().getTableName();
    return Stream.of(table.config().getDatabaseName(), catalog.getCurrentDatabase())
        .filter(
            database ->
                Stream.of(database, name).allMatch(part -> part != null && part.matches("\\w+")))
        .distinct()
        .map(database -> CatalogTables.name(database, name))
        .filter(catalog::tableExists)
        .map(found -> HudiEntries.entry(session, found))
        .filter(
            entry ->
                HudiEntries.isHudi(entry)
                    && qualified(session, entry).equals(new Path(table.location())))
        .findFirst();
  }

  private static Path qualified(SparkSession session, CatalogTable entry) {
    return new Path(
        session
            .sessionState()
            .catalog()
            .makeQualifiedTablePath(entry.location(), entry.database()));
  }

  private static void withEntry(HudiTable table, Consumer<CatalogTable> update) {
    table.entry().ifPresent(entry -> reporting(table.name(), () -> update.accept(entry)));
  }

  static void reporting(String table, Runnable update) {
    try {
      update.run();
    } catch (Exception failure) {
      throw ErrorClass.HUDI_CATALOG_BEHIND.with(table, failure.toString()).causedBy(failure);
    }
  }
}
