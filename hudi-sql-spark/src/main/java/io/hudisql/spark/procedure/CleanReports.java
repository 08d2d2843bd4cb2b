package io.hudisql.spark.procedure;

import io.hudisql.core.snapshot.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieActionInstant;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** The rows of {@code show_cleans} and its kin. */
final class CleanReports {
  private static final int PLAN_COLUMNS = 10;

  private CleanReports() {}

  static Stream<Row> totals(Snapshot table, Arguments arguments) {
    return cleans(table, arguments)
        .filter(HoodieInstant::isCompleted)
        .map(
            instant -> {
              HoodieCleanMetadata clean =
                  TimelineReports.read(table, instant, HoodieCleanMetadata.class);
              return RowFactory.create(
                  instant.requestedTime(),
                  instant.getCompletionTime(),
                  instant.getAction(),
                  clean.getStartCleanTime(),
                  clean.getTimeTakenInMillis(),
                  clean.getTotalFilesDeleted(),
                  clean.getEarliestCommitToRetain(),
                  clean.getLastCompletedCommitTimestamp(),
                  clean.getVersion());
            });
  }

  static Stream<Row> partitions(Snapshot table, Arguments arguments) {
    return cleans(table, arguments)
        .filter(HoodieInstant::isCompleted)
        .flatMap(
            instant -> {
              HoodieCleanMetadata clean =
                  TimelineReports.read(table, instant, HoodieCleanMetadata.class);
              return clean.getPartitionMetadata().values().stream()
                  .map(
                      partition ->
                          RowFactory.create(
                              instant.requestedTime(),
                              instant.getCompletionTime(),
                              instant.getAction(),
                              clean.getStartCleanTime(),
                              partition.getPartitionPath(),
                              partition.getPolicy(),
                              partition.getDeletePathPatterns().size(),
                              partition.getSuccessDeleteFiles().size(),
                              partition.getFailedDeleteFiles().size(),
                              partition.getIsPartitionDeleted(),
                              clean.getTimeTakenInMillis(),
                              clean.getTotalFilesDeleted()));
            });
  }

  static Stream<Row> plans(Snapshot table, Arguments arguments) {
    return cleans(table, arguments).map(instant -> plan(table, instant));
  }

  /** Hudi's archive does not give back the plan of a clean. */
  private static Row plan(Snapshot table, HoodieInstant instant) {
    Object[] row = {instant.requestedTime(), instant.getState().name(), instant.getAction()};
    if (!TimelineReports.isActive(table, instant)) {
      return RowFactory.create(Arrays.copyOf(row, PLAN_COLUMNS));
    }
    HoodieCleanerPlan plan =
        TimelineReports.read(
            table, TimelineReports.request(table, instant), HoodieCleanerPlan.class);
    return RowFactory.create(
        row[0],
        row[1],
        row[2],
        Optional.ofNullable(plan.getEarliestInstantToRetain())
            .map(HoodieActionInstant::getTimestamp)
            .orElse(null),
        plan.getLastCompletedCommitTimestamp(),
        plan.getPolicy(),
        plan.getVersion(),
        Optional.ofNullable(plan.getFilePathsToBeDeletedPerPartition()).map(Map::size).orElse(0),
        Optional.ofNullable(plan.getPartitionsToBeDeleted()).map(List::size).orElse(0),
        Optional.ofNullable(plan.getExtraMetadata())
            .filter(notes -> !notes.isEmpty())
            .map(
                notes ->
                    notes.entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(", ")))
            .orElse(null));
  }

  private static Stream<HoodieInstant> cleans(Snapshot table, Arguments arguments) {
    return TimelineReports.newestFirst(table, arguments)
        .filter(instant -> instant.getAction().equals(HoodieTimeline.CLEAN_ACTION));
  }
}
