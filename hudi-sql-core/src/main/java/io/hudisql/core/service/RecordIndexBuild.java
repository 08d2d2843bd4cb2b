package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.IndexLog;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * Gives a table that has rows a record index, with the instants and files of Hudi's indexer. That
 * would store and shuffle each key as a Java object. The caller holds the table.
 */
public final class RecordIndexBuild {
  private final Snapshot snapshot;
  private final HoodieTableMetaClient table;
  private final boolean byPartition;
  private final StoragePath folder;

  /** Has executors write the index's files. */
  public interface Job {
    void run(RecordIndexBuild build) throws IOException;
  }

  /** Writes a base file for each group that has keys. */
  public interface Writer {
    List<HoodieWriteStat> write(IndexGroups groups, String instant) throws IOException;
  }

  RecordIndexBuild(Snapshot snapshot, boolean byPartition) {
    this.snapshot = snapshot;
    this.table = snapshot.metaClient();
    this.byPartition = byPartition;
    this.folder = IndexLog.folderIn(snapshot.definition().location());
  }

  static boolean suits(Snapshot snapshot) {
    return MetadataTable.canSpell(snapshot.definition())
        && snapshot.definition().hasMetaFields()
        && !snapshot.commits().empty()
        && snapshot.metaClient().getCommitsTimeline().filterPendingExcludingCompaction().empty();
  }

  static HoodieIndexDefinition definition(HoodieTableMetaClient table, boolean byPartition) {
    return HoodieIndexDefinition.newBuilder()
        .withIndexName(IndexNames.RECORD)
        .withIndexType(IndexNames.RECORD)
        .withIndexOptions(
            Collections.singletonMap(
                HoodieRecordIndex.IS_PARTITIONED_OPTION, Boolean.toString(byPartition)))
        .withVersion(
            HoodieIndexVersion.getCurrentVersion(
                table.getTableConfig().getTableVersion(), IndexNames.RECORD))
        .build();
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  /**
   * Nobody reads the index until the table's properties list it, which is the last step.
   *
   * @param rows how many each partition has
   */
  public void complete(Map<String, Long> rows, Writer writer, TableLock lock) throws IOException {
    // A build that was killed may have left files.
    table.getStorage().deleteDirectory(folder);
    HoodieTableMetaClient metadata = MetadataTable.open(table);
    ZoneId zone = Instants.zone(table.getTableConfig());
    String instant =
        Instants.nextTime(table, zone, Instants.nextTime(metadata, zone, lock.latestTime()));
    IndexGroups groups = new IndexGroups(snapshot.definition(), byPartition, rows);
    List<HoodieWriteStat> files = writer.write(groups, instant);
    deleteAllBut(files);

    MetadataCommit commit = new MetadataCommit(metadata, instant);
    commit.declare(IndexNames.RECORD, Collections.emptySet());
    files.forEach(commit::addWritten);
    Set<String> empty = new TreeSet<>(groups.newIds());
    files.forEach(file -> empty.remove(file.getFileId()));
    for (String group : empty) {
      commit.addLog(IndexNames.RECORD, group, Collections.emptyList(), Collections.emptyList());
    }
    String completion = Instants.nextTime(table, zone, instant);
    String indexed = snapshot.commits().lastInstant().get().requestedTime();
    Entry entry =
        new Entry()
            .then(commit.files(completion))
            .then(Instants.indexed(table, instant, completion, IndexNames.RECORD, indexed))
            .upTo(completion);
    lock.append(undisturbed -> entry);

    HoodieTableMetaClient now = snapshot.handle().open();
    now.buildIndexDefinition(definition(now, byPartition));
    now.getTableConfig().setMetadataPartitionState(now, IndexNames.RECORD, true);
    MetaFiles.distrust(new Path(snapshot.definition().location()));
  }

  /** Failed and speculative tasks leave files of their own. */
  private void deleteAllBut(List<HoodieWriteStat> files) throws IOException {
    Set<String> kept =
        files.stream()
            .map(file -> new StoragePath(file.getPath()).getName())
            .collect(Collectors.toSet());
    for (StoragePathInfo file : Storage.list(table.getStorage(), folder)) {
      if (!kept.contains(file.getPath().getName())) {
        table.getStorage().deleteFile(file.getPath());
      }
    }
  }
}
