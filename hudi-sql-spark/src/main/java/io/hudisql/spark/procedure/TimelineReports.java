package io.hudisql.spark.procedure;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieRollbackMetadata;
import org.apache.hudi.avro.model.HoodieRollbackPlan;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstant.State;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.JsonUtils;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The rows of {@code show_timeline}, and of the lists of savepoints and rollbacks. */
final class TimelineReports {
  private static final DateTimeFormatter SHORT_TIME =
      DateTimeFormatter.ofPattern("MM-dd HH:mm:ss", Locale.ROOT);

  private TimelineReports() {}

  static Stream<Row> pending(Snapshot table, Arguments arguments) {
    long minutes = Long.parseLong(arguments.text("min_age_minutes").get());
    HoodieTimeline pending = table.metaClient().getActiveTimeline().filterInflightsAndRequested();
    return (minutes > 0
            ? pending.findInstantsBefore(ago(table, Duration.ofMinutes(minutes)))
            : pending)
        .getInstantsAsStream()
        .map(
            instant ->
                RowFactory.create(
                    instant.requestedTime(), instant.getAction(), instant.getState().name()));
  }

  static Stream<Row> savepoints(Snapshot table, Arguments unused) {
    return Savepoints.of(table)
        .getReverseOrderedInstants()
        .map(savepoint -> RowFactory.create(savepoint.requestedTime()));
  }

  static Stream<Row> rollbacks(Snapshot table, Arguments unused) {
    return completedRollbacks(table)
        .map(instant -> read(table, instant, HoodieRollbackMetadata.class))
        .flatMap(
            rollback ->
                rollback.getCommitsRollback().stream()
                    .map(
                        commit ->
                            RowFactory.create(
                                rollback.getStartRollbackTime(),
                                commit,
                                rollback.getTotalFilesDeleted(),
                                rollback.getTimeTakenInMillis(),
                                rollback.getPartitionMetadata().size())));
  }

  static Stream<Row> rolledBackFiles(Snapshot table, Arguments arguments) {
    String time = arguments.text("instant_time").get();
    HoodieRollbackMetadata rollback =
        completedRollbacks(table)
            .filter(instant -> instant.requestedTime().equals(time))
            .map(instant -> read(table, instant, HoodieRollbackMetadata.class))
            .findAny()
            .orElseThrow(() -> arguments.invalid("show_rollbacks lists no instant " + time));
    String commits = "[" + String.join(", ", rollback.getCommitsRollback()) + "]";
    Stream.Builder<Row> rows = Stream.builder();
    rollback
        .getPartitionMetadata()
        .forEach(
            (partition, files) -> {
              files
                  .getSuccessDeleteFiles()
                  .forEach(
                      file -> rows.add(RowFactory.create(time, commits, partition, file, true)));
              files
                  .getFailedDeleteFiles()
                  .forEach(
                      file -> rows.add(RowFactory.create(time, commits, partition, file, false)));
            });
    return rows.build();
  }

  private static Stream<HoodieInstant> completedRollbacks(Snapshot table) {
    return table
        .metaClient()
        .getActiveTimeline()
        .getRollbackTimeline()
        .filterCompletedInstants()
        .getInstantsAsStream();
  }

  static List<Row> timeline(SparkSession session, Arguments arguments) throws IOException {
    Snapshot table = arguments.table(session).handle().latest();
    Optional<String> start = arguments.filled("startTime");
    Optional<String> end = arguments.filled("endTime");
    boolean wholeRange = start.isPresent() && end.isPresent() && !arguments.has("limit");
    List<HoodieInstant> instants = newestFirst(table, arguments).collect(Collectors.toList());
    Map<String, String> rollbacks = rollbackNotes(table, instants);
    Map<String, Instant> written = modificationTimes(table.metaClient());
    Versions versions = new Versions(table);
    return instants.stream()
        .filter(instant -> instant.requestedTime().compareTo(start.orElse("")) >= 0)
        .filter(instant -> !end.isPresent() || instant.requestedTime().compareTo(end.get()) <= 0)
        .limit(wholeRange ? Long.MAX_VALUE : arguments.limit())
        .map(
            instant -> {
              String time = instant.requestedTime();
              boolean active = isActive(table, instant);
              Optional<Instant> begun = versions.momentOf(time);
              Function<State, Optional<Instant>> reached =
                  state -> Optional.ofNullable(written.get(stage(instant, state)));
              return RowFactory.create(
                  time,
                  instant.getAction(),
                  instant.getState().name(),
                  shorten(active ? reached.apply(State.REQUESTED) : begun),
                  shorten(active ? reached.apply(State.INFLIGHT) : begun),
                  shorten(
                      active
                          ? reached.apply(State.COMPLETED)
                          : versions.momentOf(versions.completionOf(instant))),
                  active ? "ACTIVE" : "ARCHIVED",
                  rollbacks.get(time));
            })
        .collect(Collectors.toList());
  }

