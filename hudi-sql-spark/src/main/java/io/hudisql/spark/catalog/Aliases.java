package io.hudisql.spark.catalog;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** The {@code _ro} and {@code _rt} entries by which Hive's clients know a merge-on-read table. */
public final class Aliases {

  private static final List<String> SUFFIXES = Arrays.asList("_ro", "_rt");

  private Aliases() {}

  public static boolean isAlias(CatalogTable entry) {
    return choosesView(entry) && SUFFIXES.stream().anyMatch(entry.identifier().table()::endsWith);
  }

  /** Whether the entry says if it is read-optimized, as an alias of any name does. */
  public static boolean choosesView(CatalogTable entry) {
    return HudiEntries.settingsOf(entry).containsKey(HudiEntries.READ_OPTIMIZED);
  }

  /** The other entries of the same table that go by its name, with a suffix or without. */
  public static List<CatalogTable> of(SparkSession session, CatalogTable entry) {
    String name = entry.identifier().table();
    String stem = stem(entry);
    return Stream.concat(Stream.of(""), SUFFIXES.stream())
        .map(suffix -> stem + suffix)
        .filter(other -> !other.equals(name))
        .map(other -> named(entry, other))
        .filter(session.sessionState().catalog()::tableExists)
        .map(other -> HudiEntries.entry(session, other))
        .filter(
            other ->
                HudiEntries.isHudi(other)
                    && new Path(other.location()).equals(new Path(entry.location())))
        .filter(other -> isAlias(other) || other.identifier().table().equals(stem))
        .collect(Collectors.toList());
  }

  /**
   * Drops the aliases of a table, and its entry for Iceberg's readers; nothing for an entry that is
   * one.
   */
  public static void drop(SparkSession session, CatalogTable entry) {
    if (!isAlias(entry)) {
      of(session, entry).forEach(alias -> SaveAsTableGuard.drop(session, alias, false));
      IcebergEntry.dropBeside(session, entry);
    }
  }

  /** The aliases that the table lacks, where their names are free. */
  static List<CatalogTable> missing(SparkSession session, CatalogTable entry) {
    List<CatalogTable> missing = new ArrayList<>();
    for (String suffix : isAlias(entry) ? Collections.<String>emptyList() : SUFFIXES) {
      TableIdentifier name = named(entry, entry.identifier().table() + suffix);
      if (!session.sessionState().catalog().tableExists(name)) {
        Map<String, String> options = Scala.map(entry.storage().properties());
        options.put(HudiEntries.READ_OPTIMIZED, Boolean.toString(suffix.equals("_ro")));
        missing.add(
            CatalogTables.describe(
                name,
                "hudi",
                CatalogTables.withOptions(entry.storage(), options),
                entry.schema(),
                Scala.list(entry.partitionColumnNames()),
                Collections.emptyMap()));
      }
    }
    return missing;
  }

  static String stem(CatalogTable entry) {
    String name = entry.identifier().table();
    return isAlias(entry) ? name.substring(0, name.lastIndexOf('_')) : name;
  }

  private static TableIdentifier named(CatalogTable entry, String name) {
    return CatalogTables.sibling(entry.identifier(), name);
  }
}
