package io.hudisql.core.snapshot;

import io.hudisql.table.snapshot.CommitContents;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * The partitions that other writers have put rows in, on a table with hidden partition columns.
 * Those writers supply such a column themselves, so its folder proves nothing about these rows.
 * Each commit of ours repeats the list.
 */
public final class UncheckedPartitions implements Predicate<String> {
  private static final UncheckedPartitions NONE = new UncheckedPartitions(Collections.emptySet());

  private static final String NOTE = "hudi-sql.unchecked.partitions";
  private static final String ALL = "*";
  private static final int MOST_LISTED = 1000;

  private final Set<String> paths;

  private UncheckedPartitions(Set<String> paths) {
    this.paths = paths;
  }

  static UncheckedPartitions of(Snapshot snapshot) {
    if (snapshot.definition().hiddenPartitions().isEmpty() || snapshot.commits().empty()) {
      return NONE;
    }
    Set<String> paths = new TreeSet<>();
    Iterator<HoodieInstant> newestFirst =
        snapshot.commits().getReverseOrderedInstantsByCompletionTime().iterator();
    while (newestFirst.hasNext() && paths.size() <= MOST_LISTED) {
      HoodieCommitMetadata commit = snapshot.read(newestFirst.next());
      if (commit.getMetadata(CommitContents.OPERATION) != null) {
        Optional.ofNullable(commit.getMetadata(NOTE))
            .ifPresent(listed -> paths.addAll(Arrays.asList(listed.split("\n", -1))));
        return new UncheckedPartitions(paths);
      }
      if (CommitContents.changesRows(commit)) {
        paths.addAll(commit.getPartitionToWriteStats().keySet());
      }
    }
    return new UncheckedPartitions(Collections.singleton(ALL));
  }

  @Override
  public boolean test(String partition) {
    return paths.contains(partition) || paths.contains(ALL);
  }

  /**
   * Adds the list to a commit's extra metadata.
   *
   * @param checked those in which the commit leaves no row that belongs elsewhere
   */
  public static void carry(Snapshot now, Predicate<String> checked, Map<String, String> metadata) {
    UncheckedPartitions before = of(now);
    if (!before.paths.isEmpty()) {
      List<String> left =
          now.partitions().stream()
              .filter(before.and(checked.negate()))
              .collect(Collectors.toList());
      if (!left.isEmpty()) {
        boolean fits = left.size() <= MOST_LISTED && left.stream().noneMatch(p -> p.contains("\n"));
        metadata.put(NOTE, fits ? String.join("\n", left) : ALL);
      }
    }
  }
}
