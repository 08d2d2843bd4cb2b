package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.snapshot.CommitContents;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/** The entries of Hudi's that each commit must repeat, or archiving would lose them. */
public final class CarriedMetadata {

  public static final String STREAMER_CHECKPOINT = "streamer.checkpoint.key.v2";
  public static final String OLD_STREAMER_CHECKPOINT = "deltastreamer.checkpoint.key";

  private static final List<String> HUDI_KEYS =
      Arrays.asList(
          "_hudi_streaming_sink_checkpoint",
          OLD_STREAMER_CHECKPOINT,
          "deltastreamer.checkpoint.reset_key",
          STREAMER_CHECKPOINT,
          "streamer.checkpoint.reset.key.v2",
          SerDeHelper.LATEST_SCHEMA);

  /** Marks a commit of ours that does not repeat the checkpoints of Hudi's writers. */
  private static final String WITHOUT_CHECKPOINTS = "hudi-sql.without.checkpoints";

  private CarriedMetadata() {}

  /**
   * The entries for the commit that began at {@code time}. Hudi's writers search by that time, so
   * an old checkpoint here would hide the new one of a write that began earlier and ends later.
   */
  static Map<String, String> forCommit(Snapshot now, String time) {
    Map<String, String> carried = of(now);

    boolean earlierIsPending =
        !now.metaClient()
            .getCommitsTimeline()
            .filterPendingExcludingCompaction()
            .findInstantsBefore(time)
            .empty();
    if (earlierIsPending
        && carried
            .keySet()
            .removeIf(key -> key.contains("checkpoint") && HUDI_KEYS.contains(key))) {
      carried.put(WITHOUT_CHECKPOINTS, "true");
    }
    return carried;
  }

  /** The newest value of each. One of our statements has them all, so the search ends there. */
  public static Map<String, String> of(Snapshot snapshot) {
    Map<String, String> carried = new TreeMap<>();
    Iterator<HoodieInstant> newestFirst =
        snapshot.commits().getReverseOrderedInstantsByCompletionTime().iterator();
    while (newestFirst.hasNext()) {
      HoodieCommitMetadata commit = Commits.read(snapshot.metaClient(), newestFirst.next());
      commit
          .getExtraMetadata()
          .forEach(
              (key, value) -> {
                if (HUDI_KEYS.contains(key)) {
                  carried.putIfAbsent(key, value);
                }
              });

      if (commit.getMetadata(CommitContents.OPERATION) != null
          && commit.getMetadata(WITHOUT_CHECKPOINTS) == null) {
        break;
      }
    }
    return carried;
  }
}
