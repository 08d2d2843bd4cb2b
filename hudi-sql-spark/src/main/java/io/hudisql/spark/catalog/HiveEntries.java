package io.hudisql.spark.catalog;

import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Writes entries through Spark's client of the Hive metastore. The catalog above that client would
 * store a placeholder format and schema for a provider that it does not know.
 */
final class HiveEntries {
  private static final String SCHEMA = "spark.sql.sources.schema";
  private static final int LONGEST_PROPERTY = 4000;
  private static final int LONGEST_COMMENT = 255;

  private final HiveClient client;

  HiveEntries(SparkSession session) {
    client = ((HiveExternalCatalog) session.sharedState().externalCatalog().unwrapped()).client();
  }

  void create(CatalogTable entry) {
    client.createTable(
        raw(entry, forHive(entry.dataSchema()), forHive(entry.partitionSchema())), false);
  }

  void alter(CatalogTable entry) {
    CatalogTable stored = client.getTable(entry.database(), entry.identifier().table());
    StructType columns = forHive(entry.dataSchema());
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

  private static StructType forHive(StructType columns) {
    return new StructType(
        Arrays.stream(columns.fields()).map(HiveEntries::forHive).toArray(StructField[]::new));
  }

  private static StructField forHive(StructField field) {
    // Hive's one timestamp type has no zone.
    DataType type =
        DataType.fromJson(
            field.dataType().json().replaceAll("(ype\":|^)\"timestamp_ntz\"", "$1\"timestamp\""));
    StructField column = DataTypes.createStructField(field.name(), type, true);
    return Scala.optional(field.getComment())
        .map(
            comment ->
                column.withComment(
                    comment.substring(0, Math.min(comment.length(), LONGEST_COMMENT))))
        .orElse(column);
  }
}
