package io.hudisql.spark.compat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.StructType;

/** The calls that Spark 2.4 spells in its own way. Each Spark line has a class of this name. */
public final class SparkAdapter {
  public static final String SPARK_LINE = "2.4";
  public static final String HUDI_BUNDLE = "org.apache.hudi:hudi-spark-bundle_2.11:0.11.1";

  private SparkAdapter() {}

  /** The session as Spark's internals take it. */
  public static SparkSession classic(SparkSession session) {
    return session;
  }

  /** An entry with nothing set but these. */
  static CatalogTable entry(
      TableIdentifier name,
      CatalogTableType type,
      CatalogStorageFormat storage,
      StructType schema) {
    return new CatalogTable(
        name,
        type,
        storage,
        schema,
        Scala.none(),
        Scala.emptySeq(),
        Scala.none(),
        "",
        System.currentTimeMillis(),
        -1,
        org.apache.spark.package$.MODULE$.SPARK_VERSION(),
        Scala.immutable(Collections.emptyMap()),
        Scala.none(),
        Scala.none(),
        Scala.none(),
        Scala.emptySeq(),
        false,
        true,
        Scala.immutable(Collections.emptyMap()));
  }

  /** The entry with the name, type, storage and schema of {@code head}, and these other parts. */
  static CatalogTable entry(
      CatalogTable table,
      CatalogTable head,
      scala.Option<String> provider,
      List<String> partitionColumns,
      scala.Option<BucketSpec> buckets,
      Map<String, String> properties,
      scala.Option<String> comment) {
    return new CatalogTable(
        head.identifier(),
        head.tableType(),
        head.storage(),
        head.schema(),
        provider,
        Scala.seq(partitionColumns),
        buckets,
        table.owner(),
        table.createTime(),
        table.lastAccessTime(),
        table.createVersion(),
        Scala.immutable(properties),
        table.stats(),
        table.viewText(),
        comment,
        table.unsupportedFeatures(),
        table.tracksPartitionsInCatalog(),
        table.schemaPreservesCase(),
        table.ignoredProperties());
  }
}
