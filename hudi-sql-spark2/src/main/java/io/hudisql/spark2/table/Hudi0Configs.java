package io.hudisql.spark2.table;

import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.WriteConcurrencyMode;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.config.HoodieCompactionConfig;
import org.apache.hudi.config.HoodieStorageConfig;
import org.apache.hudi.config.HoodieWriteConfig;

/** The settings under which Hudi 0.11's write client works for us. */
public final class Hudi0Configs {
  /** The user's settings that reach Hudi. What the others would ask for, we do ourselves. */
  private static final String PASSED_ON =
      "hoodie\\.(write\\.lock|write\\.commit\\.callback|metadata|metrics|logfile|client\\.heartbeat|consistency|filesystem\\.operation)\\..*";

  private Hudi0Configs() {}

  /** The table's lock is held, so Hudi takes none. It runs no table service on its own. */
  public static HoodieWriteConfig forWrite(Hudi0Snapshot snapshot, Map<String, String> more)
      throws IOException {
    Hudi0Definition table = snapshot.definition();
    Properties properties = passedOn(table);
    // Hudi deletes a metadata table, or one of its indexes, that the settings do not name.
    boolean hasMetadata = !new MetaFolder(snapshot.metaClient()).list("metadata").isEmpty();
    properties.put(
        HoodieMetadataConfig.ENABLE.key(),
        Boolean.toString(
            hasMetadata || table.settings().flag(HoodieMetadataConfig.ENABLE.key(), false)));
    List<String> indexes = new ArrayList<>(table.config().getMetadataPartitions());
    indexes.addAll(table.config().getMetadataPartitionsInflight());
    if (indexes.contains("column_stats")) {
      properties.put(HoodieMetadataConfig.ENABLE_METADATA_INDEX_COLUMN_STATS.key(), "true");
    }
    if (indexes.contains("bloom_filters")) {
      properties.put(HoodieMetadataConfig.ENABLE_METADATA_INDEX_BLOOM_FILTER.key(), "true");
    }
    properties.put(HoodieCompactionConfig.FAILED_WRITES_CLEANER_POLICY.key(), "LAZY");
    properties.put(HoodieCompactionConfig.AUTO_CLEAN.key(), "false");
    properties.put(HoodieCompactionConfig.AUTO_ARCHIVE.key(), "false");
    // Spark's legacy layout has decimals and maps as Avro's writer does.
    properties.put(HoodieStorageConfig.PARQUET_WRITE_LEGACY_FORMAT_ENABLED.key(), "true");
    properties.put(HoodieStorageConfig.PARQUET_OUTPUT_TIMESTAMP_TYPE.key(), "TIMESTAMP_MICROS");
    more.forEach(properties::setProperty);
    return builder(table, properties).build();
  }

  public static HoodieWriteConfig forLock(Hudi0Definition table) {
    Properties properties = passedOn(table);
    properties.put(HoodieCompactionConfig.FAILED_WRITES_CLEANER_POLICY.key(), "LAZY");
    return builder(table, properties)
        .withWriteConcurrencyMode(WriteConcurrencyMode.OPTIMISTIC_CONCURRENCY_CONTROL)
        .build();
  }

  private static Properties passedOn(Hudi0Definition table) {
    Properties properties = new Properties();
    table
        .settings()
        .asMap()
        .forEach(
            (key, value) -> {
              if (key.matches(PASSED_ON)) {
                properties.setProperty(key, value);
              }
            });
    return properties;
  }

  private static HoodieWriteConfig.Builder builder(Hudi0Definition table, Properties properties) {
    return HoodieWriteConfig.newBuilder()
        .withProperties(properties)
        .withPath(table.location())
        .forTable(table.config().getTableName())
        .withSchema(table.schemaJson())
        .withAutoCommit(false)
        .withEmbeddedTimelineServerEnabled(false)
        .withMarkersType(MarkerType.DIRECT.name())
        // Otherwise a commit unpersists every RDD of the application.
        .withReleaseResourceEnabled(false);
  }
}
