package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.catalog.InputFormats;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.TableProperties;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes a table's entry in the shape that Hudi's own SQL gives one, so that either can use it. */
public final class CatalogEntries {
  private static final String ORDERING_FIELDS = "orderingFields";

  private static final String HIVE_FOLLOWS_HISTORY = "hudi.hive.schema.evolution";

  /** Lets a listing of materialized views leave all other tables unopened. */
  private static final String VIEW = "hudi.materialized.view";

  private CatalogEntries() {}

  /** Adds the table's own entry, for {@link #complete} to follow. */
  public static CatalogTable create(
      SparkSession session, CatalogTable description, TableDefinition table) {
    CatalogTable entry = describeNew(description, table);
    add(session, entry, HiveColumns.fileOrder(table));
    return entry;
  }

  static CatalogTable describeNew(CatalogTable description, TableDefinition table) {
    return describe(HivePartitions.withoutMarks(description), partitionColumns(table), table);
  }

  /** A catalog has no place for a nested field, so a column of its own stands for that folder. */
  public static List<String> partitionColumns(TableDefinition table) {
    TableSchema schema = new TableSchema(table, Collections.emptyList());
    List<String> names = new ArrayList<>();
    for (FieldPath field : schema.partitionFields()) {
      String name = field.storedName().replace('.', '_') + (field.isNested() ? "_partition" : "");
      while (field.isNested()
          && (FieldPath.indexOf(schema.columns(), name) >= 0 || names.contains(name))) {
        name += "_";
      }
      names.add(name);
    }
    for (PartitionTransform hidden : schema.hiddenPartitions()) {
      names.add(table.partitionFields().indexOf(hidden.name()), hidden.name());
    }
    return names;
  }

  /**
   * Gives a new entry its aliases and partitions, and its table Iceberg metadata if it asks.
   *
   * @param latest is asked only for those, and if the catalog lists partitions
   */
  public static void complete(
      SparkSession session,
      CatalogTable created,
      Supplier<Snapshot> latest,
      TableDefinition table) {
    if (isHive(session) && (table.mergeOnRead() || listsPartitions(session, created))) {
      CatalogSync.reporting(
          table.name(),
          () -> {
            CatalogTable entry = HudiEntries.entry(session, created.identifier());
            addAliases(session, entry, table);
            if (listsPartitions(session, entry)) {
              Snapshot snapshot = latest.get();
              if (!snapshot.commits().empty()) {
                update(session, entry, snapshot);
              }
            }
          });
    }
    if (Feature.ICEBERG.isListedIn(table.settings())) {
      new IcebergSync(session, latest.get().handle(), Optional.of(created)).catchUp();
    }
  }

  /** Adds an entry that was dropped, with the aliases and partitions that went with it. */
  public static void putBack(SparkSession session, CatalogTable entry) {
    putBack(session, entry, null);
  }

  /** The same, with the columns that Hive had for it, whose types and comments may be its own. */
  static void putBack(SparkSession session, CatalogTable entry, @Nullable StructType inHive) {
    if (inHive == null) {
      add(session, entry, Collections.emptyList());
    } else {
      new HiveEntries(session).create(entry, inHive);
    }
    if (isHive(session)) {
      HudiTable table = ReplacedEntries.load(session, entry);
      relist(session, table.entry().get(), table.snapshot());
    }
  }

  private static void add(SparkSession session, CatalogTable entry, List<String> fileOrder) {
    SessionCatalog catalog = session.sessionState().catalog();
    if (isHive(session)) {
      new HiveEntries(session)
          .create(
              CatalogTables.withName(entry, catalog.qualifyIdentifier(entry.identifier())),
              fileOrder);
    } else {
      catalog.createTable(entry, false, false);
    }
  }

  /** Brings the entry's columns, properties and partitions in line with the table. */
  public static void update(SparkSession session, CatalogTable entry, Snapshot snapshot) {
    sync(session, entry, snapshot, false);
  }

  /** The same for an entry that may have lost aliases or partitions, but no column. */
  public static void relist(SparkSession session, CatalogTable entry, Snapshot snapshot) {
    addAliases(session, entry, snapshot.definition());
    update(session, HivePartitions.withoutMarks(entry), snapshot);
    new IcebergSync(session, snapshot.handle(), Optional.of(entry)).repair(snapshot);
  }

