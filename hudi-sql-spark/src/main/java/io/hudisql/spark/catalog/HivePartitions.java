package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.compat.CatalogTables;
import io.hudisql.spark.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;

/** Keeps the partitions of a metastore entry, from which readers outside Spark learn of them. */
final class HivePartitions {
  /** Hudi's Hive sync keeps the same two marks, so either can go on where the other stopped. */
  static final String SYNCED = "last_commit_time_sync";

  static final String SYNCED_COMPLETION = "last_commit_completion_time_sync";

  /** Well below the number of commits after which the marked one is archived. */
  private static final int COMMITS_BETWEEN_MARKS = 15;

  private final ExternalCatalog catalog;
  private final Snapshot snapshot;
  private final TablePartitions partitions;

  HivePartitions(SparkSession session, Snapshot snapshot) {
    this.catalog = session.sharedState().externalCatalog();
    this.snapshot = snapshot;
    this.partitions = new TablePartitions(snapshot);
  }

  boolean isBehind(CatalogTable entry) {
    return unseen(entry)
        .map(
            commits ->
                commits.size() >= COMMITS_BETWEEN_MARKS || !mayHaveComeOrGone(commits).isEmpty())
        .orElse(!snapshot.commits().empty());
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
                    .filter(commit -> commit.getCompletionTime().compareTo(mark) > 0)
                    .collect(Collectors.toList()));
  }

  private Set<String> mayHaveComeOrGone(List<HoodieInstant> commits) {
    Set<String> paths = new TreeSet<>();
    for (HoodieInstant instant : commits) {
      HoodieCommitMetadata commit = Commits.read(snapshot.metaClient(), instant);
      paths.addAll(Commits.replacedGroups(commit).keySet());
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
    Optional<Set<String>> touched =
        whole ? Optional.empty() : unseen(entry).map(this::mayHaveComeOrGone);
    Map<Path, String> missing = new HashMap<>();
    touched
        .map(partitions::among)
        .orElseGet(partitions::all)
        .forEach(path -> missing.put(folder(path), path));
    List<scala.collection.immutable.Map<String, String>> gone = new ArrayList<>();
    String database = entry.database();
    String name = entry.identifier().table();
    if (touched.isPresent()) {
      touched.get().stream()
          .filter(path -> !missing.containsKey(folder(path)))
          .forEach(path -> gone.add(spec(entry, path)));
    } else {
      Scala.stream(catalog.listPartitions(database, name, Scala.none()))
          .filter(known -> missing.remove(new Path(known.location())) == null)
          .forEach(known -> gone.add(known.spec()));
    }
    if (!gone.isEmpty()) {
      catalog.dropPartitions(database, name, Scala.seq(gone), true, false, true);
    }
    if (!missing.isEmpty()) {
      catalog.createPartitions(
          database,
          name,
          Scala.seq(
              missing.values().stream()
                  .map(path -> CatalogTables.partition(spec(entry, path), folder(path).toUri()))
                  .collect(Collectors.toList())),
          true);
    }
    Map<String, String> marks = new HashMap<>();
    snapshot.commits().lastInstant().ifPresent(last -> marks.put(SYNCED, last.requestedTime()));
    snapshot
        .commits()
        .getLatestCompletionTime()
        .ifPresent(last -> marks.put(SYNCED_COMPLETION, last));
    return marks;
  }

  private Path folder(String path) {
    return new Path(snapshot.definition().location() + "/" + path);
  }

  /**
   * Hudi's Hive sync may have spread a path over other columns, and joins a date's folders by
   * dashes.
   */
  private scala.collection.immutable.Map<String, String> spec(CatalogTable entry, String path) {
    List<String> columns = Scala.list(entry.partitionColumnNames());
    List<String> values = partitions.values(path);
    if (values.size() != columns.size()) {
      values = Arrays.asList(path.replaceAll("(^|/)[^/=]*=", "$1").split("/", columns.size()));
    }
    Map<String, String> spec = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      boolean spansFolders = columns.size() == 1 && path.contains("/");
      spec.put(columns.get(i), spansFolders ? values.get(i).replace('/', '-') : values.get(i));
    }
    return Scala.immutable(spec);
  }
}
