package io.hudisql.core.service;

import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.Retention;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.MetadataPartitionType;

/** Builds Hudi's write configuration so that it changes nothing about the table by itself. */
public final class HudiConfigs {
  private static final String GLOBAL_RECORD_INDEX =
      HoodieMetadataConfig.GLOBAL_RECORD_LEVEL_INDEX_ENABLE_PROP.key();
  private static final String PARTITIONED_RECORD_INDEX =
      HoodieMetadataConfig.RECORD_LEVEL_INDEX_ENABLE_PROP.key();
  static final String BUILT_BY_INDEXER = "hoodie.metadata.index.async";
  static final String METADATA_COMPACTION = "hoodie.metadata.compact.max.delta.commits";
  static final int METADATA_COMMITS_PER_COMPACTION = 20;

  /** The lock provider for Hudi's code that insists on one while our lock is held. */
  public static final String LOCK_ALREADY_HELD =
      "org.apache.hudi.client.transaction.lock.InProcessLockProvider";

  private HudiConfigs() {}

  /** The indexes that the table has; for a table of ours without commits, those it asks for. */
  public static Set<String> wantedIndexes(TableDefinition table) {
    Set<String> indexes = new TreeSet<>(table.indexes());
    Settings settings = table.settings();
    if (indexes.isEmpty() && table.createdHere() && settings.flag("hoodie.metadata.enable", true)) {
      indexes.add(IndexNames.FILES);
      if (settings.flag("hoodie.metadata.index.column.stats.enable", table.version() >= 8)) {
        indexes.add(IndexNames.COLUMN_STATS);
      }
      if (settings.flag("hoodie.metadata.index.bloom.filter.enable", false)) {
        indexes.add(IndexNames.BLOOM_FILTERS);
      }
      if (settings.indexType().contains("RECORD_")
          || partitionedRecordIndexAsked(settings)
          || settings.asksForGlobalRecordIndex()) {
        indexes.add(IndexNames.RECORD);
      }
    }
    return indexes;
  }

  private static boolean partitionedRecordIndexAsked(Settings settings) {
    return settings.indexType().equals("RECORD_LEVEL_INDEX")
        || settings.flag(PARTITIONED_RECORD_INDEX, false);
  }

  /** For Hudi's lock providers, which read the user's settings. */
  public static HoodieWriteConfig forLock(TableDefinition table) {
    return builder(table, userProperties(table)).build();
  }

  /** For calls made with the table's lock already held. */
  public static HoodieWriteConfig forServices(
      HoodieTableMetaClient metaClient, TableDefinition table, EngineType engine) {
    return builder(table, serviceProperties(metaClient, table)).withEngineType(engine).build();
  }

  /** The settings that {@link #forServices} gives, without Hudi's defaults. */
  public static Properties serviceProperties(
      HoodieTableMetaClient metaClient, TableDefinition table) {
    Properties properties = userProperties(table);
    properties
        .keySet()
        .removeIf(
            key ->
                key.toString().startsWith("hoodie.write.lock.")
                    || key.toString().startsWith("hoodie.bucket.")
                    || key.equals("hoodie.metadata.record.index.enable"));
    properties.putIfAbsent(METADATA_COMPACTION, Integer.toString(METADATA_COMMITS_PER_COMPACTION));
    Retention.policy(table.settings().asMap())
        .ifPresent(policy -> properties.put(Settings.CLEAN_POLICY, policy));
    properties.put(Settings.INDEX_TYPE, "SIMPLE");
    properties.put("hoodie.write.concurrency.mode", "SINGLE_WRITER");
    // Hudi's other policies would roll back a live writer that sends no heartbeat.
    properties.put("hoodie.clean.failed.writes.policy", "NEVER");
    properties.put("hoodie.embed.timeline.server", "false");
    properties.put("hoodie.write.markers.type", "DIRECT");
    properties.put("hoodie.write.auto.upgrade", "false");
    properties.put("hoodie.auto.adjust.lock.configs", "false");
    properties.put("hoodie.write.complex.keygen.validation.enable", "false");
    addIndexes(metaClient, table, properties);
    HoodieInstantTimeGenerator.setCommitTimeZone(table.config().getTimelineTimezone());
    return properties;
  }

  /** The same, with a few settings changed for one call. */
  public static HoodieWriteConfig forServices(
      Snapshot snapshot, EngineType engine, Map<String, String> changed) {
    Properties properties = serviceProperties(snapshot.metaClient(), snapshot.definition());
    properties.putAll(changed);
    return builder(snapshot.definition(), properties).withEngineType(engine).build();
  }

  /** Hudi drops, or leaves stale, each index that the configuration does not name. */
  private static void addIndexes(
      HoodieTableMetaClient metaClient, TableDefinition table, Properties properties) {
    Set<String> indexes = wantedIndexes(table);
    boolean partitioned =
        metaClient
            .getIndexForMetadataPartition(IndexNames.RECORD)
            .map(HoodieRecordIndex::isPartitioned)
            .orElse(partitionedRecordIndexAsked(table.settings()));
    Map<String, Boolean> flags = new HashMap<>();
    flags.put("hoodie.metadata.enable", !indexes.isEmpty());
    flags.put(
        "hoodie.metadata.index.column.stats.enable", indexes.contains(IndexNames.COLUMN_STATS));
    flags.put(
        "hoodie.metadata.index.bloom.filter.enable", indexes.contains(IndexNames.BLOOM_FILTERS));
    flags.put(GLOBAL_RECORD_INDEX, indexes.contains(IndexNames.RECORD) && !partitioned);
    flags.put(PARTITIONED_RECORD_INDEX, indexes.contains(IndexNames.RECORD) && partitioned);
    flags.put(
        "hoodie.metadata.index.secondary.enable",
        indexes.stream().anyMatch(index -> index.startsWith(IndexNames.SECONDARY)));
    flags.put(
        "hoodie.metadata.index.expression.enable",
        indexes.stream().anyMatch(index -> index.startsWith(IndexNames.EXPRESSION)));
    // Otherwise each writer takes a named index for unbuilt and lists the whole table, which also
    // leaves its reader in a state that does not survive being sent to executors.
    flags.put(
        BUILT_BY_INDEXER,
        indexes.stream().anyMatch(MetadataPartitionType::isExpressionOrSecondaryIndex));
    flags.put("hoodie.metadata.auto.delete.partitions", false);
    flags.put("hoodie.metadata.streaming.write.enabled", false);
    flags.forEach((key, value) -> properties.put(key, value.toString()));
    if (indexes.contains(IndexNames.COLUMN_STATS)) {
      properties.put(
          HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS.key(),
          String.join(",", IndexedColumns.of(metaClient, table).names()));
    }
  }

  private static Properties userProperties(TableDefinition table) {
    Properties properties = new Properties();
    table.settings().asMap().forEach(properties::setProperty);
    return properties;
  }

  private static HoodieWriteConfig.Builder builder(TableDefinition table, Properties properties) {
    return HoodieWriteConfig.newBuilder()
        .withProperties(properties)
        .withPath(table.location())
        .forTable(table.config().getTableName())
        .withSchema(table.schemaJson())
        // Hudi takes no lower version. Such a table comes here only to be upgraded.
        .withWriteTableVersion(Math.max(6, table.version()));
  }
}
