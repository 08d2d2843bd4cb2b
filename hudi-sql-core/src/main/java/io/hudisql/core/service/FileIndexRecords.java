package io.hudisql.core.service;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;

/** What one commit adds to the indexes of files, column statistics and partition statistics. */
final class FileIndexRecords {
  private final Map<String, List<HoodieRecord<?>>> upserts = new TreeMap<>();
  private final Map<String, List<String>> deletes = new TreeMap<>();

  FileIndexRecords(
      Snapshot before, String instant, HoodieCommitMetadata commit, List<WrittenFile> files) {
    TableDefinition table = before.definition();
    for (HoodieRecord<?> record :
        HoodieTableMetadataUtil.convertMetadataToFilesPartitionRecords(commit, instant)) {
      add(record);
    }
    if (table.indexes().contains(IndexNames.COLUMN_STATS)) {
      files.forEach(
          file ->
              ColumnRange.fileRecords(file.stat().getPartitionPath(), file.ranges().values())
                  .forEach(this::add));
    }
    if (table.indexes().contains(IndexNames.PARTITION_STATS)) {
      Map<String, List<Slice>> after = new HashMap<>();
      Set<String> partitions = CommitContents.touchedPartitions(commit);
      before.slices(partitions); // Loads them in one lookup.
      partitions.forEach(
          partition -> after.put(partition, before.slicesAfter(partition, instant, commit)));
      addPartitionStats(before, after);
    }
  }

  private void addPartitionStats(Snapshot snapshot, Map<String, List<Slice>> partitions) {
    IndexedColumns indexed = IndexedColumns.of(snapshot.metaClient(), snapshot.definition());
    ColumnStats stats =
        new ColumnStats(
            snapshot,
            partitions.values().stream().flatMap(List::stream).collect(Collectors.toList()),
            indexed.names());
    partitions.forEach(
        (partition, slices) -> {
          for (String column : indexed.names()) {
            List<ColumnRange> ranges =
                slices.stream()
                    .flatMap(slice -> stats.ranges(slice, column).stream())
                    .filter(Optional::isPresent)
                    .map(Optional::get)
                    .filter(range -> range.values() > 0)
                    .collect(Collectors.toList());
            if (ranges.isEmpty()) {
              deletes
                  .computeIfAbsent(IndexNames.PARTITION_STATS, index -> new ArrayList<>())
                  .add(HoodieTableMetadataUtil.getPartitionStatsIndexKey(partition, column));
            } else {
              ColumnRange.partitionRecords(partition, column, ranges, indexed).forEach(this::add);
            }
          }
        });
  }

  private void add(HoodieRecord<?> record) {
    upserts.computeIfAbsent(record.getPartitionPath(), index -> new ArrayList<>()).add(record);
  }

  Set<String> indexes() {
    Set<String> indexes = new TreeSet<>(upserts.keySet());
    indexes.addAll(deletes.keySet());
    return indexes;
  }

  List<HoodieRecord<?>> upserts(String index) {
    return upserts.getOrDefault(index, Collections.emptyList());
  }

  List<String> deletedKeys(String index) {
    return deletes.getOrDefault(index, Collections.emptyList());
  }
}
