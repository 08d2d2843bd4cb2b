package io.hudisql.spark.compat;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.StructType;

/** Builds entries of Spark's session catalog. */
public final class CatalogTables {
  private CatalogTables() {}

  public static CatalogTable with(
      CatalogTable table,
      CatalogTableType type,
      CatalogStorageFormat storage,
      StructType schema,
      List<String> partitionColumns,
      Map<String, String> properties) {
    return new CatalogTable(
        table.identifier(),
        type,
        storage,
        schema,
        Scala.option("hudi"),
        Scala.seq(partitionColumns),
        Scala.none(),
        table.owner(),
        table.createTime(),
        table.lastAccessTime(),
        table.createVersion(),
        Scala.immutable(properties),
        table.stats(),
        table.viewText(),
        table.comment(),
        table.unsupportedFeatures(),
        table.tracksPartitionsInCatalog(),
        table.schemaPreservesCase(),
        table.ignoredProperties(),
        table.viewOriginalText());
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

  public static CatalogStorageFormat storage(URI location, Map<String, String> options) {
    return new CatalogStorageFormat(
        Scala.option(location),
        Scala.none(),
        Scala.none(),
        Scala.none(),
        false,
        Scala.immutable(options));
  }
}
