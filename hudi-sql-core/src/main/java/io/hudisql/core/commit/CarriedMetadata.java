package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/** The entries that each commit must repeat, or archiving would lose them. */
public final class CarriedMetadata {
  /** The prefix of our own such entries. */
  public static final String OURS = "hudi-sql.carried.";

  private static final List<String> HUDI_KEYS =
      Arrays.asList(
          "_hudi_streaming_sink_checkpoint",
          "deltastreamer.checkpoint.key",
          "deltastreamer.checkpoint.reset_key",
          "streamer.checkpoint.key.v2",
          "streamer.checkpoint.reset.key.v2",
          SerDeHelper.LATEST_SCHEMA);

  private CarriedMetadata() {}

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
                if (key.startsWith(OURS) || HUDI_KEYS.contains(key)) {
                  carried.putIfAbsent(key, value);
                }
              });
      if (commit.getMetadata(Commits.OPERATION) != null) {
        break;
      }
    }
    return carried;
  }
}
