package io.hudisql.core.snapshot;

import io.hudisql.core.table.IndexNames;
import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;

/** Looks keys up in the metadata table's record index. */
public final class RecordIndex {
  private static final int MOST_PARTITIONS = 8;

  private RecordIndex() {}

  public static boolean isPartitioned(Snapshot snapshot) {
    return snapshot
        .metaClient()
        .getIndexForMetadataPartition(IndexNames.RECORD)
        .map(HoodieRecordIndex::isPartitioned)
        .orElse(false);
  }

  /** Those of the slices that hold one of the keys; nothing if the index cannot tell. */
  public static Optional<List<Slice>> slicesWith(
      Snapshot snapshot, List<Slice> slices, List<String> keys) {
    boolean partitioned = isPartitioned(snapshot);
    Set<String> partitions = slices.stream().map(Slice::partition).collect(Collectors.toSet());
    // A table-wide index holds one place for a key, so it misleads where keys repeat across
    // partitions.
    boolean oneEntryPerRow =
        partitioned
            ? partitions.size() <= MOST_PARTITIONS
            : snapshot.definition().settings().globalIndex()
                || snapshot.definition().partitionFields().isEmpty();
    // It holds one place for duplicates too, which other writers may have left.
    if (!oneEntryPerRow || !snapshot.definition().createdHere() || keys.isEmpty()) {
      return Optional.empty();
    }
    Set<String> fileIds =
        snapshot.readMetadata(
            metadata -> {
              Set<String> found = new HashSet<>();
              Map<String, List<FileSlice>> groups =
                  partitioned
                      ? metadata.getBucketizedFileGroupsForPartitionedRLI(
                          MetadataPartitionType.RECORD_INDEX)
                      : Collections.emptyMap();
              for (String partition : partitioned ? partitions : Collections.singleton("")) {
                // Within a partition, Hudi looks for all keys in the file group of the first.
                int count = groups.containsKey(partition) ? groups.get(partition).size() : 1;
                for (List<String> some :
                    keys.stream()
                        .collect(
                            Collectors.groupingBy(
                                key ->
                                    HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(
                                        key, count)))
                        .values()) {
                  metadata
                      .readRecordIndexLocationsWithKeys(
                          HoodieListData.eager(some),
                          partitioned ? Option.of(partition) : Option.empty())
                      .values()
                      .collectAsList()
                      .forEach(place -> found.add(place.getFileId()));
                }
              }
              return found;
            });
    // The index answers for the latest commit, which must still be this snapshot's.
    boolean current =
        Commits.completed(snapshot.handle().open())
            .getInstants()
            .equals(snapshot.commits().getInstants());
    return current
        ? Optional.of(
            slices.stream()
                .filter(slice -> fileIds.contains(slice.fileId()))
                .collect(Collectors.toList()))
        : Optional.empty();
  }
}
