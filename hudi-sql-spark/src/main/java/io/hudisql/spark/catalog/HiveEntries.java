package io.hudisql.spark.catalog;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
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
  /** Set on an entry while it or its partitions may lack some of the table's columns. */
  static final String COLUMNS_BEHIND = "partition_columns_behind";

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
    create(entry, HiveColumns.of(HiveColumns.inOrder(fileOrder, entry.dataSchema())));
  }

  void create(CatalogTable entry, StructType columns) {
    client.createTable(raw(entry, columns, HiveColumns.of(entry.partitionSchema())), false);
  }

  /** An entry as the metastore has it. */
  Optional<CatalogTable> find(TableIdentifier name) {
    return Scala.optional(client.getTableOption(name.database().get(), name.table()));
  }

  /**
   * Stores an entry of another format as it is.
   *
   * @param guard a property. Where the metastore can tell, this fails once that is not as stored
   */
  void put(CatalogTable entry, Optional<CatalogTable> stored, String guard) {
    if (!stored.isPresent()) {
      client.createTable(entry, false);
      return;
    }
    Map<String, String> properties = Scala.map(stored.get().properties());
    GuardedAlter alter = new GuardedAlter(client, guard, stored.get().properties().apply(guard));
    // The metastore refuses most changes of type, but lets columns go and come.
    StructType staying = columnsThatStay(entry.schema(), stored.get());
    if (!staying.equals(stored.get().schema())) {
      alter.to(
          CatalogTables.with(
              stored.get(),
              entry.tableType(),
              entry.storage(),
              staying,
              Collections.emptyList(),
              properties));
    }
    alter.to(entry);
  }

  void dropExternal(CatalogTable entry) {
    client.dropTable(entry.database(), entry.identifier().table(), true, false);
  }

  StructType columnsOf(CatalogTable entry) {
    return client.getTable(entry.database(), entry.identifier().table()).dataSchema();
  }

  void alter(CatalogTable entry, TableDefinition table) {
    CatalogTable stored = client.getTable(entry.database(), entry.identifier().table());
    List<String> fileOrder = HiveColumns.fileOrder(table);
    // REPLACE may retype a partition column. Other writers' folders need not spell the column's
    // values.
    StructType partitions =
        table.createdHere()
            ? withTypesOf(entry, stored.partitionSchema())
            : stored.partitionSchema();
    StructType columns =
        withForeignComments(
            HiveColumns.following(
                stored.dataSchema(), HiveColumns.inOrder(fileOrder, entry.dataSchema())),
            stored);
    boolean behind =
        !columns.catalogString().equalsIgnoreCase(stored.dataSchema().catalogString())
            || entry.properties().contains(COLUMNS_BEHIND);
    if (behind) {
      CatalogTable marked = withColumnsBehind(entry, true);
      dropColumnsThatMove(marked, columns, stored);
      if (entry.partitionColumnNames().nonEmpty()) {
        client.alterTable(raw(marked, columns, partitions));
        passColumnsToPartitions(entry);
      }
    }
    CatalogTable next = raw(withColumnsBehind(entry, false), columns, partitions);
    // Glue keeps a version of the table for each call, and limits their number.
    if (behind || !contentOf(next).equals(contentOf(stored))) {
      client.alterTable(next);
    }
  }

  private static List<Object> contentOf(CatalogTable raw) {
    Map<String, String> options = Scala.map(raw.storage().properties());
    options.remove("serialization.format");
    Map<String, String> properties = Scala.map(raw.properties());
    properties.remove("transient_lastDdlTime");
    return Arrays.asList(
        raw.tableType(),
        raw.schema().toDDL().toLowerCase(Locale.ROOT),
        raw.comment(),
        CatalogTables.withOptions(raw.storage(), options),
        properties);
  }

  /**
   * Makes the entry another table's. One call does that, but a metastore changes the partition keys
   * only of a view, and compares columns by position. So a first call may make the entry a view
   * with fewer columns: Spark still finds the table through it, and other readers get an error
   * instead of a part of the rows.
   */
  void replace(CatalogTable entry, CatalogTable next, TableDefinition table) {
    String name = entry.identifier().table();
    CatalogTable stored = client.getTable(entry.database(), name);
    StructType columns =
        HiveColumns.of(HiveColumns.inOrder(HiveColumns.fileOrder(table), next.dataSchema()));
    StructType staying = columnsThatStay(columns, stored);
    if (stored.partitionColumnNames().nonEmpty()
        || next.partitionColumnNames().nonEmpty()
        || !staying.equals(stored.dataSchema())) {
      CatalogTable view =
          CatalogTables.withViewText(
              CatalogTables.withType(HivePartitions.withoutMarks(entry), CatalogTableType.VIEW()),
              "SELECT * FROM table_is_being_replaced");
      client.alterTable(raw(view, staying, stored.partitionSchema()));
    }
    if (stored.partitionColumnNames().nonEmpty()) {
      // No values stand for every partition.
      client.dropPartitions(
          entry.database(),
          name,
          Scala.seqOf(Scala.immutable(Collections.<String, String>emptyMap())),
          true,
          false,
          true);
    }
    client.alterTable(raw(next, columns, HiveColumns.of(next.partitionSchema())));
  }

  private static StructType withTypesOf(CatalogTable entry, StructType partitions) {
    StructField[] wanted = HiveColumns.following(partitions, entry.partitionSchema()).fields();
    StructField[] retyped = partitions.fields().clone();
    Arrays.setAll(
        retyped,
        i -> new StructField(retyped[i].name(), wanted[i].dataType(), true, retyped[i].metadata()));
    return new StructType(retyped);
  }

  /**
   * Keeps the comments that Hive or a catalog's console has added, of which Spark knows nothing.
   */
  private StructType withForeignComments(StructType columns, CatalogTable stored) {
    StructField[] commented =
        Arrays.stream(columns.fields())
            .map(column -> HiveColumns.commentedAs(stored.dataSchema(), column))
            .toArray(StructField[]::new);
    if (Arrays.equals(commented, columns.fields())) {
      return columns;
    }
    StructType sparks = catalog.getTable(stored.database(), stored.identifier().table()).schema();
    for (int i = 0; i < commented.length; i++) {
      if (HiveColumns.commentedAs(sparks, columns.fields()[i]).getComment().isDefined()) {
        commented[i] = columns.fields()[i];
      }
    }
    return new StructType(commented);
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

  private static CatalogTable withColumnsBehind(CatalogTable entry, boolean behind) {
    Map<String, String> properties = Scala.map(entry.properties());
    properties.compute(COLUMNS_BEHIND, (key, earlier) -> behind ? "true" : null);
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

  /**
   * The metastore compares types by position. It refuses most changes, but lets columns go and
   * come.
   */
  private void dropColumnsThatMove(CatalogTable entry, StructType columns, CatalogTable stored) {
    StructType staying = columnsThatStay(columns, stored);
    if (!staying.isEmpty() && !staying.equals(stored.dataSchema())) {
      client.alterTable(
          raw(
              entry,
              new StructType(Arrays.copyOf(columns.fields(), staying.length())),
              stored.partitionSchema()));
    }
  }

  /** The stored columns up to the first whose type is to change. */
  private static StructType columnsThatStay(StructType columns, CatalogTable stored) {
    StructType all = stored.dataSchema();
    for (int i = 0; i < Math.min(columns.length(), all.length()); i++) {
      if (!typeAt(columns, i).equalsIgnoreCase(typeAt(all, i))) {
        return new StructType(Arrays.copyOf(all.fields(), i));
      }
    }
    return all;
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
