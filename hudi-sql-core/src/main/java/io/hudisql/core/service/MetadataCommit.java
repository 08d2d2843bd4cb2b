package io.hudisql.core.service;

import io.hudisql.core.timeline.Instants;
import io.hudisql.core.timeline.PartitionFile;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.IndexLog;
import io.hudisql.core.write.LogFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieHFileDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePath;

/**
 * One delta commit on the metadata table, as files for an entry of the commit log. Hudi's writer
 * makes the same, but first reads back statistics that we already hold, and takes ten times as
 * long.
 */
final class MetadataCommit {
  private static final String ACTION = HoodieTimeline.DELTA_COMMIT_ACTION;
  private static final String SCHEMA = HoodieMetadataRecord.getClassSchema().toString();

  private final HoodieTableMetaClient metadata;
  private final String instant;
  private final HoodieCommitMetadata commit = new HoodieCommitMetadata();
  private final Map<String, byte[]> content = new HashMap<>();

  MetadataCommit(HoodieTableMetaClient metadata, String instant) {
    this.metadata = metadata;
    this.instant = instant;
    commit.setOperationType(WriteOperationType.UPSERT_PREPPED);
    commit.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, SCHEMA);
  }

  /**
   * Adds one index's share of the records.
   *
   * @param names the files that the index has
   */
  void add(String index, Set<String> names, FileIndexRecords records) throws IOException {
    List<String> groups = IndexGroups.among(names);
    if (groups.isEmpty()) {
      throw new IOException(
          "The index " + index + " of " + metadata.getBasePath() + " has no files");
    }
    declare(index, names);
    for (String group : groups) {
      Predicate<String> belongs =
          key ->
              groups
                  .get(HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(key, groups.size()))
                  .equals(group);
      List<HoodieRecord<?>> upserts =
          records.upserts(index).stream()
              .filter(record -> belongs.test(record.getRecordKey()))
              .sorted(Comparator.comparing(HoodieRecord::getRecordKey))
              .collect(Collectors.toList());
      List<String> deletes =
          records.deletedKeys(index).stream().filter(belongs).collect(Collectors.toList());
      if (!upserts.isEmpty() || !deletes.isEmpty()) {
        addLog(index, group, upserts, deletes);
      }
    }
  }

  /** An index that Hudi built empty lacks the file by which its compaction and readers find it. */
  void declare(String index, Set<String> names) throws IOException {
    if (!names.contains(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX)) {
      content.putAll(PartitionFile.of(index, instant));
    }
  }

  /** For a log that is in place already. */
  void addWritten(HoodieWriteStat log) {
    commit.addWriteStat(log.getPartitionPath(), log);
  }

  /** Starts an index. As in Hudi, an empty log stands for each file group. */
  void addEmpty(MetadataPartitionType index, int groups) throws IOException {
    String folder = index.getPartitionPath();
    content.putAll(PartitionFile.of(folder, instant));
    HoodieLogBlock nothing =
        new HoodieDeleteBlock(
            Collections.emptyList(),
            Collections.singletonMap(HeaderMetadataType.INSTANT_TIME, instant));
    for (int group = 0; group < groups; group++) {
      content.put(
          logPath(
              folder,
              HoodieTableMetadataUtil.getFileIDForFileGroup(index, group, folder, Option.empty())),
          LogFile.bytesOf(metadata.getStorage(), Collections.singletonList(nothing)));
    }
  }

  /**
   * By their paths in the table itself. They can be put in any order, since readers ignore them all
   * while the table's own instant is pending.
   */
  Map<String, byte[]> files(String completionTime) throws IOException {
    Map<String, byte[]> files = new HashMap<>(content);
    // Only a rollback needs the pending files, and the commit that starts the indexes has none.
    if (!instant.startsWith(HoodieTableMetadata.SOLO_COMMIT_TIMESTAMP)) {
      files.putAll(Instants.requested(metadata, ACTION, instant));
      files.putAll(Instants.inflight(metadata, ACTION, instant, commit));
    }
    files.putAll(Instants.completed(metadata, ACTION, instant, completionTime, commit));
    return MetadataTable.inside(files);
  }

  private String logPath(String index, String group) {
    return index
        + "/"
        + FSUtils.makeLogFileName(group, HoodieLogFile.DELTA_EXTENSION, instant, 1, "0-0-0");
  }

  /** Without any record, it has an empty block. */
  @SuppressWarnings("rawtypes") // Hudi's block takes raw records.
  void addLog(String index, String group, List<HoodieRecord<?>> upserts, List<String> deletes)
      throws IOException {
    Map<HeaderMetadataType, String> header = IndexLog.header(instant);
    List<HoodieLogBlock> blocks = new ArrayList<>();
    if (!upserts.isEmpty()) {
      blocks.add(
          new HoodieHFileDataBlock(
              new ArrayList<HoodieRecord>(upserts), header, "GZ", metadata.getBasePath()));
    }
    if (!deletes.isEmpty() || blocks.isEmpty()) {
      blocks.add(
          new HoodieDeleteBlock(
              deletes.stream()
                  .map(key -> Pair.of(DeleteRecord.create(key, index), -1L))
                  .collect(Collectors.toList()),
              header));
    }
    byte[] log = LogFile.bytesOf(metadata.getStorage(), blocks);
    String path = logPath(index, group);
    content.put(path, log);
    addWritten(
        IndexLog.describe(
            index, new StoragePath(path).getName(), log.length, upserts.size(), deletes.size()));
  }
}
