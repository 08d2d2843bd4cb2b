package io.hudisql.core.service;

import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.HudiClock;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.setting.Setting;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.config.HoodieCommonConfig;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.view.FileSystemViewStorageConfig;
import org.apache.hudi.config.HoodieCleanConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.hudi.metadata.MetadataPartitionType;

/** Builds Hudi's write configuration so that it changes nothing about the table by itself. */
public final class HudiConfigs {
  static final String BUILT_BY_INDEXER = HoodieMetadataConfig.ASYNC_INDEX_ENABLE.key();
  static final String METADATA_COMPACTION = Setting.METADATA_COMPACTION.key();
  static final int METADATA_COMMITS_PER_COMPACTION =
      Integer.parseInt(Setting.METADATA_COMPACTION.defaultValue().get());

  /** The lock provider for Hudi's code that insists on one while our lock is held. */
  public static final String LOCK_ALREADY_HELD =
      "org.apache.hudi.client.transaction.lock.InProcessLockProvider";

  private HudiConfigs() {}

  /** The indexes that the table has; for a table of ours without commits, those it asks for. */
  public static Set<String> wantedIndexes(TableDefinition table) {
    Set<String> indexes = new TreeSet<>(table.indexes());
    Settings settings = table.settings();
    if (indexes.isEmpty() && table.createdHere() && settings.flag(Setting.METADATA_TABLE)) {
      indexes.add(IndexNames.FILES);
      if (settings.flag(Setting.COLUMN_STATS.key(), table.version() >= 8)) {
        indexes.add(IndexNames.COLUMN_STATS);
      }
      if (settings.flag(Setting.BLOOM_FILTERS)) {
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

  static boolean partitionedRecordIndexAsked(Settings settings) {
    return settings.indexType().equals("RECORD_LEVEL_INDEX")
        || settings.flag(Setting.PARTITIONED_RECORD_INDEX);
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
                key.toString().startsWith(LockConfiguration.LOCK_PREFIX)
                    || key.toString().startsWith(Setting.HUDI_PREFIX + "bucket.")
                    || key.equals(Setting.OLDER_RECORD_INDEX.key()));
    properties.putIfAbsent(METADATA_COMPACTION, Integer.toString(METADATA_COMMITS_PER_COMPACTION));
    Retention.policy(table.settings().asMap())
        .ifPresent(policy -> properties.put(Settings.CLEAN_POLICY, policy));
    properties.put(Settings.INDEX_TYPE, "SIMPLE");
    properties.put(Setting.CONCURRENCY_MODE.key(), "SINGLE_WRITER");
    // Hudi's other policies would roll back a live writer that sends no heartbeat.
    properties.put(HoodieCleanConfig.FAILED_WRITES_CLEANER_POLICY.key(), "NEVER");
    properties.put(HoodieWriteConfig.EMBEDDED_TIMELINE_SERVER_ENABLE.key(), "false");
    // The jar carries neither that server nor RocksDB.
    properties.put(FileSystemViewStorageConfig.VIEW_TYPE.key(), "MEMORY");
    properties.put(HoodieCommonConfig.SPILLABLE_DISK_MAP_TYPE.key(), "BITCASK");
    properties.put(HoodieWriteConfig.MARKERS_TYPE.key(), "DIRECT");
    properties.put(HoodieWriteConfig.AUTO_UPGRADE_VERSION.key(), "false");
    properties.put(HoodieWriteConfig.AUTO_ADJUST_LOCK_CONFIGS.key(), "false");
    properties.put(HoodieWriteConfig.ENABLE_COMPLEX_KEYGEN_VALIDATION.key(), "false");
    if (!table.hasMetaFields()) {
      // Hudi's clients then make a key generator, whatever they are used for.
      Optional.ofNullable(table.config().getKeyGeneratorClassName())
          .ifPresent(name -> properties.put(HoodieWriteConfig.KEYGENERATOR_CLASS_NAME.key(), name));
      if (table.keyed()) {
        properties.put(
            KeyGeneratorOptions.RECORDKEY_FIELD_NAME.key(), String.join(",", table.keyFields()));
      }
      properties.put(
          KeyGeneratorOptions.PARTITIONPATH_FIELD_NAME.key(),
          String.join(",", table.partitionFields()));
    }
    addIndexes(metaClient, table, properties);
    HudiClock.setFor(table.location(), table.config().getTimelineTimezone());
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
    flags.put(Setting.METADATA_TABLE.key(), !indexes.isEmpty());
    flags.put(Setting.COLUMN_STATS.key(), indexes.contains(IndexNames.COLUMN_STATS));
    flags.put(Setting.BLOOM_FILTERS.key(), indexes.contains(IndexNames.BLOOM_FILTERS));
    flags.put(
        Setting.GLOBAL_RECORD_INDEX.key(), indexes.contains(IndexNames.RECORD) && !partitioned);
    flags.put(
        Setting.PARTITIONED_RECORD_INDEX.key(), indexes.contains(IndexNames.RECORD) && partitioned);
    flags.put(
        HoodieMetadataConfig.SECONDARY_INDEX_ENABLE_PROP.key(),
        indexes.stream().anyMatch(index -> index.startsWith(IndexNames.SECONDARY)));
    flags.put(
        HoodieMetadataConfig.EXPRESSION_INDEX_ENABLE_PROP.key(),
        indexes.stream().anyMatch(index -> index.startsWith(IndexNames.EXPRESSION)));
    // Otherwise each writer takes a named index for unbuilt and lists the whole table, which also
    // leaves its reader in a state that does not survive being sent to executors.
    flags.put(
        BUILT_BY_INDEXER,
        indexes.stream().anyMatch(MetadataPartitionType::isExpressionOrSecondaryIndex));
    flags.put(HoodieMetadataConfig.AUTO_DELETE_PARTITIONS.key(), false);
    flags.put(HoodieMetadataConfig.STREAMING_WRITE_ENABLED.key(), false);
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
