package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.snapshot.CommitContents;
import java.util.Collections;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** Some of Hudi 1.x's readers need commits to end in the order in which they began. */
final class CommitOrder {
  private CommitOrder() {}

  /**
   * Hudi applies partition statistics in the order in which commits began. So where a commit that
   * began later is already in, it would hide ours, and readers would skip our rows.
   */
  static void check(Snapshot now, String time, HoodieCommitMetadata commit) {
    checkStreamsWillSee(now, time, commit);
    if (now.definition().indexes().contains(IndexNames.PARTITION_STATS)) {
      for (HoodieInstant later : now.commits().findInstantsAfter(time).getInstants()) {
        LostRace.throwIf(
            !Collections.disjoint(
                CommitContents.touchedPartitions(commit),
                CommitContents.touchedPartitions(Commits.read(now.metaClient(), later))),
            "commit " + later.requestedTime() + " overtook it in the same partition");
      }
    }
  }

  /**
   * Hudi's CDC stream remembers when the last instant ended, and then asks for those that began
   * after that. It would never read a commit that was under way at that moment.
   */
  private static void checkStreamsWillSee(Snapshot now, String time, HoodieCommitMetadata commit) {
    if (now.definition().config().isCDCEnabled()
        && now.definition().version() >= 8
        && WriteOperationType.yieldChanges(commit.getOperationType())) {
      LostRace.throwIf(
          now.metaClient()
              .getActiveTimeline()
              .filterCompletedInstants()
              .getInstantsAsStream()
              .anyMatch(done -> done.getCompletionTime().compareTo(time) >= 0),
          "another commit overtook it, and streams of the table's changes would miss it");
    }
  }
}
