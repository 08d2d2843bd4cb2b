package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;

/**
 * What one attempt of a statement read and wrote. Our statements hold the table's lock from start
 * to end, so only a writer that does not take it can get in between.
 */
public final class Footprint {
  private final List<Predicate<String>> partitions = new CopyOnWriteArrayList<>();

  /** The result depends on every partition that passes the test, those yet to exist included. */
  public void read(Predicate<String> test) {
    partitions.add(test);
  }

  /** Fails unless the attempt would have done the same on {@code now} as it did on {@code then}. */
  public void check(Snapshot then, Snapshot now) {
    loseIf(!then.definition().hasColumnsOf(now.definition()), "its columns changed meanwhile");
    loseIf(
        then.commits().empty()
            ? now.commits().countInstants() > 1
            : !now.commits().containsInstant(then.commits().lastInstant().get()),
        "its history was restored or archived meanwhile");
    loseIf(
        !now.metaClient()
            .getActiveTimeline()
            .getRestoreTimeline()
            .filterInflightsAndRequested()
            .empty(),
        "a restore of it is under way");
    now.commits()
        .filter(instant -> !then.commits().containsInstant(instant))
        .getInstants()
        .forEach(
            instant -> {
              HoodieCommitMetadata commit = Commits.read(now.metaClient(), instant);
              loseIf(
                  Stream.concat(
                          commit.getPartitionToWriteStats().keySet().stream(),
                          Commits.replacedGroups(commit).keySet().stream())
                      .anyMatch(
                          partition -> partitions.stream().anyMatch(test -> test.test(partition))),
                  "commit "
                      + instant.getTimestamp()
                      + " changed a partition that the statement uses");
            });
    loseIf(
        !then.awaitingCompaction().entrySet().containsAll(now.awaitingCompaction().entrySet())
            || !then.awaitingClustering()
                .entrySet()
                .containsAll(now.awaitingClustering().entrySet()),
        "a compaction or clustering was planned meanwhile");
  }

  private static void loseIf(boolean conflict, String reason) {
    if (conflict) {
      throw new LostRace(reason);
    }
  }
}
