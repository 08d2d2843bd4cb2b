package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The latest slices of a table, loaded a partition at a time. The next snapshot starts from this
 * one and applies only the commits in between, so a statement does not list the table again.
 */
final class FileListing {
  private static final Cache<String, FileListing> LATEST =
      Caffeine.newBuilder().maximumSize(100).softValues().build();

  /** Those that were the latest once, by their table and last commit. */
  private static final Cache<String, FileListing> EARLIER =
      Caffeine.newBuilder().maximumSize(100).softValues().build();

  private final NavigableSet<String> instants;
  private final Map<String, List<Slice>> slices = new ConcurrentHashMap<>();
  private volatile @Nullable Set<String> partitions;

  private FileListing(NavigableSet<String> instants) {
    this.instants = instants;
  }

  static FileListing detached() {
    return new FileListing(new TreeSet<>());
  }

  /** The listing that this process had when just these commits were in. */
  static Optional<FileListing> remembered(HoodieTableMetaClient table, HoodieTimeline commits) {
    NavigableSet<String> instants = instantsOf(commits.getInstants());
    return Optional.ofNullable(
            instants.isEmpty()
                ? null
                : EARLIER.getIfPresent(table.getBasePath() + "@" + instants.last()))
        .filter(listing -> listing.instants.equals(instants))
        .map(FileListing::copy);
  }

  /** What is loaded later must not reach a snapshot that is still in use. */
  private FileListing copy() {
    FileListing copy = new FileListing(instants);
    copy.slices.putAll(slices);
    copy.partitions = partitions;
    return copy;
  }

