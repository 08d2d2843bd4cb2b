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
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePath;

/** The file groups of the record index that hold some partitions' keys, numbered from 0. */
public final class IndexGroups implements Serializable {
  private static final long serialVersionUID = 1L;

  /** As Hudi reckons. */
  private static final int BYTES_PER_KEY = 48;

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
        // A failed write may have left the files of some.
        own = named(scope, Math.max(own.size(), fewest(table.definition(), true)));
        newIds.addAll(own);
      }
      if (own.isEmpty()) {
        throw new IOException("The record index of " + table.definition().name() + " has no files");
      }
      add(scope, own);
    }
  }

  /**
   * Those of an index that is being built.
   *
   * @param rows how many each partition has
   */
  public IndexGroups(TableDefinition table, boolean byPartition, Map<String, Long> rows) {
    this.byPartition = byPartition;
    Map<String, Long> keys =
        byPartition
            ? rows
            : Collections.singletonMap("", rows.values().stream().mapToLong(Long::longValue).sum());
    keys.forEach((scope, count) -> add(scope, named(scope, enough(table, count))));
    newIds.addAll(ids);
  }

  private void add(String scope, List<String> own) {
    spans.put(scope, new int[] {ids.size(), own.size()});
    ids.addAll(own);
  }

  private List<String> named(String partition, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            group ->
                HoodieTableMetadataUtil.getFileIDForFileGroup(
                    MetadataPartitionType.RECORD_INDEX,
                    group,
                    IndexNames.RECORD,
                    byPartition ? Option.of(partition) : Option.empty()))
        .collect(Collectors.toList());
  }

  private int enough(TableDefinition table, long keys) {
    HoodieMetadataConfig config =
        HoodieMetadataConfig.newBuilder()
            .fromProperties(TypedProperties.fromMap(table.settings().asMap()))
            .build();
    return HoodieTableMetadataUtil.estimateFileGroupCount(
        MetadataPartitionType.RECORD_INDEX,
        () -> keys,
        BYTES_PER_KEY,
        fewest(table, byPartition),
        byPartition
            ? config.getRecordLevelIndexMaxFileGroupCount()
            : config.getGlobalRecordLevelIndexMaxFileGroupCount(),
        config.getRecordIndexGrowthFactor(),
        config.getRecordIndexMaxFileGroupSizeBytes());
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
        // Hudi's test for base files fails those of partitions whose names it has escaped.
        .filter(file -> FSUtils.isLogFile(file) || isBaseFile(file.getName()))
        .map(FSUtils::getFileIdFromFilePath)
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }

  private static boolean isBaseFile(String name) {
    return name.endsWith(HoodieFileFormat.HFILE.getFileExtension());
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
