package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * What the metadata table holds for an instant that did not commit. Hudi's rollback leaves the logs
 * of an unfinished {@link MetadataCommit} in place, and they would count as soon as a repeated
 * compaction completed the same instant.
 */
public final class AbandonedRecord {
  private AbandonedRecord() {}

  /** Only deletes, so it works on a full disk. The caller holds the table's lock. */
  public static void erase(Snapshot snapshot, String time) throws IOException {
    TableDefinition table = snapshot.definition();
    if (table.version() < 8 || table.indexes().isEmpty()) {
      return;
    }
    HoodieTableMetaClient metadata = MetadataTable.open(snapshot.metaClient());
    Option<HoodieInstant> record =
        metadata
            .getActiveTimeline()
            .getDeltaCommitTimeline()
            .filter(instant -> instant.requestedTime().equals(time))
            .firstInstant();
    if (!record.isPresent() && table.indexes().contains(IndexNames.RECORD)) {
      eraseLogs(snapshot, IndexNames.RECORD, time);
    }
    if (!record.isPresent() || !DriverEngine.suits(table)) {
      return;
    }
    if (record.get().isCompleted()) {
      metadata.getActiveTimeline().deleteInstantFileIfExists(record.get());
    }
    for (String index : table.indexes()) {
      eraseLogs(snapshot, index, time);
    }
    Instants.withdraw(metadata, HoodieTimeline.DELTA_COMMIT_ACTION, time);
  }

  /** Hudi's own rollbacks know nothing of the logs that our tasks write for the record index. */
  static void eraseRolledBack(Snapshot snapshot) throws IOException {
    HoodieTimeline timeline = snapshot.metaClient().getActiveTimeline();
    List<HoodieInstant> rollbacks =
        timeline.getRollbackTimeline().filterCompletedInstants().getInstants();
    TableDefinition table = snapshot.definition();
    if (rollbacks.isEmpty()
        || table.version() < 8
        || !table.indexes().contains(IndexNames.RECORD)) {
      return;
    }
    HoodieTimeline recorded = MetadataTable.open(snapshot.metaClient()).getActiveTimeline();
    Set<String> undone = new HashSet<>();
    for (HoodieInstant rollback : rollbacks) {
      undone.addAll(timeline.readRollbackMetadata(rollback).getCommitsRollback());
    }
    // A clustering runs again under the same instant.
    undone.removeIf(time -> timeline.containsInstant(time) || recorded.containsInstant(time));
    if (!undone.isEmpty()) {
      eraseLogs(snapshot, IndexNames.RECORD, undone.toArray(new String[0]));
    }
  }

  public static void eraseLogs(Snapshot snapshot, String index, String... times)
      throws IOException {
    HoodieStorage storage = snapshot.metaClient().getStorage();
    StoragePath folder =
        new StoragePath(snapshot.definition().location(), Snapshot.METADATA + "/" + index);
    for (StoragePathInfo file : Storage.list(storage, folder)) {
      String name = file.getPath().getName();
      if (Stream.of(times)
          .anyMatch(time -> name.contains("_" + time + HoodieLogFile.DELTA_EXTENSION))) {
        storage.deleteFile(file.getPath());
      }
    }
  }
}
