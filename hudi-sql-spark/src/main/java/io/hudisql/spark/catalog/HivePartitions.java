package io.hudisql.spark.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.snapshot.CommitContents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;

/** Keeps the partitions of a metastore entry, from which readers outside Spark learn of them. */
final class HivePartitions {
  /** Hudi's Hive sync keeps the same two marks, so either can go on where the other stopped. */
  static final String SYNCED = "last_commit_time_sync";

  static final String SYNCED_COMPLETION = "last_commit_completion_time_sync";

  /** Well below the number of commits after which the marked one is archived. */
  private static final int COMMITS_BETWEEN_MARKS = 15;

  /**
   * By an entry and its mark, the later commits whose partitions this JVM has listed. Glue keeps a
   * version of the table for each new mark, and a stream would use up their number.
   */
  private static final Cache<List<Object>, List<HoodieInstant>> LISTED =
      Caffeine.newBuilder().maximumSize(1000).build();

  private final SparkSession session;
  private final ExternalCatalog catalog;
  private final Snapshot snapshot;
  private final TablePartitions partitions;

  HivePartitions(SparkSession session, Snapshot snapshot) {
    this.catalog = session.sharedState().externalCatalog();
    this.session = session;
    this.snapshot = snapshot;
    this.partitions = new TablePartitions(snapshot);
  }

  static CatalogTable withoutMarks(CatalogTable entry) {
    Map<String, String> properties = Scala.map(entry.properties());
    properties.remove(SYNCED);
    properties.remove(SYNCED_COMPLETION);
    return CatalogTables.withProperties(entry, properties, Scala.map(entry.storage().properties()));
  }

  boolean isBehind(CatalogTable entry) {
    return unseen(entry)
        .map(
            commits ->
                commits.size() >= COMMITS_BETWEEN_MARKS
                    || !mayHaveComeOrGone(entry, commits).isEmpty())
        .orElse(!snapshot.commits().empty() || entry.properties().contains(SYNCED));
  }

  /** The commits after the entry's mark; nothing if the timeline does not reach back to it. */
  private Optional<List<HoodieInstant>> unseen(CatalogTable entry) {
    List<HoodieInstant> commits = snapshot.commits().getInstants();
    return Scala.optional(entry.properties().get(SYNCED_COMPLETION))
        .filter(
            mark -> commits.stream().anyMatch(commit -> commit.getCompletionTime().equals(mark)))
        .map(
            mark ->
                commits.stream()
                    .filter(commit -> mayFollow(commit, mark, commits))
                    .collect(Collectors.toList()));
  }

  /** Before table version 8 this time is a file's, and on S3 two commits can share its second. */
  private static boolean mayFollow(HoodieInstant commit, String mark, List<HoodieInstant> commits) {
    int order = commit.getCompletionTime().compareTo(mark);
    return order > 0
        || (order == 0
            && commits.stream().filter(other -> other.getCompletionTime().equals(mark)).count()
                > 1);
  }

  private Set<String> mayHaveComeOrGone(CatalogTable entry, List<HoodieInstant> commits) {
    List<HoodieInstant> unlisted = new ArrayList<>(commits);
    Optional.ofNullable(LISTED.getIfPresent(key(entry, marksOf(entry))))
        .ifPresent(unlisted::removeAll);
    Set<String> paths = new TreeSet<>();
    for (HoodieInstant instant : unlisted) {
      HoodieCommitMetadata commit = Commits.read(snapshot.metaClient(), instant);
      paths.addAll(CommitContents.replacedGroups(commit).keySet());
      commit.getWriteStats().stream()
          .filter(stat -> snapshot.definition().hasRowIndex() || mayStartGroup(stat))
          .forEach(stat -> paths.add(stat.getPartitionPath()));
    }
    return paths;
  }

  private static boolean mayStartGroup(HoodieWriteStat stat) {
    return stat.getPrevCommit() == null
        || stat.getPrevCommit().equals(HoodieWriteStat.NULL_COMMIT)
        || (stat instanceof HoodieDeltaWriteStat && stat.getNumInserts() > 0);
  }

