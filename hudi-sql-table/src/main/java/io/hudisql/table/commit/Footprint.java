package io.hudisql.table.commit;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;

/**
 * What one attempt of a statement read and wrote, and the one check of that against other commits.
 */
public final class Footprint {
  private final List<Predicate<String>> partitionsRead = new CopyOnWriteArrayList<>();
  private final Set<HoodieFileGroupId> groupsWritten = new HashSet<>();

  /** The result depends on every partition that passes the test, those yet to exist included. */
  public void read(Predicate<String> partitions) {
    partitionsRead.add(partitions);
  }

  public void wrote(HoodieFileGroupId group) {
    groupsWritten.add(group);
  }

  /** Fails unless the attempt would have done the same on {@code now} as it did on {@code then}. */
  public void check(TableSnapshot then, TableSnapshot now, Definition definitionThen) {
    checkDefinition(definitionThen, now.definition());
    LostRace.throwIf(mayHideCommits(then, now), "its history was restored or archived meanwhile");
    LostRace.throwIf(
        !now.metaClient()
            .getActiveTimeline()
            .getRestoreTimeline()
            .filterInflightsAndRequested()
            .empty(),
        "a restore of it is under way");
    now.commits()
        .getReverseOrderedInstants()
        .filter(instant -> !then.commits().containsInstant(instant))
        .forEach(instant -> checkCommit(Libraries.IN_USE.timeOf(instant), now.read(instant)));
    Set<HoodieFileGroupId> newlyPlanned = new PendingServices(now.metaClient()).groups();
    if (!newlyPlanned.isEmpty()) {
      newlyPlanned.removeAll(new PendingServices(then.metaClient()).groups());
      LostRace.throwIf(
          !Collections.disjoint(newlyPlanned, groupsWritten),
          "a compaction or clustering of the same files was planned meanwhile");
    }
  }

  /** Whether something may have happened since {@code then} that the timeline no longer shows. */
  private static boolean mayHideCommits(TableSnapshot then, TableSnapshot now) {
    if (then.commits().empty()) {
      // Archiving never leaves fewer than two.
      return now.commits().countInstants() > 1;
    }
    return !now.commits().containsInstant(then.commits().lastInstant().get())
        || then.metaClient()
            .getCommitsTimeline()
            .filterInflightsAndRequested()
            .getReverseOrderedInstants()
            .anyMatch(
                pending ->
                    now.metaClient()
                        .getCommitsTimeline()
                        .isBeforeTimelineStarts(Libraries.IN_USE.timeOf(pending)));
  }

  private static void checkDefinition(Definition then, Definition now) {
    LostRace.throwIf(!then.hasColumnsOf(now), "its columns or constraints changed meanwhile");
    LostRace.throwIf(
        then.version() != now.version() || !then.indexes().equals(now.indexes()),
        "its version or indexes changed meanwhile");
  }

  private void checkCommit(String instant, HoodieCommitMetadata commit) {
    Set<HoodieFileGroupId> groups = CommitContents.touchedGroups(commit);
    LostRace.throwIf(
        !Collections.disjoint(groups, groupsWritten),
        "commit " + instant + " changed the same files");
    if (CommitContents.changesRows(commit)) {
      for (String partition : CommitContents.touchedPartitions(commit)) {
        LostRace.throwIf(
            partitionsRead.stream().anyMatch(read -> read.test(partition)),
            "commit " + instant + " changed rows that the statement read");
      }
    }
  }
}
