package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.ColumnStatsIndexPrefixRawKey;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Compares what Hudi reads from a metadata table with the folders, footers and rows themselves. */
final class MetadataAudit {
  private static final List<String> COLUMNS = List.of("n", "ts", "v", "amount");

  private final Path location;
  private final HoodieTableMetaClient table;

  MetadataAudit(Path location) {
    this.location = location;
    table =
        HoodieTableMetaClient.builder()
            .setConf(new HadoopStorageConfiguration(new Configuration()))
            .setBasePath(location.toString())
            .build();
  }

  HoodieTableMetaClient table() {
    return table;
  }

  HoodieTableConfig config() {
    return table.getTableConfig();
  }

  /**
   * @param rows has the table as {@code t}
   */
  void run(SqlEngine rows) throws Exception {
    Set<String> indexes = config().getMetadataPartitions();
    if (indexes.isEmpty()) {
      assertThat(location.resolve(".hoodie/metadata")).doesNotExist();
      return;
    }
    HoodieMetadataConfig reading =
        HoodieMetadataConfig.newBuilder()
            .enable(true)
            .withMetadataIndexColumnStats(true)
            .withMetadataIndexBloomFilter(true)
            .build();
    try (HoodieTableMetadata metadata =
        new HoodieBackedTableMetadata(
            new HoodieLocalEngineContext(table.getStorageConf()),
            table.getStorage(),
            reading,
            location.toString())) {
      assertThat(indexedFiles(metadata)).as("the index of files").isEqualTo(listedFiles());
      for (String row :
          rows.rows(
              "SELECT _hoodie_partition_path, _hoodie_record_key, _hoodie_file_name FROM t")) {
        String[] cells = row.split("\\|", -1);
        if (indexes.contains("record_index")) {
          checkRecordIndex(metadata, cells[1], cells[0], cells[2]);
        }
        if (indexes.contains("bloom_filters") && cells[2].endsWith(".parquet")) {
          assertThat(metadata.getBloomFilter(cells[0], cells[2]).get().mightContain(cells[1]))
              .as("the bloom filter has %s", row)
              .isTrue();
        }
      }
      if (indexes.contains("column_stats")) {
        checkColumnStats(metadata);
      }
      if (indexes.contains("partition_stats")) {
        checkPartitionStats(metadata, rows);
      }
    }
  }

  private Map<String, Long> indexedFiles(HoodieTableMetadata metadata) throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    for (String partition : metadata.getAllPartitionPaths()) {
      for (StoragePathInfo file :
          metadata.getAllFilesInPartition(
              FSUtils.constructAbsolutePath(table.getBasePath(), partition))) {
        sizes.put(Path.of(partition, file.getPath().getName()).toString(), file.getLength());
      }
    }
    return sizes;
  }

  private Map<String, Long> listedFiles() throws IOException {
    try (Stream<Path> files = Files.walk(location)) {
      return files
          .filter(file -> !file.startsWith(location.resolve(".hoodie")))
          .filter(
              file ->
                  file.getFileName().toString().matches("(.*\\.parquet|.*\\.log\\..*)(?<!\\.crc)"))
          .collect(
              Collectors.toMap(
                  file -> location.relativize(file).toString(), file -> file.toFile().length()));
    }
  }

  private static void checkRecordIndex(
      HoodieTableMetadata metadata, String key, String partition, String file) {
    assertThat(
            metadata
                .readRecordIndexLocationsWithKeys(HoodieListData.eager(List.of(key)))
                .collectAsList())
        .as("the record index's entry for %s", key)
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.getRight().getPartitionPath()).isEqualTo(partition);
              assertThat(file).startsWith(entry.getRight().getFileId());
            });
  }

  private void checkColumnStats(HoodieTableMetadata metadata) throws IOException {
    HoodieIndexVersion version =
        HoodieTableMetadataUtil.existingIndexVersionOrDefault("column_stats", table);
    for (String file : listedFiles().keySet()) {
      if (file.endsWith(".parquet")) {
        Path path = Path.of(file);
        Pair<String, String> name =
            Pair.of(Objects.toString(path.getParent(), ""), path.getFileName().toString());
        Stream<String> indexed =
            metadata.getColumnStats(List.of(name), COLUMNS).getOrDefault(name, List.of()).stream()
                .filter(stats -> stats.getValueCount() != null && stats.getValueCount() > 0)
                .map(stats -> describe(HoodieColumnRangeMetadata.fromColumnStats(stats)));
        assertThat(indexed)
            .as("the statistics of %s", file)
            .containsExactlyInAnyOrderElementsOf(
                new ParquetUtils()
                        .readColumnStatsFromMetadata(
                            table.getStorage(),
                            new StoragePath(table.getBasePath(), file),
                            COLUMNS,
                            version)
                        .stream()
                        .map(MetadataAudit::describe)
                        .toList());
      }
    }
  }

  private static String describe(HoodieColumnRangeMetadata<?> range) {
    return "%s from %s to %s, %d of %d null"
        .formatted(
            range.getColumnName(),
            plain(range.getMinValue()),
            plain(range.getMaxValue()),
            range.getNullCount(),
            range.getValueCount());
  }

  private static Object plain(Object value) {
    return value instanceof BigDecimal decimal
        ? decimal.stripTrailingZeros().toPlainString()
        : value;
  }

  /** Logs make a partition's range wider than its rows', but it may never be narrower. */
  private static void checkPartitionStats(HoodieTableMetadata metadata, SqlEngine rows) {
    Map<String, HoodieColumnRangeMetadata<?>> ranges = new HashMap<>();
    for (HoodieRecord<HoodieMetadataPayload> record :
        metadata
            .getRecordsByKeyPrefixes(
                HoodieListData.eager(List.of(new ColumnStatsIndexPrefixRawKey("ts"))),
                "partition_stats",
                true)
            .collectAsList()) {
      HoodieMetadataColumnStats stats = record.getData().getColumnStatMetadata().get();
      ranges.put(stats.getFileName(), HoodieColumnRangeMetadata.fromColumnStats(stats));
    }
    for (String row :
        rows.rows("SELECT _hoodie_partition_path, min(ts), max(ts) FROM t GROUP BY 1")) {
      String[] cells = row.split("\\|", -1);
      assertThat(ranges).containsKey(cells[0]);
      assertThat((Long) ranges.get(cells[0]).getMinValue())
          .as(row)
          .isLessThanOrEqualTo(Long.parseLong(cells[1]));
      assertThat((Long) ranges.get(cells[0]).getMaxValue())
          .as(row)
          .isGreaterThanOrEqualTo(Long.parseLong(cells[2]));
    }
  }
}
