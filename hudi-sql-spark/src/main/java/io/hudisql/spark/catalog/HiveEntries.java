package io.hudisql.spark.catalog;

import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Scala;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Writes entries through Spark's client of the Hive metastore. The catalog above that client would
 * store a placeholder format and schema for a provider that it does not know.
 */
final class HiveEntries {
  /** Set on an entry while its partitions may still have its earlier columns. */
  static final String PARTITIONS_BEHIND = "partition_columns_behind";

  static final int PARTITIONS_PER_CALL = 500;
  private static final String SCHEMA = "spark.sql.sources.schema";
  private static final int LONGEST_PROPERTY = 4000;

  private final HiveExternalCatalog catalog;
  private final HiveClient client;

  HiveEntries(SparkSession session) {
    catalog = (HiveExternalCatalog) session.sharedState().externalCatalog().unwrapped();
    client = catalog.client();
  }

  void create(CatalogTable entry, List<String> fileOrder) {
    client.createTable(
        raw(
            entry,
            HiveColumns.of(HiveColumns.inOrder(fileOrder, entry.dataSchema())),
            HiveColumns.of(entry.partitionSchema())),
        false);
  }

  void alter(CatalogTable entry, List<String> fileOrder) {
    CatalogTable stored = client.getTable(entry.database(), entry.identifier().table());
    StructType columns =
        HiveColumns.following(
            stored.dataSchema(), HiveColumns.inOrder(fileOrder, entry.dataSchema()));
    boolean changed =
        !columns.catalogString().equalsIgnoreCase(stored.dataSchema().catalogString());
    if (entry.partitionColumnNames().nonEmpty()
        && (changed || entry.properties().contains(PARTITIONS_BEHIND))) {
      store(withPartitionsBehind(entry, true), columns, stored);
      passColumnsToPartitions(entry);
      client.alterTable(raw(withPartitionsBehind(entry, false), columns, stored.partitionSchema()));
    } else {
      store(entry, columns, stored);
    }
  }

  /**
   * Drops these partitions and no others. Spark's client asks the metastore which to drop, and that
   * takes a value for a pattern, in which a dot stands for any letter.
   */
  void dropPartitions(CatalogTable entry, List<CatalogTablePartition> gone) {
    String name = entry.identifier().table();
    Set<Object> specs = new HashSet<>();
    gone.forEach(partition -> specs.add(inLowerCase(Scala.map(partition.spec()))));
    List<CatalogTablePartition> lookalikes =
        gone.stream()
            .map(partition -> Scala.map(partition.spec()))
            .filter(
                spec -> !spec.values().stream().allMatch(value -> value.matches("[\\p{Alnum}-]*")))
            .flatMap(
                spec ->
                    Scala.stream(
                        client.getPartitions(
                            entry.database(), name, Scala.option(inLowerCase(spec)))))
            .filter(partition -> !specs.contains(partition.spec()))
            .distinct()
            .collect(Collectors.toList());
    if (!lookalikes.isEmpty()) {
      // Without its marks the entry is compared whole, should they not be put back.
      catalog.alterTable(HivePartitions.withoutMarks(entry));
    }
    catalog.dropPartitions(
        entry.database(),
        name,
        Scala.seq(gone.stream().map(CatalogTablePartition::spec).collect(Collectors.toList())),
        true,
        false,
        true);
    if (!lookalikes.isEmpty()) {
      catalog.createPartitions(entry.database(), name, Scala.seq(lookalikes), true);
    }
  }

  private static scala.collection.immutable.Map<String, String> inLowerCase(
      Map<String, String> spec) {
    Map<String, String> lower = new HashMap<>();
    spec.forEach((column, value) -> lower.put(column.toLowerCase(Locale.ROOT), value));
    return Scala.immutable(lower);
  }

  private static CatalogTable withPartitionsBehind(CatalogTable entry, boolean behind) {
    Map<String, String> properties = Scala.map(entry.properties());
    properties.compute(PARTITIONS_BEHIND, (key, earlier) -> behind ? "true" : null);
    return CatalogTables.withProperties(entry, properties, Scala.map(entry.storage().properties()));
  }

  /**
   * Hive reads a partition by the columns that it was added with. Spark's client gives a partition
   * that it alters the table's.
   */
  private void passColumnsToPartitions(CatalogTable entry) {
    String name = entry.identifier().table();
    List<CatalogTablePartition> all =
        Scala.list(catalog.listPartitions(entry.database(), name, Scala.none()));
    for (List<CatalogTablePartition> batch : CollectionUtils.batches(all, PARTITIONS_PER_CALL)) {
      catalog.alterPartitions(entry.database(), name, Scala.seq(batch));
    }
  }

  private void store(CatalogTable entry, StructType columns, CatalogTable stored) {
    int kept = 0;
    while (kept < Math.min(columns.length(), stored.dataSchema().length())
        && typeAt(columns, kept).equalsIgnoreCase(typeAt(stored.dataSchema(), kept))) {
      kept++;
    }
    // The metastore compares types by position, and refuses most changes but lets columns go and
    // come.
    if (kept > 0 && kept < Math.min(columns.length(), stored.dataSchema().length())) {
      client.alterTable(
          raw(
              entry,
              new StructType(Arrays.copyOf(columns.fields(), kept)),
              stored.partitionSchema()));
    }
    client.alterTable(raw(entry, columns, stored.partitionSchema()));
  }

  private static String typeAt(StructType columns, int index) {
    return columns.fields()[index].dataType().catalogString();
  }

  /**
   * The entry with Hive's columns, and Spark's own in the properties from which Spark reads them.
   */
  private static CatalogTable raw(CatalogTable entry, StructType columns, StructType partitions) {
    Map<String, String> properties = Scala.map(entry.properties());
    properties.put("spark.sql.sources.provider", "hudi");
    properties.put("spark.sql.create.version", entry.createVersion());
    String json = entry.schema().json();
    int parts = 0;
    for (int start = 0; start < json.length(); start += LONGEST_PROPERTY) {
      properties.put(
          SCHEMA + ".part." + parts++,
          json.substring(start, Math.min(json.length(), start + LONGEST_PROPERTY)));
    }
    properties.put(SCHEMA + ".numParts", Integer.toString(parts));
    List<String> partitionNames = Scala.list(entry.partitionColumnNames());
    if (!partitionNames.isEmpty()) {
      properties.put(SCHEMA + ".numPartCols", Integer.toString(partitionNames.size()));
      partitionNames.forEach(
          name -> properties.put(SCHEMA + ".partCol." + partitionNames.indexOf(name), name));
    }
    Map<String, String> options = Scala.map(entry.storage().properties());
    options.put("path", CatalogUtils.URIToString(entry.location()));
    return CatalogTables.with(
        entry,
        entry.tableType(),
        CatalogTables.withOptions(entry.storage(), options),
        new StructType(
            Stream.concat(Arrays.stream(columns.fields()), Arrays.stream(partitions.fields()))
                .toArray(StructField[]::new)),
        Arrays.asList(partitions.fieldNames()),
        properties);
  }
}
