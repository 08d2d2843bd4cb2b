package io.hudisql.bench;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A table format on Spark, with the settings that it needs and no others. */
enum Engine {
  OURS(
      "hudi-sql",
      "hudi",
      "type='cow'",
      "type='mor'",
      "spark.sql.extensions=io.hudisql.HudiSqlExtension"),
  PYSPARK("hudi-sql by PySpark", OURS),
  /** Ours as dbt meets it: behind Spark's Thrift server, with a Hive metastore. */
  JDBC(
      "hudi-sql by JDBC",
      "hudi",
      "type='cow'",
      "type='mor'",
      "spark.sql.extensions=io.hudisql.HudiSqlExtension",
      "spark.sql.catalogImplementation=hive"),
  /** Ours, with the table shown to Iceberg's readers. */
  SHOWN(
      "hudi-sql with Iceberg metadata",
      "hudi",
      "type='cow', 'hudi-sql.iceberg'='true'",
      "type='mor', 'hudi-sql.iceberg'='true'",
      "spark.sql.extensions=io.hudisql.HudiSqlExtension"),
  // Zstandard in place of Hudi's default gzip, which would flatter us.
  HUDI(
      "Hudi",
      "hudi",
      "type='cow', 'hoodie.parquet.compression.codec'='zstd'",
      "type='mor', 'hoodie.parquet.compression.codec'='zstd'",
      "spark.sql.extensions=org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.hudi.catalog.HoodieCatalog",
      "spark.serializer=org.apache.spark.serializer.KryoSerializer",
      "spark.kryo.registrator=org.apache.spark.HoodieSparkKryoRegistrar"),
  /** Stock Hudi as those set it who need speed: a bucket index finds a key's file by its hash. */
  TUNED("Hudi, tuned", HUDI),
  DELTA(
      "Delta",
      "delta",
      "'delta.enableDeletionVectors'='false'",
      "'delta.enableDeletionVectors'='true'",
      "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
      "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
      "spark.databricks.delta.snapshotPartitions=2"),
  ICEBERG(
      "Iceberg",
      "iceberg",
      "'format-version'='2'",
      "'format-version'='3', 'write.merge.mode'='merge-on-read', 'write.update.mode'='merge-on-read', 'write.delete.mode'='merge-on-read'",
      "spark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
      "spark.sql.catalog.lake.type=hadoop",
      "spark.sql.catalog.lake.warehouse=warehouse",
      "spark.sql.defaultCatalog=lake");

  final String title;

  /** The format's name in SQL, and that of its folder of jars. */
  final String format;

  private final String copyOnWrite;
  private final String mergeOnRead;
  private final String settings;

  Engine(String title, String format, String copyOnWrite, String mergeOnRead, String... settings) {
    this.title = title;
    this.format = format;
    this.copyOnWrite = copyOnWrite;
    this.mergeOnRead = mergeOnRead;
    this.settings = String.join(" ", settings);
  }

  Engine(String title, Engine like) {
    this(title, like.format, like.copyOnWrite, like.mergeOnRead, like.settings);
  }

  boolean isOurs() {
    return settings.contains("io.hudisql.");
  }

  boolean isStockHudi() {
    return this == HUDI || this == TUNED;
  }

  List<String> settings() {
    return Arrays.asList(settings.split(" ", -1));
  }

  /** Iceberg's catalog of folders commits by renaming, so on S3 it gets one in a local file. */
  List<String> settingsOnS3() {
    if (isStockHudi()) {
      // Reading its metadata table, it uses up S3A's default pool.
      return Collections.singletonList("spark.hadoop.fs.s3a.connection.maximum=10000");
    }
    return this == ICEBERG
        ? Arrays.asList(
            "spark.sql.catalog.lake.type=jdbc", "spark.sql.catalog.lake.uri=jdbc:sqlite:catalog.db")
        : Collections.emptyList();
  }

  String dialect(String sql, String tableType) {
    return sql.replace("USING hudi", "USING " + format)
        .replace("primaryKey=", (this == TUNED ? bucketIndex() : "") + "primaryKey=")
        .replace("$TYPE", tableType.equals("cow") ? copyOnWrite : mergeOnRead);
  }

  /** A bucket for each core. Hudi's CTAS is a bulk insert already. */
  private static String bucketIndex() {
    return "'hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='"
        + Runtime.getRuntime().availableProcessors()
        + "', ";
  }
}
