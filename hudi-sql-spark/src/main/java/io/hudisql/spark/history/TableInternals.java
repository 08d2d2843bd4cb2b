package io.hudisql.spark.history;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroup;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** A table's timeline and files as rows, in the columns of Hudi's own functions. */
final class TableInternals {
  private static final StructType TIMELINE =
      StructType.fromDDL(
          "Timestamp STRING, Action STRING, State STRING, Completion_Time STRING, File_Name STRING, Total_Bytes_Written LONG, Total_Files_Updated LONG, Total_Partitions_Written LONG, Total_Records_Written LONG, Total_Updated_Records_Written LONG, Total_Write_Errors LONG");
  private static final StructType FILES =
      StructType.fromDDL(
          "File_ID STRING, Partition_Path STRING, Base_Instant_Time STRING, Base_File_Path STRING, Base_File_Size LONG, Log_File_Count LONG, Log_File_Size LONG, Log_File_Scheduled LONG, Log_File_Unscheduled LONG");

  private TableInternals() {}

  /** The totals are -1 for an instant that is no completed commit. */
  static LogicalPlan timeline(SparkSession session, HoodieTableMetaClient table, boolean archived)
      throws IOException {
    HoodieTimeline active = table.getActiveTimeline();
    List<Row> rows = new ArrayList<>();
    if (archived) {
      // Newest first, since each load of the archive takes those before it along.
      table
          .getArchivedTimeline()
          .filterCompletedInstants()
          .getReverseOrderedInstants()
          .filter(instant -> !active.containsInstant(instant.requestedTime()))
          .distinct()
          .forEachOrdered(instant -> rows.add(row(table, instant)));
      Collections.reverse(rows);
    }
    rows.addAll(Requests.map(active.getInstants(), instant -> row(table, instant)));
    return QueryPlans.of(session.createDataFrame(rows, TIMELINE));
  }

  private static Row row(HoodieTableMetaClient table, HoodieInstant instant) {
    Optional<HoodieCommitMetadata> commit =
        instant.isCompleted() && instant.getAction().endsWith(HoodieTimeline.COMMIT_ACTION)
            ? Optional.of(Commits.read(table, instant))
            : Optional.empty();
    return RowFactory.create(
        instant.requestedTime(),
        instant.getAction(),
        instant.getState().toString(),
        instant.getCompletionTime(),
        table.getInstantFileNameGenerator().getFileName(instant),
        commit.map(HoodieCommitMetadata::fetchTotalBytesWritten).orElse(-1L),
        commit.map(HoodieCommitMetadata::fetchTotalFilesUpdated).orElse(-1L),
        commit.map(HoodieCommitMetadata::fetchTotalPartitionsWritten).orElse(-1L),
        commit.map(HoodieCommitMetadata::fetchTotalRecordsWritten).orElse(-1L),
        commit.map(HoodieCommitMetadata::fetchTotalUpdateRecordsWritten).orElse(-1L),
        commit.map(HoodieCommitMetadata::fetchTotalWriteErrors).orElse(-1L));
  }

  /** Every slice that is not yet cleaned, in the partitions whose paths match. */
  static LogicalPlan files(SparkSession session, Snapshot snapshot, String pattern) {
    GlobPattern paths = new GlobPattern(pattern.replaceAll("^/+|/+$", ""));
    List<String> partitions =
        snapshot.partitions().stream().filter(paths::matches).collect(Collectors.toList());
    HoodieTableMetaClient table = snapshot.metaClient();
    List<Row> rows =
        partitions.isEmpty()
            ? Collections.emptyList()
            : snapshot.readMetadata(
                metadata -> {
                  try (HoodieTableFileSystemView view =
                      new HoodieTableFileSystemView(
                          metadata, table, table.getActiveTimeline().getWriteTimeline())) {
                    view.loadPartitions(partitions);
                    return view.getAllFileGroups()
                        .flatMap(HoodieFileGroup::getAllFileSlices)
                        .map(TableInternals::row)
                        .collect(Collectors.toList());
                  }
                });
    return QueryPlans.of(session.createDataFrame(rows, FILES));
  }

  private static Row row(FileSlice slice) {
    long logBytes = slice.getLogFiles().mapToLong(HoodieLogFile::getFileSize).sum();
    long scheduled =
        slice
            .getLogFiles()
            .filter(log -> log.getDeltaCommitTime().equals(slice.getBaseInstantTime()))
            .mapToLong(HoodieLogFile::getFileSize)
            .sum();
    return RowFactory.create(
        slice.getFileId(),
        slice.getPartitionPath(),
        slice.getBaseInstantTime(),
        slice.getBaseFile().map(HoodieBaseFile::getPath).orElse(""),
        slice.getBaseFile().map(HoodieBaseFile::getFileSize).orElse(-1L),
        slice.getLogFiles().count(),
        logBytes,
        scheduled,
        logBytes - scheduled);
  }
}