  private static NavigableSet<String> instantsOf(List<HoodieInstant> commits) {
    return commits.stream()
        .map(HoodieInstant::requestedTime)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static FileListing current(HoodieTableMetaClient table) {
    if (table.getTableType() == HoodieTableType.MERGE_ON_READ
        && table.getTableConfig().getTableVersion().versionCode() < 8
        && !table.getTableConfig().isMetadataTableAvailable()) {
      // Such a table's folders show the logs of pending writes, which may be deleted again.
      return detached();
    }
    List<HoodieInstant> commits = Commits.completed(table).getInstants();
    FileListing listing = new FileListing(instantsOf(commits));
    String key = table.getBasePath().toString();
    FileListing earlier = LATEST.getIfPresent(key);
    if (commits.isEmpty()) {
      listing.partitions = Collections.emptySet();
    } else if (earlier != null && earlier.instants.equals(listing.instants)) {
      return earlier;
    } else if (earlier != null && earlier.leadsTo(listing)) {
      listing.slices.putAll(earlier.slices);
      listing.partitions = earlier.partitions;
      commits.stream()
          .filter(commit -> !earlier.instants.contains(commit.requestedTime()))
          .forEach(
              commit ->
                  listing.apply(
                      commit.requestedTime(),
                      Commits.read(table, commit),
                      ranAlone(table, commit, commits)));
    } else if (earlier != null && earlier.instants.isEmpty() && commits.size() == 1) {
      HoodieCommitMetadata only = Commits.read(table, commits.get(0));
      // Any other commit may have come after some that are archived by now.
      if (Arrays.asList(Commits.FIRST_ROWS, Commits.FIRST_CLONE)
          .contains(only.getMetadata(CommitContents.OPERATION))) {
        listing.partitions = Collections.emptySet();
        listing.apply(commits.get(0).requestedTime(), only, true);
      }
    }
    LATEST.put(key, listing);
    if (!commits.isEmpty()) {
      EARLIER.put(key + "@" + listing.instants.last(), listing);
    }
    return listing;
  }

  /**
   * False after a restore, for a new table at the same path, or if unseen commits were archived.
   */
  private boolean leadsTo(FileListing later) {
    return !instants.isEmpty()
        && later.instants.first().equals(instants.first())
        && later.instants.containsAll(instants);
  }

  /** Whether no commit that began earlier ended after this one began. */
  private static boolean ranAlone(
      HoodieTableMetaClient table, HoodieInstant commit, List<HoodieInstant> commits) {
    String start = commit.requestedTime();
    return table.getTableConfig().getTableVersion().versionCode() >= 8
        && commits.stream()
            .filter(other -> other.requestedTime().compareTo(start) < 0)
            .allMatch(earlier -> earlier.getCompletionTime().compareTo(start) < 0);
  }

  private void apply(String instant, HoodieCommitMetadata commit, boolean ranAlone) {
    Set<String> known = partitions;
    boolean plain =
        commit.getMetadata(CommitContents.OPERATION) != null
            && (ranAlone || commit.getOperationType() != WriteOperationType.COMPACT);
    for (String partition : CommitContents.touchedPartitions(commit)) {
      List<Slice> before =
          known != null && !known.contains(partition)
              ? Collections.emptyList()
              : slices.get(partition);
      if (plain && before != null) {
        slices.put(partition, after(before, partition, instant, commit));
      } else {
        slices.remove(partition);
      }
    }
    if (known != null) {
      Set<String> all = new TreeSet<>(known);
      all.addAll(commit.getPartitionToWriteStats().keySet());
      partitions = all;
    }
  }

  /** A partition's slices once one of our commits, which orders its files simply, is in. */
  static List<Slice> after(
      List<Slice> before, String partition, String instant, HoodieCommitMetadata commit) {
    Map<String, Slice> groups = new LinkedHashMap<>();
    before.forEach(slice -> groups.put(slice.fileId(), slice));
    CommitContents.replacedGroups(commit)
        .getOrDefault(partition, Collections.emptyList())
        .forEach(groups::remove);
    for (HoodieWriteStat stat :
        commit.getPartitionToWriteStats().getOrDefault(partition, Collections.emptyList())) {
      DataFile file =
          new DataFile(
              new StoragePath(stat.getPath()).getName(),
              stat.getFileSizeInBytes(),
              stat.getNumDeletes() > 0);
      Slice slice = groups.get(stat.getFileId());
      if (!FSUtils.isLogFile(file.name())) {
        List<DataFile> later =
            slice == null || commit.getOperationType() != WriteOperationType.COMPACT
                ? Collections.emptyList()
                : slice.logs().stream()
                    .filter(
                        log ->
                            new HoodieLogFile(log.name()).getDeltaCommitTime().compareTo(instant)
                                >= 0)
                    .collect(Collectors.toList());
        // A compaction leaves the logs that were written after its plan.
        slice = new Slice(partition, stat.getFileId(), instant, file, later);
      } else if (slice == null) {
        slice =
            new Slice(partition, stat.getFileId(), instant, null, Collections.singletonList(file));
      } else {
        List<DataFile> logs = new ArrayList<>(slice.logs());
        // Before version 8, a listing that was loaded late may have it already.
        logs.removeIf(log -> log.name().equals(file.name()));
        logs.add(file);
        slice = slice.withLogs(logs);
      }
      groups.put(stat.getFileId(), slice);
    }
    return new ArrayList<>(groups.values());
  }

  Set<String> partitions(Supplier<List<String>> loader) {
    Set<String> known = partitions;
    if (known == null) {
      known = new TreeSet<>(loader.get());
      partitions = known;
    }
    return Collections.unmodifiableSet(known);
  }

  List<Slice> slices(
      Collection<String> wanted, Function<List<String>, Map<String, List<Slice>>> loader) {
    List<String> missing =
        wanted.stream()
            .filter(partition -> !slices.containsKey(partition))
            .collect(Collectors.toList());
    if (!missing.isEmpty()) {
      slices.putAll(loader.apply(missing));
    }
    return wanted.stream()
        .flatMap(partition -> slices.getOrDefault(partition, Collections.emptyList()).stream())
        .collect(Collectors.toList());
  }
}
