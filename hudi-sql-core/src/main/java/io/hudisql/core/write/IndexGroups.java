package io.hudisql.core.write;

import io.hudisql.core.snapshot.RecordIndex;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePath;

/** The file groups of the record index that hold some partitions' keys, numbered from 0. */
public final class IndexGroups implements Serializable {
  private static final long serialVersionUID = 1L;

  private final boolean byPartition;
  private final List<String> ids = new ArrayList<>();
  private final Set<String> newIds = new HashSet<>();

  /** The first number and the count, for each partition or for all under "". */
  private final Map<String, int[]> spans = new HashMap<>();

  public IndexGroups(Snapshot table, Set<String> partitions) throws IOException {
    byPartition = RecordIndex.isPartitioned(table);
    Map<String, List<String>> stored =
        among(table.filesOfIndex(IndexNames.RECORD)).stream()
            .collect(
                Collectors.groupingBy(
                    id ->
                        byPartition
                            ? HoodieTableMetadataUtil.getDataTablePartitionNameFromFileGroupName(id)
                            : ""));
    Set<String> known = byPartition ? new HashSet<>(table.partitions()) : Collections.singleton("");
    for (String scope : byPartition ? partitions : known) {
      List<String> own = stored.getOrDefault(scope, Collections.emptyList());
      if (byPartition && (own.isEmpty() || !known.contains(scope))) {
        own = firstGroups(table, scope, own.size());
        newIds.addAll(own);
      }
      if (own.isEmpty()) {
        throw new IOException("The record index of " + table.definition().name() + " has no files");
      }
      spans.put(scope, new int[] {ids.size(), own.size()});
      ids.addAll(own);
    }
  }

  /** A failed write may have left the files of some. */
  private static List<String> firstGroups(Snapshot table, String partition, int left) {
    return IntStream.range(0, Math.max(left, fewest(table.definition(), true)))
        .mapToObj(
            group ->
                HoodieTableMetadataUtil.getFileIDForFileGroup(
                    MetadataPartitionType.RECORD_INDEX,
                    group,
                    IndexNames.RECORD,
                    Option.of(partition)))
        .collect(Collectors.toList());
  }

  /** How many an index, or a partition of one, starts with. */
  public static int fewest(TableDefinition table, boolean byPartition) {
    return ConfigUtils.getIntWithAltKeys(
        TypedProperties.fromMap(table.settings().asMap()),
        byPartition
            ? HoodieMetadataConfig.RECORD_LEVEL_INDEX_MIN_FILE_GROUP_COUNT_PROP
            : HoodieMetadataConfig.GLOBAL_RECORD_LEVEL_INDEX_MIN_FILE_GROUP_COUNT_PROP);
  }

  /** An index keeps the file groups that it was built with; keys hash to them in this order. */
  public static List<String> among(Set<String> fileNames) {
    return fileNames.stream()
        .map(StoragePath::new)
        .filter(FSUtils::isDataFile)
        .map(FSUtils::getFileIdFromFilePath)
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }

  public int count() {
    return ids.size();
  }

  public int numberFor(String partition, String key) {
    int[] span = Objects.requireNonNull(spans.get(byPartition ? partition : ""));
    return span[0] + HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(key, span[1]);
  }

  public String id(int number) {
    return ids.get(number);
  }

  /** Those that the commit starts. Readers count them, so each needs a file. */
  public Set<String> newIds() {
    return newIds;
  }
}