  /** The same, taking nothing on trust. */
  public static void repair(SparkSession session, CatalogTable entry, Snapshot snapshot) {
    addAliases(session, entry, snapshot.definition());
    repairExisting(session, entry, snapshot);
  }

  /** The same, for the entries that there are. */
  public static void repairExisting(SparkSession session, CatalogTable entry, Snapshot snapshot) {
    sync(session, entry, snapshot, true);
    new IcebergSync(session, snapshot.handle(), Optional.of(entry)).repair(snapshot);
  }

  private static void addAliases(SparkSession session, CatalogTable entry, TableDefinition table) {
    if (isHive(session) && table.mergeOnRead()) {
      Aliases.missing(session, entry)
          .forEach(
              alias ->
                  add(
                      session,
                      describe(alias, Scala.list(alias.partitionColumnNames()), table),
                      HiveColumns.fileOrder(table)));
    }
  }

  private static void sync(
      SparkSession session, CatalogTable entry, Snapshot snapshot, boolean whole) {
    List<CatalogTable> entries =
        snapshot.definition().mergeOnRead() ? Aliases.of(session, entry) : new ArrayList<>();
    // The entry's own mark comes last, so that the next statement mends what a failure leaves.
    entries.add(entry);
    for (CatalogTable each : entries) {
      CatalogTable current =
          describe(
              listsPartitions(session, each) ? HivePartitions.withoutMarks(each) : each,
              Scala.list(each.partitionColumnNames()),
              snapshot.definition());
      Map<String, String> properties = Scala.map(current.properties());
      if (listsPartitions(session, each)) {
        properties.putAll(new HivePartitions(session, snapshot).sync(each, whole));
        if (whole) {
          properties.put(HiveEntries.COLUMNS_BEHIND, "true");
        }
      }
      alter(
          session,
          CatalogTables.withProperties(current, properties, optionsOf(current, entry)),
          snapshot.definition());
    }
  }

  /** An alias copies its table's options once, and must not keep one that the table has lost. */
  private static Map<String, String> optionsOf(CatalogTable each, CatalogTable named) {
    Map<String, String> options = Scala.map(each.storage().properties());
    if (Aliases.isAlias(each) && !Aliases.isAlias(named)) {
      options
          .keySet()
          .removeIf(
              name ->
                  TableProperties.hudiKey(name).isPresent()
                      && !name.equals(HudiEntries.READ_OPTIMIZED)
                      && !name.equals(FixedProperties.SCHEMA_ON_READ)
                      && !named.storage().properties().contains(name));
    }
    return options;
  }

  private static void alter(SparkSession session, CatalogTable entry, TableDefinition table) {
    SessionCatalog catalog = session.sessionState().catalog();
    if (isHive(session)) {
      new HiveEntries(session).alter(entry, table);
    } else {
      catalog
          .externalCatalog()
          .alterTableDataSchema(entry.database(), entry.identifier().table(), entry.dataSchema());
      catalog.alterTable(entry);
    }
    catalog.invalidateCachedTable(entry.identifier());
  }

  /** Whether the session's catalog is a Hive metastore, or a service that stands in for one. */
  public static boolean isHive(SparkSession session) {
    return session
        .sharedState()
        .externalCatalog()
        .unwrapped()
        .getClass()
        .getName()
        .endsWith(".HiveExternalCatalog");
  }

  /** Only a metastore has readers that need the list. */
  static boolean listsPartitions(SparkSession session, CatalogTable entry) {
    return entry.partitionColumnNames().nonEmpty() && isHive(session);
  }

  static boolean hasColumns(CatalogTable entry, TableSchema table) {
    StructType current = columns(entry.schema(), Scala.list(entry.partitionColumnNames()), table);
    return !entry.properties().contains(HiveEntries.COLUMNS_BEHIND)
        && current.catalogString().equalsIgnoreCase(entry.schema().catalogString());
  }

