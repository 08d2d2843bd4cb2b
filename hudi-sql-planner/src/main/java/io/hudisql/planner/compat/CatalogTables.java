package io.hudisql.planner.compat;

import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Builds entries of Spark's session catalog. */
public final class CatalogTables {
  private CatalogTables() {}

  public static TableIdentifier name(@Nullable String database, String table) {
    return new TableIdentifier(table, Scala.option(database));
  }

  /** A name in the same database. */
  public static TableIdentifier sibling(TableIdentifier other, String table) {
    return new TableIdentifier(table, other.database());
  }

  public static CatalogTable with(
      CatalogTable table,
      CatalogTableType type,
      CatalogStorageFormat storage,
      StructType schema,
      List<String> partitionColumns,
      Map<String, String> properties) {
    return SparkCall.COPY_ENTRY.on(
        table,
        table.identifier(),
        type,
        storage,
        schema,
        Scala.option("hudi"),
        Scala.seq(partitionColumns),
        Scala.none(),
        Scala.immutable(properties),
        table.comment());
  }

  public static CatalogTable withType(CatalogTable table, CatalogTableType type) {
    return with(
        table,
        type,
        table.storage(),
        table.schema(),
        Scala.list(table.partitionColumnNames()),
        Scala.map(table.properties()));
  }

  /** A table that is yet to be created: external if its storage has a location. */
  public static CatalogTable describe(
      TableIdentifier name,
      String provider,
      CatalogStorageFormat storage,
      StructType schema,
      List<String> partitionColumns,
      Map<String, String> properties) {
    CatalogTableType type =
        storage.locationUri().isDefined()
            ? CatalogTableType.EXTERNAL()
            : CatalogTableType.MANAGED();
    CatalogTable bare = SparkCall.ENTRY.call(name, type, storage, schema);
    return SparkCall.COPY_ENTRY.on(
        bare,
        name,
        type,
        storage,
        schema,
        Scala.option(provider),
        Scala.seq(partitionColumns),
        Scala.none(),
        Scala.immutable(properties),
        Scala.none());
  }

  public static CatalogTable withViewText(CatalogTable table, @Nullable String text) {
    return SparkCall.COPY_VIEW_TEXT.on(table, Scala.option(text));
  }

  public static CatalogTable withName(CatalogTable table, TableIdentifier name) {
    return copy(table, name, table.storage(), table.properties(), table.comment());
  }

  public static CatalogTable withComment(CatalogTable table, @Nullable String comment) {
    return copy(
        table, table.identifier(), table.storage(), table.properties(), Scala.option(comment));
  }

  /** With other TBLPROPERTIES and OPTIONS. */
  public static CatalogTable withProperties(
      CatalogTable table, Map<String, String> properties, Map<String, String> options) {
    return copy(
        table,
        table.identifier(),
        withOptions(table.storage(), options),
        Scala.immutable(properties),
        table.comment());
  }

  public static CatalogTable withPartitions(
      CatalogTable table, List<String> partitionColumns, Map<String, String> properties) {
    return withColumns(table, table.schema(), partitionColumns, properties);
  }

  public static CatalogTable withColumns(
      CatalogTable table,
      StructType columns,
      List<String> partitionColumns,
      Map<String, String> properties) {
    return SparkCall.COPY_ENTRY.on(
        table,
        table.identifier(),
        table.tableType(),
        table.storage(),
        columns,
        table.provider(),
        Scala.seq(partitionColumns),
        table.bucketSpec(),
        Scala.immutable(properties),
        table.comment());
  }

  private static CatalogTable copy(
      CatalogTable table,
      TableIdentifier name,
      CatalogStorageFormat storage,
      scala.collection.immutable.Map<String, String> properties,
      scala.Option<String> comment) {
    return SparkCall.COPY_ENTRY.on(
        table,
        name,
        table.tableType(),
        storage,
        table.schema(),
        table.provider(),
        table.partitionColumnNames(),
        table.bucketSpec(),
        properties,
        comment);
  }

  public static CatalogTablePartition partition(
      scala.collection.immutable.Map<String, String> spec, URI location) {
    return new CatalogTablePartition(
        spec,
        storage(location, Collections.emptyMap()),
        Scala.immutable(Collections.emptyMap()),
        System.currentTimeMillis(),
        -1,
        Scala.none());
  }

  public static CatalogStorageFormat withOptions(
      CatalogStorageFormat storage, Map<String, String> options) {
    return SparkCall.COPY_STORAGE.on(storage, Scala.immutable(options));
  }

  public static CatalogStorageFormat parquetStorage(
      URI location, String inputFormat, Map<String, String> options) {
    return SparkCall.STORAGE.call(
        Scala.option(location),
        Scala.option(inputFormat),
        Scala.option("org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"),
        Scala.option("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"),
        false,
        Scala.immutable(options));
  }

  /** Its formats are abstract, so that a reader which knows no Iceberg fails. */
  public static CatalogStorageFormat icebergStorage(URI location) {
    return SparkCall.STORAGE.call(
        Scala.option(location),
        Scala.option("org.apache.hadoop.mapred.FileInputFormat"),
        Scala.option("org.apache.hadoop.mapred.FileOutputFormat"),
        Scala.option("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"),
        false,
        Scala.immutable(Collections.emptyMap()));
  }

  public static CatalogStorageFormat storage(URI location, Map<String, String> options) {
    return SparkCall.STORAGE.call(
        Scala.option(location),
        Scala.none(),
        Scala.none(),
        Scala.none(),
        false,
        Scala.immutable(options));
  }
}