  /**
   * Adds and drops partitions.
   *
   * @param whole whether to compare them all, rather than those of the commits since the mark
   * @return the marks to store once that is done
   */
  Map<String, String> sync(CatalogTable entry, boolean whole) {
    Optional<List<HoodieInstant>> unseen = whole ? Optional.empty() : unseen(entry);
    Optional<Set<String>> touched = unseen.map(commits -> mayHaveComeOrGone(entry, commits));
    Map<Path, String> missing = new HashMap<>();
    touched
        .map(partitions::among)
        .orElseGet(partitions::all)
        .forEach(path -> missing.put(folder(path), path));
    List<CatalogTablePartition> gone = new ArrayList<>();
    if (touched.isPresent()) {
      for (String path : touched.get()) {
        if (!missing.containsKey(folder(path))) {
          find(entry, spec(entry, path)).ifPresent(gone::add);
          findUndecoded(entry, path).ifPresent(gone::add);
        } else if (findUndecoded(entry, path).isPresent()) {
          missing.remove(folder(path));
        }
      }
    } else {
      Scala.stream(
              catalog.listPartitions(entry.database(), entry.identifier().table(), Scala.none()))
          .filter(known -> missing.remove(new Path(known.location())) == null)
          .forEach(gone::add);
    }
    Set<String> added = new TreeSet<>(missing.values());
    if (!gone.isEmpty()) {
      added.addAll(drop(entry, gone));
    }
    add(entry, added);
    return marksAfter(entry, unseen.filter(commits -> gone.isEmpty()));
  }

  /** A job's first write sets a mark, for the next job to start from. Its later ones may wait. */
  private Map<String, String> marksAfter(CatalogTable entry, Optional<List<HoodieInstant>> listed) {
    Map<String, String> stored = marksOf(entry);
    if (listed.filter(commits -> commits.size() < COMMITS_BETWEEN_MARKS).isPresent()
        && LISTED.asMap().replace(key(entry, stored), listed.get()) != null) {
      return stored;
    }
    Map<String, String> marks = new HashMap<>();
    snapshot.commits().lastInstant().ifPresent(last -> marks.put(SYNCED, last.requestedTime()));
    snapshot
        .commits()
        .getLatestCompletionTime()
        .ifPresent(last -> marks.put(SYNCED_COMPLETION, last));
    LISTED.put(key(entry, marks), Collections.emptyList());
    return marks;
  }

  private static Map<String, String> marksOf(CatalogTable entry) {
    Map<String, String> marks = Scala.map(entry.properties());
    marks.keySet().retainAll(Arrays.asList(SYNCED, SYNCED_COMPLETION));
    return marks;
  }

  private static List<Object> key(CatalogTable entry, Map<String, String> marks) {
    return Arrays.asList(entry.qualifiedName(), entry.createTime(), entry.location(), marks);
  }

  /**
   * Drops partitions from the entry.
   *
   * @return those that another writer has filled again meanwhile, and may have found still listed
   */
  private Set<String> drop(CatalogTable entry, List<CatalogTablePartition> gone) {
    new HiveEntries(session).dropPartitions(entry, gone);
    Set<Path> folders =
        gone.stream().map(known -> new Path(known.location())).collect(Collectors.toSet());
    Snapshot now = snapshot.handle().latest();
    Set<String> refilled =
        new TablePartitions(now)
            .among(
                now.partitions().stream()
                    .filter(path -> folders.contains(folder(path)))
                    .collect(Collectors.toList()));
    refilled.removeAll(partitions.among(refilled));
    return refilled;
  }

  private void add(CatalogTable entry, Set<String> paths) {
    List<CatalogTablePartition> all =
        paths.stream()
            .map(
                path ->
                    CatalogTables.partition(
                        Scala.immutable(spec(entry, path)), folder(path).toUri()))
            .collect(Collectors.toList());
    for (List<CatalogTablePartition> batch :
        CollectionUtils.batches(all, HiveEntries.PARTITIONS_PER_CALL)) {
      catalog.createPartitions(
          entry.database(), entry.identifier().table(), Scala.seq(batch), true);
    }
  }

  /** Hudi's Hive sync lists a folder under its escaped name. Listed twice, it is read twice. */
  private Optional<CatalogTablePartition> findUndecoded(CatalogTable entry, String path) {
    Map<String, String> undecoded =
        TablePartitions.specAsSpelled(Scala.list(entry.partitionColumnNames()), path);
    return !path.contains("%") || undecoded.equals(spec(entry, path))
        ? Optional.empty()
        : find(entry, undecoded).filter(known -> new Path(known.location()).equals(folder(path)));
  }

  private Optional<CatalogTablePartition> find(CatalogTable entry, Map<String, String> spec) {
    return Scala.optional(
        catalog.getPartitionOption(
            entry.database(), entry.identifier().table(), Scala.immutable(spec)));
  }

  private Map<String, String> spec(CatalogTable entry, String path) {
    return partitions.spec(Scala.list(entry.partitionColumnNames()), path);
  }

  private Path folder(String path) {
    return new Path(snapshot.definition().location() + "/" + path);
  }
}
