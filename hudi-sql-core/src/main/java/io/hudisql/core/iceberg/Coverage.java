package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/**
 * Which commits a version shows: a span of the timeline, and a hash of the commits in it. The span
 * takes in every write that was pending, and leaves out the old commits, which get archived.
 */
final class Coverage {
  private static final int NEWEST_COMMITS = 5;

  private final String from;
  private final String last;
  private final String hash;

  private Coverage(String from, String last, String hash) {
    this.from = from;
    this.last = last;
    this.hash = hash;
  }

  /** The snapshot's commits, and these more. */
  static Coverage of(Snapshot snapshot, String... completing) {
    NavigableSet<String> commits = timesOf(snapshot.commits());
    commits.addAll(Arrays.asList(completing));
    NavigableSet<String> starts =
        timesOf(
            snapshot
                .metaClient()
                .getActiveTimeline()
                .getWriteTimeline()
                .filterInflightsAndRequested());
    starts.add(commits.descendingSet().stream().skip(NEWEST_COMMITS - 1).findFirst().orElse(""));
    return new Coverage(
        starts.first(),
        commits.isEmpty() ? "" : commits.last(),
        Sidecars.stamp(new ArrayList<>(commits.tailSet(starts.first()))));
  }

  private static NavigableSet<String> timesOf(HoodieTimeline timeline) {
    return timeline
        .getInstantsAsStream()
        .map(HoodieInstant::requestedTime)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static Coverage parse(String text) {
    String[] parts = text.split("/", 3);
    return new Coverage(parts[0], parts[1], parts[2]);
  }

  /** What the snapshot has more. Nothing if that cannot be told, or if it lacks some of these. */
  Optional<List<HoodieInstant>> commitsAfter(Snapshot snapshot) {
    NavigableSet<String> commits = timesOf(snapshot.commits());
    boolean continues =
        last.isEmpty()
            ? commits.isEmpty()
            : Sidecars.stamp(new ArrayList<>(commits.subSet(from, true, last, true))).equals(hash);
    return continues
        ? Optional.of(snapshot.commits().findInstantsAfter(last).getInstants())
        : Optional.empty();
  }

  boolean isAllOf(Snapshot snapshot) {
    return commitsAfter(snapshot).filter(List::isEmpty).isPresent();
  }

  @Override
  public String toString() {
    return from + "/" + last + "/" + hash;
  }
}