  /** Names a file of an instant, whose action may change as it completes. */
  private static String stage(HoodieInstant instant, State state) {
    return instant.requestedTime()
        + state
        + instant.getAction().equals(HoodieTimeline.SAVEPOINT_ACTION);
  }

  private static Map<String, Instant> modificationTimes(HoodieTableMetaClient table)
      throws IOException {
    Set<String> endings = table.getActiveTimeline().getValidExtensionsInActiveTimeline();
    Map<String, Instant> times = new HashMap<>();
    for (StoragePathInfo file : table.getStorage().listDirectEntries(table.getTimelinePath())) {
      if (endings.contains(
          table.getInstantFileNameParser().getTimelineFileExtension(file.getPath().getName()))) {
        HoodieInstant instant = table.getInstantGenerator().createNewInstant(file);
        times.put(
            stage(instant, instant.getState()), Instant.ofEpochMilli(file.getModificationTime()));
      }
    }
    return times;
  }

  private static @Nullable String shorten(Optional<Instant> moment) {
    return moment.map(SHORT_TIME.withZone(ZoneId.systemDefault())::format).orElse(null);
  }

  /** What to say of each rollback and of its targets, by their instants. */
  private static Map<String, String> rollbackNotes(Snapshot table, List<HoodieInstant> instants) {
    Map<String, String> notes = new HashMap<>();
    for (HoodieInstant rollback : instants) {
      if (rollback.getAction().equals(HoodieTimeline.ROLLBACK_ACTION)) {
        String time = rollback.requestedTime();
        List<String> targets =
            rollback.isCompleted()
                ? read(table, rollback, HoodieRollbackMetadata.class).getCommitsRollback()
                : Collections.singletonList(
                    read(table, request(table, rollback), HoodieRollbackPlan.class)
                        .getInstantToRollback()
                        .getCommitTime());
        notes.put(
            time,
            (rollback.isCompleted() ? "Rolled back: " : "Rolls back ")
                + String.join(", ", targets));
        targets.forEach(
            target ->
                notes.merge(
                    target,
                    "Rolled back by: " + time,
                    (later, earlier) -> earlier + later.replace("Rolled back by:", ",")));
      }
    }
    return notes;
  }

  /** The active timeline, and with {@code showArchived} the archive too. */
  static Stream<HoodieInstant> newestFirst(Snapshot table, Arguments arguments) {
    Stream<HoodieInstant> archived =
        arguments.flag("showArchived")
            ? table
                .metaClient()
                .getArchivedTimeline()
                .filterCompletedInstants()
                .getInstantsAsStream()
            : Stream.empty();
    return Stream.concat(table.metaClient().getActiveTimeline().getInstantsAsStream(), archived)
        .distinct()
        .sorted(Comparator.comparing(HoodieInstant::requestedTime).reversed());
  }

  static boolean isActive(Snapshot table, HoodieInstant instant) {
    return table.metaClient().getActiveTimeline().containsInstant(instant.requestedTime());
  }

  static HoodieInstant request(Snapshot table, HoodieInstant instant) {
    return table
        .metaClient()
        .createNewInstant(State.REQUESTED, instant.getAction(), instant.requestedTime());
  }

  /** The content of an instant. Before table version 8, the archive gives it as JSON. */
  static <T> T read(Snapshot table, HoodieInstant instant, Class<T> type) {
    try {
      if (isActive(table, instant)) {
        return table.metaClient().getActiveTimeline().readInstantContent(instant, type);
      }
      HoodieTimeline archive =
          Commits.loadArchived(table.metaClient().getArchivedTimeline(), instant);
      return table.definition().version() < 8
          ? JsonUtils.getObjectMapper().readValue(archive.getInstantContentStream(instant), type)
          : archive.readInstantContent(instant, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String ago(Snapshot table, Duration time) {
    return new Versions(table).spell(Instant.now().minus(time));
  }
}
