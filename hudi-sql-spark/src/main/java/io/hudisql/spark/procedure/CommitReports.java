package io.hudisql.spark.procedure;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.command.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The rows of {@code show_commits} and its kin. */
final class CommitReports {
  private CommitReports() {}

  static Stream<Row> totals(Snapshot table, Arguments arguments) {
    return listed(
        table,
        arguments,
        (instant, commit) -> {
          List<Object> row =
              new ArrayList<>(Arrays.asList(instant.requestedTime(), instant.getCompletionTime()));
          if (!readsArchive(arguments)) {
            row.add(instant.getAction());
          }
          Collections.addAll(
              row,
              commit.fetchTotalBytesWritten(),
              commit.fetchTotalFilesInsert(),
              commit.fetchTotalFilesUpdated(),
              commit.fetchTotalPartitionsWritten(),
              commit.fetchTotalRecordsWritten(),
              commit.fetchTotalUpdateRecordsWritten(),
              commit.fetchTotalWriteErrors());
          return Results.row(row.toArray()).stream();
        });
  }

  static Stream<Row> writes(Snapshot table, Arguments arguments) {
    return listed(
        table,
        arguments,
        (instant, commit) ->
            commit.getWriteStats().stream()
                .map(
                    file ->
                        RowFactory.create(
                            instant.requestedTime(),
                            instant.getCompletionTime(),
                            instant.getAction(),
                            file.getPartitionPath(),
                            file.getFileId(),
                            file.getPrevCommit(),
                            file.getNumWrites(),
                            file.getNumInserts(),
                            file.getNumDeletes(),
                            file.getNumUpdateWrites(),
                            file.getTotalWriteErrors(),
                            file.getTotalLogBlocks(),
                            file.getTotalCorruptLogBlock(),
                            file.getTotalRollbackBlocks(),
                            file.getTotalLogRecords(),
                            file.getTotalUpdatedRecordsCompacted(),
                            file.getTotalWriteBytes())));
  }

  static Stream<Row> files(Snapshot table, Arguments arguments) {
    return named(
        table,
        arguments,
        (instant, commit) ->
            commit.getWriteStats().stream()
                .map(
                    file ->
                        RowFactory.create(
                            instant.getAction(),
                            file.getPartitionPath(),
                            file.getFileId(),
                            file.getPrevCommit(),
                            file.getNumUpdateWrites(),
                            file.getNumWrites(),
                            file.getTotalWriteBytes(),
                            file.getTotalWriteErrors(),
                            file.getFileSizeInBytes())));
  }

  static Stream<Row> partitions(Snapshot table, Arguments arguments) {
    return named(
        table,
        arguments,
        (instant, commit) ->
            commit.getPartitionToWriteStats().entrySet().stream()
                .map(partition -> sums(instant, partition.getKey(), partition.getValue())));
  }

  private static Row sums(HoodieInstant instant, String partition, List<HoodieWriteStat> files) {
    List<HoodieWriteStat> updated = new ArrayList<>(files);
    updated.removeIf(file -> HoodieWriteStat.NULL_COMMIT.equals(file.getPrevCommit()));
    return RowFactory.create(
        instant.getAction(),
        partition,
        (long) files.size() - updated.size(),
        (long) updated.size(),
        files.stream().mapToLong(HoodieWriteStat::getNumInserts).sum(),
        updated.stream().mapToLong(HoodieWriteStat::getNumUpdateWrites).sum(),
        files.stream().mapToLong(HoodieWriteStat::getTotalWriteBytes).sum(),
        files.stream().mapToLong(HoodieWriteStat::getTotalWriteErrors).sum());
  }

  static Stream<Row> recordSize(Snapshot table, Arguments arguments) {
    return named(
        table,
        arguments,
        (instant, commit) -> {
          long bytes = commit.fetchTotalBytesWritten();
          long records = commit.fetchTotalRecordsWritten();
          long each = records == 0 ? 0 : (bytes + records - 1) / records;
          return Stream.of(RowFactory.create(instant.getAction(), bytes, records, each));
        });
  }

  static Stream<Row> extraMetadata(Snapshot table, Arguments arguments) {
    Optional<String> key = arguments.text("metadata_key").map(String::trim);
    return named(
        table,
        arguments,
        (instant, commit) ->
            commit.getExtraMetadata().entrySet().stream()
                .filter(note -> key.map(note.getKey()::equals).orElse(true))
                .map(
                    note ->
                        RowFactory.create(
                            instant.requestedTime(),
                            instant.getAction(),
                            note.getKey(),
                            note.getValue())));
  }

  /** The newest first. Without bounds, the archive is read from ten days to one day ago. */
  private static Stream<Row> listed(Snapshot table, Arguments arguments, Rows rows) {
    HoodieTimeline commits = table.commits();
    if (readsArchive(arguments)) {
      commits =
          table
              .metaClient()
              .getArchivedTimeline()
              .getCommitsTimeline()
              .filterCompletedInstants()
              .findInstantsInRange(
                  arguments
                      .filled("start_ts")
                      .orElse(TimelineReports.ago(table, Duration.ofDays(10))),
                  arguments
                      .filled("end_ts")
                      .orElse(TimelineReports.ago(table, Duration.ofDays(1))));
    }
    return commits
        .getReverseOrderedInstants()
        .distinct()
        .flatMap(instant -> rows.of(instant, Commits.read(table.metaClient(), instant)));
  }

  private static boolean readsArchive(Arguments arguments) {
    return arguments.procedure().contains("archived");
  }

  private static Stream<Row> named(Snapshot table, Arguments arguments, Rows rows) {
    HoodieInstant instant = arguments.commit("instant_time", table);
    return rows.of(instant, Commits.read(table.metaClient(), instant));
  }

  private interface Rows {
    Stream<Row> of(HoodieInstant instant, HoodieCommitMetadata commit);
  }
}
