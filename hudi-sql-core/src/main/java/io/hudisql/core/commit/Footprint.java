package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.PendingServices;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** What one attempt of a statement read and wrote. */
public final class Footprint {
  private final List<Predicate<String>> partitionsRead = new CopyOnWriteArrayList<>();
  private final Set<HoodieFileGroupId> groupsWritten = new HashSet<>();

  /** The result depends on every partition that passes the test, those yet to exist included. */
  public void read(Predicate<String> partitions) {
    partitionsRead.add(partitions);
  }

  /**
   * Hudi applies partition statistics in the order in which commits began. So where a commit that
   * began later is already in, it would hide ours, and readers would skip our rows.
   */
  static void checkNotOvertaken(Snapshot now, String time, HoodieCommitMetadata commit) {
    checkStreamsWillSee(now, time, commit);
    if (now.definition().indexes().contains(IndexNames.PARTITION_STATS)) {
      for (HoodieInstant later : now.commits().findInstantsAfter(time).getInstants()) {
        loseIf(
            !Collections.disjoint(
                Commits.touchedPartitions(commit),
                Commits.touchedPartitions(Commits.read(now.metaClient(), later))),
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
      loseIf(
          now.metaClient()
              .getActiveTimeline()
              .filterCompletedInstants()
              .getInstantsAsStream()
              .anyMatch(done -> done.getCompletionTime().compareTo(time) >= 0),
          "another commit overtook it, and streams of the table's changes would miss it");
    }
  }

  void wrote(HoodieFileGroupId group) {
    groupsWritten.add(group);
  }

  /** Fails unless the attempt would have done the same on {@code now} as it did on {@code then}. */
  void check(Snapshot then, Snapshot now, TableDefinition definitionThen) {
    checkDefinition(definitionThen, now.definition());
    loseIf(mayHideCommits(then, now), "its history was restored or archived meanwhile");
    loseIf(
        !now.metaClient()
            .getActiveTimeline()
            .getRestoreTimeline()
            .filterInflightsAndRequested()
            .empty(),
        "a restore of it is under way");
    for (HoodieInstant instant : now.commits().getInstants()) {
      if (!then.commits().containsInstant(instant)) {
        checkCommit(instant.requestedTime(), Commits.read(now.metaClient(), instant));
      }
    }
    Set<HoodieFileGroupId> newlyPlanned = new PendingServices(now.metaClient()).groups();
    if (!newlyPlanned.isEmpty()) {
      newlyPlanned.removeAll(new PendingServices(then.metaClient()).groups());
      loseIf(
          !Collections.disjoint(newlyPlanned, groupsWritten),
          "a compaction or clustering of the same files was planned meanwhile");
    }
  }

  /** Whether something may have happened since {@code then} that the timeline no longer shows. */
  private static boolean mayHideCommits(Snapshot then, Snapshot now) {
    if (then.commits().empty()) {
      // Archiving never leaves fewer than two.
      return now.commits().countInstants() > 1;
    }
    return !now.commits().containsInstant(then.commits().lastInstant().get())
        || then.metaClient()
            .getCommitsTimeline()
            .filterInflightsAndRequested()
            .getInstantsAsStream()
            .anyMatch(
                pending ->
                    now.metaClient()
                        .getCommitsTimeline()
                        .isBeforeTimelineStarts(pending.requestedTime()));
  }

  private static void checkDefinition(TableDefinition then, TableDefinition now) {
    loseIf(!then.hasColumnsOf(now), "its columns or constraints changed meanwhile");
    loseIf(
        then.version() != now.version() || !then.indexes().equals(now.indexes()),
        "its version or indexes changed meanwhile");
  }

  private void checkCommit(String instant, HoodieCommitMetadata commit) {
    Set<HoodieFileGroupId> groups = Commits.touchedGroups(commit);
    loseIf(
        !Collections.disjoint(groups, groupsWritten),
        "commit " + instant + " changed the same files");
    if (WriteOperationType.canUpdateSchema(commit.getOperationType())) {
      for (String partition : Commits.touchedPartitions(commit)) {
        loseIf(
            partitionsRead.stream().anyMatch(read -> read.test(partition)),
            "commit " + instant + " changed rows that the statement read");
      }
    }
  }

  private static void loseIf(boolean conflict, String reason) {
    if (conflict) {
      throw new LostRace(reason);
    }
  }
}
