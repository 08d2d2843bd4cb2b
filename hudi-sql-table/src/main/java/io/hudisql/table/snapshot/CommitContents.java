package io.hudisql.table.snapshot;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;

/** What a completed commit did. */
public final class CommitContents {
  /** The extra-metadata key that marks a commit as ours; its value names the statement. */
  public static final String OPERATION = "hudi-sql.operation";

  /** Lists the stored names of the columns that a commit assigned, if it did nothing else. */
  public static final String UPDATED_COLUMNS = "hudi-sql.updated.columns";

  private CommitContents() {}

  public static Map<String, List<String>> replacedGroups(HoodieCommitMetadata commit) {
    return commit instanceof HoodieReplaceCommitMetadata
        ? ((HoodieReplaceCommitMetadata) commit).getPartitionToReplaceFileIds()
        : Collections.emptyMap();
  }

  /** The file groups that the commit wrote or replaced. */
  public static Set<HoodieFileGroupId> touchedGroups(HoodieCommitMetadata commit) {
    Set<HoodieFileGroupId> groups = new HashSet<>();
    commit
        .getWriteStats()
        .forEach(
            stat -> groups.add(new HoodieFileGroupId(stat.getPartitionPath(), stat.getFileId())));
    replacedGroups(commit)
        .forEach(
            (partition, ids) ->
                ids.forEach(id -> groups.add(new HoodieFileGroupId(partition, id))));
    return groups;
  }

  public static Set<String> touchedPartitions(HoodieCommitMetadata commit) {
    Set<String> partitions = new HashSet<>(commit.getPartitionToWriteStats().keySet());
    partitions.addAll(replacedGroups(commit).keySet());
    return partitions;
  }

  /** False for table services, which move rows and repeat the schema that they started with. */
  public static boolean changesRows(HoodieCommitMetadata commit) {
    return !Boolean.TRUE.equals(commit.getCompacted())
        && !String.valueOf(commit.getOperationType()).matches("CLUSTER|COMPACT|LOG_COMPACT|INDEX");
  }
}
