package io.hudisql.spark.catalog;

import io.hudisql.core.iceberg.IcebergFolder;
import io.hudisql.core.iceberg.IcebergVersion;
import io.hudisql.core.iceberg.IcebergView;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A metastore's entry {@code <name>_iceberg}, in the shape that Iceberg's own catalog gives one.
 */
public final class IcebergEntry {
  static final String SUFFIX = "_iceberg";

  private static final Logger LOG = LoggerFactory.getLogger(IcebergEntry.class);

  /** Marks the entry as ours. It holds the Iceberg table's id and the version's number. */
  private static final String SHOWS = "hudi-sql.shows";

  private final SparkSession session;
  private final CatalogTable owner;
  private final TableIdentifier name;
  private final HiveEntries hive;

  IcebergEntry(SparkSession session, CatalogTable owner) {
    this.session = session;
    this.owner = owner;
    name =
        session
            .sessionState()
            .catalog()
            .qualifyIdentifier(
                CatalogTables.sibling(owner.identifier(), Aliases.stem(owner) + SUFFIX));
    hive = new HiveEntries(session);
  }

  /** For a table that is about to lose its name. */
  public static void dropBeside(SparkSession session, CatalogTable owner) {
    if (CatalogEntries.isHive(session) && !Aliases.isAlias(owner)) {
      new IcebergEntry(session, owner).drop();
    }
  }

  private static boolean isOurs(CatalogTable stored) {
    return stored.properties().contains(SHOWS);
  }

  public static void checkNameIsFree(SparkSession session, CatalogTable owner) {
    if (CatalogEntries.isHive(session)) {
      new IcebergEntry(session, owner).checkNameIsFree();
    }
  }

  boolean exists() {
    return hive.find(name).filter(IcebergEntry::isOurs).isPresent();
  }

  private void checkNameIsFree() {
    if (hive.find(name).filter(stored -> !isOurs(stored)).isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "keep Iceberg metadata",
          HudiEntries.displayName(name).replaceFirst(SUFFIX + "$", ""),
          "its entry would be " + name.table() + ", which is another table. Rename that one");
    }
  }

  void drop() {
    hive.find(name).filter(IcebergEntry::isOurs).ifPresent(hive::dropExternal);
  }

  /**
   * Returns whether to go on to any later version. An entry with this or a later one stays as it
   * is.
   *
   * @param whatever whether it changes all the same, as it must for a folder from a backup
   */
  boolean pointTo(IcebergVersion version, IcebergView view, TableDefinition table, boolean whatever)
      throws IOException {
    Optional<CatalogTable> stored = hive.find(name);
    if (stored.isPresent() && !isOurs(stored.get())) {
      LOG.warn("{} has no entry for Iceberg's readers: {} is another table", table.name(), name);
      return false;
    }
    String[] shown = shownBy(stored).split("/", 2);
    boolean sameTable = shown[0].equals(version.table().toString());
    // The name may have gone to another table during the statement.
    if (!sameTable
        && (Aliases.isAlias(owner) || !CatalogSync.current(session, owner).isPresent())) {
      return false;
    }
    if (stored.isPresent() && !(sameTable && Long.parseLong(shown[1]) < version.number())) {
      if (sameTable && !whatever) {
        return false;
      }
      // Numbers cannot tell which is the later one, so the folder does.
      if (!view.isNewest(version)) {
        return true;
      }
    }
    try {
      hive.put(describe(version, table, stored), stored, SHOWS);
      // The property may have been switched off since the version was made.
      if (!stored.isPresent() && view.isSwitchedOff()) {
        drop();
        return false;
      }
      return true;
    } catch (Exception failure) {
      if (shownBy(hive.find(name)).equals(shownBy(stored))) {
        throw failure;
      }
      return pointTo(version, view, table, whatever);
    }
  }

  private static String shownBy(Optional<CatalogTable> stored) {
    return stored
        .filter(IcebergEntry::isOurs)
        .map(entry -> entry.properties().apply(SHOWS))
        .orElse("/");
  }

  private CatalogTable describe(
      IcebergVersion version, TableDefinition table, Optional<CatalogTable> stored) {
    Map<String, String> properties = new HashMap<>();
    stored.ifPresent(entry -> properties.putAll(Scala.map(entry.properties())));
    properties.put("table_type", "ICEBERG");
    properties.put("metadata_location", version.path());
    properties.put(SHOWS, version.table() + "/" + version.number());
    // Trino's DROP TABLE deletes an entry's folder, so this one's must not be the table's.
    Path folder = new Path(table.location(), IcebergFolder.NAME);
    return CatalogTables.describe(
        name,
        "iceberg",
        CatalogTables.icebergStorage(folder.toUri()),
        HiveColumns.forIceberg(new TableSchema(table, Collections.emptyList()).shownColumns()),
        Collections.emptyList(),
        properties);
  }
}
