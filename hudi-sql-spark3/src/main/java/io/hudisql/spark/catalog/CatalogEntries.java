package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.schema.StorableTypes;
import io.hudisql.spark.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Writes a table's entry in the shape that Hudi's own SQL gives one, so that either can use it. */
public final class CatalogEntries {
  private CatalogEntries() {}

  public static void create(SparkSession session, CatalogTable description, Snapshot snapshot) {
    session.sessionState().catalog().createTable(describe(description, snapshot), false, false);
  }

  /** Puts back an entry exactly as it was. */
  static void restore(SparkSession session, CatalogTable entry) {
    session.sessionState().catalog().createTable(entry, false, false);
  }

  /** Brings the entry's columns and properties in line with the table. */
  public static void update(SparkSession session, CatalogTable entry, Snapshot snapshot) {
    SessionCatalog catalog = session.sessionState().catalog();
    CatalogTable current = describe(entry, snapshot);
    catalog
        .externalCatalog()
        .alterTableDataSchema(entry.database(), entry.identifier().table(), current.dataSchema());
    catalog.alterTable(current);
    catalog.invalidateCachedTable(entry.identifier());
  }

  private static CatalogTable describe(CatalogTable description, Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    TableSchema schema = new TableSchema(table, Arrays.asList(description.schema().fieldNames()));
    List<String> partitions =
        schema.partitionFields().stream()
            .filter(field -> !field.isNested())
            .map(FieldPath::name)
            .collect(Collectors.toList());
    List<StructField> fields = new ArrayList<>();
    HoodieRecord.HOODIE_META_COLUMNS.forEach(
        name -> fields.add(DataTypes.createStructField(name, DataTypes.StringType, true)));
    Arrays.stream(schema.columns().fields())
        .filter(field -> !partitions.contains(field.name()))
        .map(CatalogEntries::stored)
        .forEach(fields::add);
    partitions.forEach(name -> fields.add(stored(schema.columns().apply(name))));

    Map<String, String> properties = withoutDefinition(Scala.map(description.properties()));
    properties.put("type", table.mergeOnRead() ? "mor" : "cow");
    if (table.keyed()) {
      properties.put("primaryKey", String.join(",", table.keyFields()));
    }
    if (!schema.orderingFields().isEmpty()) {
      properties.put("preCombineField", String.join(",", table.orderingFields()));
    }
    CatalogStorageFormat storage =
        CatalogTables.storage(
            new Path(table.location()).toUri(),
            withoutDefinition(Scala.map(description.storage().properties())));
    return CatalogTables.with(
        description,
        description.tableType(),
        storage,
        DataTypes.createStructType(fields),
        partitions,
        properties);
  }

  /** The entry is for other readers, who find the files' types there. */
  private static StructField stored(StructField column) {
    return ((StructType) StorableTypes.stored(new StructType().add(column))).fields()[0];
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
}
