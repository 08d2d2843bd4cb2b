package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieWriteStat;

/**
 * What one commit changes in the record index: keys to delete, and logs that tasks have written.
 */
public final class RecordIndexChanges {
  public static final RecordIndexChanges NONE = new RecordIndexChanges();

  private final Map<String, List<String>> deletesByGroup = new TreeMap<>();
  private final List<HoodieWriteStat> logs = new ArrayList<>();

  private RecordIndexChanges() {}

  /** For files whose deleted keys are all known. */
  public RecordIndexChanges(
      IndexGroups groups, List<WrittenFile> files, List<HoodieWriteStat> logs) {
    this.logs.addAll(logs);
    groups.newIds().forEach(group -> deletesByGroup.put(group, new ArrayList<>()));
    for (WrittenFile file : files) {
      for (String key : file.deletedKeys().get()) {
        deletesByGroup
            .computeIfAbsent(
                groups.id(groups.numberFor(file.stat().getPartitionPath(), key)),
                group -> new ArrayList<>())
            .add(key);
      }
    }
  }

  void addTo(MetadataCommit commit, Snapshot now) throws IOException {
    if (deletesByGroup.isEmpty() && logs.isEmpty()) {
      return;
    }
    commit.declare(IndexNames.RECORD, now.filesOfIndex(IndexNames.RECORD));
    for (Map.Entry<String, List<String>> group : deletesByGroup.entrySet()) {
      commit.addLog(IndexNames.RECORD, group.getKey(), Collections.emptyList(), group.getValue());
    }
    logs.forEach(commit::addWritten);
  }
}
