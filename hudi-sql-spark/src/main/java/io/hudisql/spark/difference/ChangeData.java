package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.cdc.HoodieCDCSupplementalLoggingMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Hudi's change data of some commits. Each file group's share is found by one task, unshuffled. */
public final class ChangeData {
  public static final StructType COLUMNS =
      StructType.fromDDL("op STRING, ts_ms STRING, before STRING, after STRING");

  private final SparkSession session;
  private final Snapshot latest;
  private final Comparisons groups = new Comparisons();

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
    SliceReader ofEarlier = readerOf(before.orElse(after));
    SliceReader ofLater = readerOf(after);
    Map<HoodieFileGroupId, List<DataFile>> captured = wholeImagesIn(commit);
    for (GroupPair pair : GroupPair.of(before, after, CommitContents.touchedGroups(commit))) {
      List<DataFile> files =
          captured.getOrDefault(pair.slices().get(0).group(), Collections.emptyList());
      groups.add(pair, ofEarlier, ofLater, new GroupChange(version, updates, files));
    }
  }

  /** An image has the columns of its own version. */
  private static SliceReader readerOf(Snapshot version) {
    TableSchema schema = new TableSchema(version.definition(), Collections.emptyList());
    StructType columns =
        new StructType(
            Stream.concat(
                    HoodieRecord.HOODIE_META_COLUMNS.stream()
                        .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true)),
                    Arrays.stream(schema.inStoredOrder().fields()))
                .toArray(StructField[]::new));
    return new SliceReader(version, schema, columns, Collections.emptyList());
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
    return Constructors.LINE.ofRows(
        session,
        Exprs.attributes(COLUMNS),
        groups.rows(session, latest),
        Sessions.conf(session).defaultSizeInBytes());
  }
}