  private static CatalogTable describe(
      CatalogTable description, List<String> partitions, TableDefinition table) {
    TableSchema schema = new TableSchema(table, Arrays.asList(description.schema().fieldNames()));
    Map<String, String> properties = withoutDefinition(Scala.map(description.properties()));
    properties.put("type", table.mergeOnRead() ? "mor" : "cow");
    if (table.keyed()) {
      properties.put("primaryKey", String.join(",", table.keyFields()));
    }
    if (!schema.orderingFields().isEmpty()) {
      // Hudi before 1.1 knows only this spelling.
      properties.put("preCombineField", String.join(",", table.orderingFields()));
      if (description.properties().contains(ORDERING_FIELDS)) {
        properties.put(ORDERING_FIELDS, String.join(",", table.orderingFields()));
      }
    }
    properties.compute(VIEW, (key, earlier) -> MaterializedViews.isOne(table) ? "true" : null);
    properties.computeIfPresent("path", (key, earlier) -> table.location());
    Map<String, String> options = withoutDefinition(Scala.map(description.storage().properties()));
    options.keySet().removeIf("path"::equalsIgnoreCase);
    if (table.config().contains(FixedProperties.SCHEMA_ON_READ)) {
      properties.remove(FixedProperties.SCHEMA_ON_READ);
      options.put(
          FixedProperties.SCHEMA_ON_READ, table.config().getString(FixedProperties.SCHEMA_ON_READ));
      // Following a column's history, Hudi's reader for Hive takes the partition columns to be the
      // last in the files, and otherwise shifts values into other columns.
      List<String> order = HiveColumns.fileOrder(table);
      boolean last =
          order.subList(Math.max(0, order.size() - partitions.size()), order.size()).stream()
              .allMatch(name -> partitions.stream().anyMatch(name::equalsIgnoreCase));
      options.compute(HIVE_FOLLOWS_HISTORY, (key, earlier) -> last ? null : "false");
    }
    HudiEntries.viewOf(description)
        .ifPresent(view -> options.put(HudiEntries.READ_OPTIMIZED, view));
    // Hudi's Hive sync may have given a table's own name the read-optimized format.
    String inputFormat =
        Scala.optional(description.storage().inputFormat())
            .filter(name -> name.contains("Hoodie") && !Aliases.isAlias(description))
            .orElse(
                InputFormats.of(table.mergeOnRead() && !HudiEntries.isReadOptimized(description)));
    return CatalogTables.with(
        description,
        description.tableType(),
        CatalogTables.parquetStorage(new Path(table.location()).toUri(), inputFormat, options),
        columns(description.schema(), partitions, schema),
        partitions,
        properties);
  }

  /**
   * The entry is for other readers, who find the files' types there, and partition columns last.
   */
  static StructType columns(StructType earlier, List<String> partitions, TableSchema table) {
    StructType stored = (StructType) StorableTypes.stored(table.withHidden());
    List<StructField> fields = new ArrayList<>();
    HoodieRecord.HOODIE_META_COLUMNS.forEach(
        name -> fields.add(DataTypes.createStructField(name, DataTypes.StringType, true)));
    Arrays.stream(stored.fields())
        .filter(field -> partitions.stream().noneMatch(field.name()::equalsIgnoreCase))
        .forEach(fields::add);
    for (String name : partitions) {
      StructField column =
          column(stored, name)
              .orElseGet(
                  () ->
                      column(earlier, name)
                          .orElse(DataTypes.createStructField(name, DataTypes.StringType, true)));
      fields.add(new StructField(name, column.dataType(), true, column.metadata()));
    }
    fields.replaceAll(field -> HiveColumns.commentedAs(earlier, field));
    return DataTypes.createStructType(fields);
  }

  private static Optional<StructField> column(StructType columns, String name) {
    int index = FieldPath.indexOf(columns, name);
    return index < 0 ? Optional.empty() : Optional.of(columns.fields()[index]);
  }

  /**
   * Leaves out the key, ordering and type in all their spellings, for one spelling to take over.
   */
  private static Map<String, String> withoutDefinition(Map<String, String> properties) {
    List<String> definition =
        Arrays.asList(
            TableProperties.PRIMARY_KEY, TableProperties.ORDERING_FIELDS, TableProperties.TYPE);
    properties
        .keySet()
        .removeIf(name -> TableProperties.hudiKey(name).filter(definition::contains).isPresent());
    return properties;
  }

  public static boolean isView(CatalogTable entry) {
    return entry.properties().contains(VIEW) && !Aliases.isAlias(entry);
  }

  /** Whether a property of an entry is bookkeeping, and not something that a user set. */
  public static boolean isInternal(String property) {
    return Arrays.asList(
            "path",
            "provider",
            "transient_lastDdlTime",
            "serialization.format",
            "last_modified_by",
            "last_modified_time",
            HIVE_FOLLOWS_HISTORY,
            VIEW,
            HiveEntries.COLUMNS_BEHIND,
            HivePartitions.SYNCED,
            HivePartitions.SYNCED_COMPLETION)
        .contains(property);
  }
}
