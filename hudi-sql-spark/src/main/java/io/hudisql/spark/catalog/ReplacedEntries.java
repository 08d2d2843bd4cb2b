package io.hudisql.spark.catalog;

import io.hudisql.core.commit.ClosingNotice;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.definition.TableProperties;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leads a name from a replaced table to its successor. The old table says which that is, so any
 * statement can finish what a killed REPLACE left undone in the catalog.
 */
public final class ReplacedEntries {
  private static final Logger LOG = LoggerFactory.getLogger(ReplacedEntries.class);

  private ReplacedEntries() {}

  /** The table that the entry's name stands for now. */
  public static HudiTable load(SparkSession session, CatalogTable entry) {
    return follow(session, HudiTables.load(session, entry))
        .viewing(HudiEntries.isReadOptimized(entry) ? SliceView.BASE_FILES : SliceView.MERGED);
  }

  /** The table itself, or its successor. A path, or an entry with a LOCATION, does not follow. */
  public static HudiTable follow(SparkSession session, HudiTable table) {
    if (!Succession.successorOf(table.snapshot().definition()).isPresent()) {
      return table;
    }
    if (!table.entry().filter(ReplacedEntries::isManaged).isPresent()) {
      Succession.checkCurrent(table.snapshot().definition());
    }
    CatalogTable entry = table.entry().get();
    Snapshot current = ReplacedTables.current(table.snapshot());
    try {
      Transactions.lockOf(table.snapshot())
          .holding(
              () -> {
                mend(session, entry, current);
                ClosingNotice.post(table.handle(session).latest());
                return entry;
              });
      CatalogTable mended = HudiEntries.entry(session, entry.identifier());
      if (!mended.location().equals(entry.location())) {
        return load(session, mended);
      }
    } catch (IOException | RuntimeException e) {
      // A user who may only read gets the right rows all the same.
      LOG.warn("Could not point the entry of {} at the table that replaced it", table.name(), e);
    }
    return HudiTables.load(session, successorsEntry(lasting(entry), current));
  }

  /** A metastore's entry is a view while its partition keys change. */
  private static boolean isManaged(CatalogTable entry) {
    return !entry.tableType().equals(CatalogTableType.EXTERNAL());
  }

  private static void mend(SparkSession session, CatalogTable entry, Snapshot current) {
    CatalogSync.current(session, entry)
        .ifPresent(now -> point(session, now, lasting(now), current));
  }

  /** The entry with its comment, credentials and the user's own properties, for another table. */
  public static CatalogTable lasting(CatalogTable entry) {
    return CatalogTables.withProperties(
        entry,
        lasting(Scala.map(entry.properties())),
        lasting(Scala.map(entry.storage().properties())));
  }

  private static Map<String, String> lasting(Map<String, String> properties) {
    properties
        .keySet()
        .removeIf(
            name ->
                CatalogEntries.isInternal(name)
                    || TableProperties.hudiKey(name)
                        .filter(key -> !StoredSettings.isCredential(key))
                        .isPresent());
    return properties;
  }

  /**
   * Points the entry at the new table. The caller holds the old table's lock.
   *
   * @param description the comment and properties that the entry gets
   */
  public static void point(
      SparkSession session, CatalogTable entry, CatalogTable description, Snapshot table) {
    CatalogTable renamed =
        CatalogTables.withComment(
            CatalogTables.withProperties(
                entry,
                Scala.map(description.properties()),
                Scala.map(description.storage().properties())),
            Scala.optional(description.comment()).orElse(null));
    CatalogTable next = successorsEntry(renamed, table);
    CatalogSync.reporting(
        table.definition().name(),
        () -> {
          Aliases.drop(session, entry);
          if (CatalogEntries.isHive(session)) {
            new HiveEntries(session).replace(entry, next, table.definition());
          } else {
            session.sessionState().catalog().alterTable(next);
          }
          session.sessionState().catalog().invalidateCachedTable(entry.identifier());
        });
    CatalogEntries.complete(session, next, () -> table, table.definition());
  }

  private static CatalogTable successorsEntry(CatalogTable entry, Snapshot table) {
    return CatalogEntries.describeNew(
        CatalogTables.with(
            CatalogTables.withViewText(entry, null),
            CatalogTableType.MANAGED(),
            CatalogTables.storage(entry.location(), Scala.map(entry.storage().properties())),
            new StructType(),
            Collections.emptyList(),
            Scala.map(entry.properties())),
        table.definition());
  }
}
