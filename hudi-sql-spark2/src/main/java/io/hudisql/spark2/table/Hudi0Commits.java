package io.hudisql.spark2.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** Reads completed commits. */
public final class Hudi0Commits {

  private Hudi0Commits() {}

  public static HoodieTimeline completed(HoodieTableMetaClient table) {
    return table.getActiveTimeline().getCommitsTimeline().filterCompletedInstants();
  }

  public static HoodieCommitMetadata read(HoodieTableMetaClient table, HoodieInstant instant) {
    byte[] json = table.getActiveTimeline().getInstantDetails(instant).get();
    try {
      return instant.getAction().equals(HoodieTimeline.REPLACE_COMMIT_ACTION)
          ? HoodieReplaceCommitMetadata.fromBytes(json, HoodieReplaceCommitMetadata.class)
          : HoodieCommitMetadata.fromBytes(json, HoodieCommitMetadata.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits are read only as far as the stream is. */
  public static Stream<HoodieCommitMetadata> newestFirst(
      HoodieTableMetaClient table, HoodieTimeline commits) {
    return commits.getReverseOrderedInstants().map(instant -> read(table, instant));
  }
}
