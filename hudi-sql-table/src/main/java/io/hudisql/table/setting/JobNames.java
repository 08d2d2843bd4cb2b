package io.hudisql.table.setting;

/** Options that only a {@code format("hudi")} job takes. Those that end in a dot are prefixes. */
public final class JobNames {
  public static final String HIVE_SYNC = "hoodie.datasource.hive_sync.";
  public static final String SYNC_TOOL = "hoodie.meta.sync.client.tool.class";
  public static final String SYNC_SNAPSHOT_NAME = "hoodie.meta.sync.sync_snapshot_with_table_name";
  public static final String SYNC_ENABLED = "hoodie.datasource.meta.sync.enable";
  public static final String SYNC_SPARK_VERSION = "hoodie.meta_sync.spark.version";
  public static final String STREAM_START = "hoodie.datasource.streaming.startOffset";
  public static final String SET_NULL = "hoodie.write.set.null.for.missing.columns";
  public static final String DROP_COLUMNS =
      "hoodie.datasource.write.schema.allow.auto.evolution.column.drop";
  public static final String RECONCILE_SCHEMA = "hoodie.datasource.write.reconcile.schema";
  public static final String TABLE_NAME = "hoodie.table.name";
  public static final String DATABASE_NAME = "hoodie.database.name";
  public static final String STREAMING = "hoodie.datasource.write.streaming.";
  public static final String WRITE = "hoodie.datasource.write.";
  public static final String ASYNC_COMPACTION = "hoodie.datasource.compaction.async.enable";
  public static final String TABLE_SERVICES = "hoodie.table.services.enabled";
  public static final String RECORD_INDEX_MOVES_ROWS = "hoodie.record.index.update.partition.path";
  public static final String COMBINE = "hoodie.combine.before.insert";
  public static final String PARTITIONS_TO_DELETE = "hoodie.datasource.write.partitions.to.delete";

  private JobNames() {}
}
