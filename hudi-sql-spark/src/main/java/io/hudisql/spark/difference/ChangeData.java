package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Hudi's change data of some commits. Each file group's share is found by one task, unshuffled. */
public final class ChangeData {
  public static final StructType COLUMNS =
      StructType.fromDDL("op STRING, ts_ms STRING, before STRING, after STRING");

  private final SparkSession session;
  private final Snapshot latest;
  private final List<GroupChange> groups = new ArrayList<>();

  public ChangeData(SparkSession session, Snapshot latest) {
    this.session = session;
    this.latest = latest;
  }

  /**
   * Adds a commit, with the table before it, if there was one, and after it.
   *
   * @param updates whether a key that it took and gave was updated, and not overwritten
   */
  public void add(
      String version,
      HoodieCommitMetadata commit,
      boolean updates,
      Optional<Snapshot> before,
      Snapshot after) {
    Set<HoodieFileGroupId> touched = CommitContents.touchedGroups(commit);
    Map<HoodieFileGroupId, SliceRows> earlier =
        before.map(then -> SliceRows.of(then, touched)).orElse(Collections.emptyMap());
    Map<HoodieFileGroupId, SliceRows> later = SliceRows.of(after, touched);
    Map<HoodieFileGroupId, List<DataFile>> captured = wholeImagesIn(commit);
    for (HoodieFileGroupId group : touched) {
      groups.add(
          new GroupChange(
              version,
              updates,
              earlier.get(group),
              later.get(group),
              captured.getOrDefault(group, Collections.emptyList())));
    }
  }

  /** The commit's change data files, if they hold both images of a row. */
  private Map<HoodieFileGroupId, List<DataFile>> wholeImagesIn(HoodieCommitMetadata commit) {
    Map<HoodieFileGroupId, List<DataFile>> files = new HashMap<>();
    if (latest.definition().config().cdcSupplementalLoggingMode()
        == HoodieCDCSupplementalLoggingMode.DATA_BEFORE_AFTER) {
      for (HoodieWriteStat stat : commit.getWriteStats()) {
        if (stat.getCdcStats() != null) {
          stat.getCdcStats()
              .forEach(
                  (path, bytes) ->
                      files
                          .computeIfAbsent(
                              new HoodieFileGroupId(stat.getPartitionPath(), stat.getFileId()),
                              group -> new ArrayList<>())
                          .add(new DataFile(new Path(path).getName(), bytes)));
        }
      }
    }
    return files;
  }

  public LogicalPlan plan() {
    long bytes = groups.stream().mapToLong(GroupChange::bytes).sum();
    long wanted =
        Math.max(
            2L * session.sparkContext().defaultParallelism(),
            bytes / Sessions.conf(session).filesMaxPartitionBytes());
    int tasks = (int) Math.max(1, Math.min(groups.size(), wanted));
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, latest.handle().conf());
    // In the closure, since a session's Kryo would serialize the elements of a collection.
    List<GroupChange> all = groups;
    return Constructors.LINE.ofRows(
        session,
        Exprs.attributes(COLUMNS),
        Sessions.context(session)
            .parallelize(IntStream.range(0, all.size()).boxed().collect(Collectors.toList()), tasks)
            .flatMap(group -> all.get(group).rows(conf.value().get())),
        Sessions.conf(session).defaultSizeInBytes());
  }
}
