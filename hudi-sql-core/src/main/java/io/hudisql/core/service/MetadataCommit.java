package io.hudisql.core.service;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.LogFile;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieMetadataRecord;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieHFileDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * One delta commit on the metadata table, written as log files directly. Hudi's writer makes the
 * same files, but first reads back statistics that we already hold, and takes ten times as long.
 */
final class MetadataCommit {
  private static final String ACTION = HoodieTimeline.DELTA_COMMIT_ACTION;
  private static final String SCHEMA = HoodieMetadataRecord.getClassSchema().toString();
  private static final String BLOCK_SCHEMA =
      HoodieSchemaUtils.addMetadataFields(HoodieSchema.parse(SCHEMA)).toString();

  private final HoodieTableMetaClient metadata;
  private final ZoneId zone;
  private final String instant;
  private final HoodieCommitMetadata commit = new HoodieCommitMetadata();

  MetadataCommit(HoodieTableMetaClient metadata, ZoneId zone, String instant) {
    this.metadata = metadata;
    this.zone = zone;
    this.instant = instant;
    commit.setOperationType(WriteOperationType.UPSERT_PREPPED);
    commit.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, SCHEMA);
  }

  void write(FileIndexRecords records) throws IOException {
    Instants.request(metadata, ACTION, instant);
    Instants.start(metadata, ACTION, instant, commit);
    for (String index : records.indexes()) {
      List<String> groups = fileGroups(index);
      declare(index);
      for (String group : groups) {
        Predicate<String> belongs =
            key ->
                groups
                    .get(HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(key, groups.size()))
                    .equals(group);
        writeLog(
            index,
            group,
            records.upserts(index).stream()
                .filter(record -> belongs.test(record.getRecordKey()))
                .sorted(Comparator.comparing(HoodieRecord::getRecordKey))
                .collect(Collectors.toList()),
            records.deletedKeys(index).stream()
                .filter(belongs)
                .map(key -> Pair.of(DeleteRecord.create(key, index), -1L))
                .collect(Collectors.toList()));
      }
    }
    Instants.complete(metadata, zone, ACTION, instant, commit);
  }

  /**
   * An index that was built empty lacks the file by which Hudi's compaction and readers find it.
   */
  private void declare(String index) {
    StoragePath folder = new StoragePath(metadata.getBasePath(), index);
    if (!HoodiePartitionMetadata.hasPartitionMetadata(metadata.getStorage(), folder)) {
      new HoodiePartitionMetadata(
              metadata.getStorage(), instant, metadata.getBasePath(), folder, Option.empty())
          .trySave();
    }
  }

  /** An index keeps the file groups that it was built with; keys hash to them in order of id. */
  private List<String> fileGroups(String index) throws IOException {
    List<String> groups =
        Storage.list(metadata.getStorage(), new StoragePath(metadata.getBasePath(), index)).stream()
            .map(StoragePathInfo::getPath)
            .filter(FSUtils::isDataFile)
            .map(FSUtils::getFileIdFromFilePath)
            .distinct()
            .sorted()
            .collect(Collectors.toList());
    if (groups.isEmpty()) {
      throw new IOException(
          "The index " + index + " of " + metadata.getBasePath() + " has no files");
    }
    return groups;
  }

  @SuppressWarnings("rawtypes") // Hudi's block takes raw records.
  private void writeLog(
      String index,
      String group,
      List<HoodieRecord<?>> upserts,
      List<Pair<DeleteRecord, Long>> deletes)
      throws IOException {
    if (upserts.isEmpty() && deletes.isEmpty()) {
      return;
    }
    String relativePath =
        index
            + "/"
            + FSUtils.makeLogFileName(group, HoodieLogFile.DELTA_EXTENSION, instant, 1, "0-0-0");
    StoragePath path = new StoragePath(metadata.getBasePath(), relativePath);
    Map<HeaderMetadataType, String> header = new EnumMap<>(HeaderMetadataType.class);
    header.put(HeaderMetadataType.INSTANT_TIME, instant);
    header.put(HeaderMetadataType.SCHEMA, BLOCK_SCHEMA);
    try (LogFile log = new LogFile(metadata.getStorage(), path)) {
      if (!upserts.isEmpty()) {
        log.append(
            new HoodieHFileDataBlock(
                new ArrayList<HoodieRecord>(upserts), header, "GZ", metadata.getBasePath()));
      }
      if (!deletes.isEmpty()) {
        log.append(new HoodieDeleteBlock(deletes, header));
      }
    }
    HoodieDeltaWriteStat stat = new HoodieDeltaWriteStat();
    stat.setPartitionPath(index);
    stat.setFileId(group);
    stat.setPath(relativePath);
    stat.setPrevCommit(instant);
    stat.setLogVersion(1);
    stat.setBaseFile("");
    stat.addLogFiles(path.getName());
    stat.setNumWrites(upserts.size());
    stat.setNumUpdateWrites(upserts.size());
    stat.setNumDeletes(deletes.size());
    stat.setFileSizeInBytes(metadata.getStorage().getPathInfo(path).getLength());
    stat.setTotalWriteBytes(stat.getFileSizeInBytes());
    commit.addWriteStat(index, stat);
  }
}
