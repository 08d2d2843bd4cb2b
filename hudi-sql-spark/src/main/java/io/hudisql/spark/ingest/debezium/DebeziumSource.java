package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.difference.RowDifference;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.KafkaBatch;
import io.hudisql.spark.ingest.KafkaSource;
import io.hudisql.spark.ingest.Rereading;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The net change to each row that a topic's new events make. */
public final class DebeziumSource implements Source {
  private static final String ORDER = "_change_order";
  private static final String NOTES = "debezium";
  private static final long LONGEST_STEP_MILLIS = 1 << 15;

  /**
   * How long the rest of a change of key is waited for, which is to allow for a connector's
   * restart.
   */
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final SparkSession session;
  private final DebeziumOptions options;
  private final String topic;
  private final KafkaSource kafka;
  private final TopicColumns columns;

  public DebeziumSource(SparkSession session, SourceOptions given) throws IOException {
    this.session = session;
    options = new DebeziumOptions(given);
    topic = given.require("subscribe").trim();
    if (topic.contains(",")) {
      throw given.invalid("Debezium's events are read from one topic. Use a statement for each");
    }
    given.add("subscribe", topic);
    given.add("includeHeaders", "true");
    kafka = new KafkaSource(session, given);
    columns = TopicColumns.of(options, kafka, topic);
  }

  @Override
  public StructType schema() {
    return columns
        .schema()
        .add(RowDifference.CHANGE_TYPE, DataTypes.StringType, true, Source.ABOUT_THE_ROW)
        .add(ORDER, DataTypes.LongType, true, Source.ABOUT_THE_ROW);
  }

  @Override
  public Optional<String> rejectsTable() {
    return kafka.rejectsTable();
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    KafkaBatch batch = kafka.batches(intake).get(0);
    TopicProgress before = TopicProgress.parse(batch.notes(NOTES), intake.tableName());
    EventDecoder.Job job =
        new EventDecoder.Job(
            topic,
            intake.tableName(),
            options,
            columns,
            rejectsTable().isPresent()
                ? EventDecoder.BadEvents.NOTE_FIRST
                : EventDecoder.BadEvents.FAIL,
            batch.starts());
    DecodedEvents first =
        new DecodedEvents(session, intake, batch, job, before, batch.starts()).readTo(batch.ends());
    DecodedEvents events = withAllAfterTruncate(withWholeKeyChanges(first, batch), before, batch);
    batch.finish(intake, events.ends, NOTES, events.progress.toJson());
    boolean truncates = events.progress.hasTruncatedSince(before);
    if (events.bytes() == 0 && !truncates) {
      return Optional.empty();
    }

    StoredRows stored =
        new StoredRows(
            session, intake, this, topic, columns.schema(), keyOf(events, intake, batch));
    if (truncates) {
      checkTruncate(events.progress, stored, intake, batch);
      intake.beforeFinishing(() -> batch.replaceList(intake, null));
    }
    StaleKeys stale = truncates ? StaleKeys.none(columns.schema()) : staleKeys(intake, batch);

    // The statement stores the last of these.
    Deque<NetChanges> folds = new ArrayDeque<>();
    Function<DecodedEvents, LogicalPlan> changes =
        read -> {
          folds.add(new NetChanges(session, read, columns.schema(), stored.key, stale));
          return changes(read, folds.getLast(), stored);
        };
    UnaryOperator<LogicalPlan> completed =
        rows ->
            truncates
                ? stored.withEnded(Objects.requireNonNull(events.progress.truncation), rows)
                : rows;
    intake.mayReject(
        this,
        new Rereading() {
          @Override
          public LogicalPlan records() {
            return SparkErrors.whileRunning(() -> changes.apply(events.described()));
          }

          @Override
          public Map<String, Long> firstNewLines() {
            return truncates ? batch.firstLines() : Collections.emptyMap();
          }

          @Override
          public LogicalPlan completed(LogicalPlan accepted) {
            return completed.apply(accepted);
          }
        });
    if (!stale.hasOverflowed() && events.summaries.stream().noneMatch(task -> task.hasBinlog)) {
      intake.beforeFinishing(() -> noteStaleKeys(events, folds.peekLast(), intake, batch));
    }
    Optional<HudiSqlException> bad =
        events.summaries.stream().map(task -> task.firstBad).filter(Objects::nonNull).findFirst();
    return Optional.of(
        bad.isPresent() ? failing(bad.get()) : completed.apply(changes.apply(events)));
  }

  private StaleKeys staleKeys(Intake intake, KafkaBatch batch) throws IOException {
    Optional<JsonNode> list = batch.list(intake);
    return list.isPresent()
        ? StaleKeys.parse(list.get(), columns.schema(), intake.tableName())
        : StaleKeys.none(columns.schema());
  }

  /**
   * @param net null if the statement had no need of the batch's rows, and so has rejected none
   */
  private static void noteStaleKeys(
      DecodedEvents events, @Nullable NetChanges net, Intake intake, KafkaBatch batch) {
    Map<Integer, Roaring64NavigableMap> rejected = batch.rejected(intake);
    boolean hasBad = events.summaries.stream().anyMatch(task -> task.hasBad);
    if (net != null && (hasBad || !rejected.isEmpty() || !net.stale.isEmpty())) {
      StaleKeys after = net.staleAfter(rejected);
      if (after != net.stale) {
        batch.replaceList(intake, after.isEmpty() ? null : after.toStored());
      }
    }
  }

  /** Moves the end of the batch on, or else back, until it parts no delete from its create. */
  private static DecodedEvents withWholeKeyChanges(DecodedEvents events, KafkaBatch batch)
      throws IOException {
    for (long step = 1;
        step <= LONGEST_STEP_MILLIS && events.firstUnpaired().isPresent();
        step *= 2) {
      events.readTo(batch.offsetsAt(events.lastSent() + step));
    }
    long unpaired = events.firstUnpaired().orElse(0);
    boolean connectorStopped =
        unpaired > events.lastSent() - Duration.ofSeconds(1).toMillis()
            && unpaired > System.currentTimeMillis() - LONGEST_WAIT.toMillis();
    return connectorStopped
        ? events
            .again(events.start, events.starts)
            .readTo(least(events.ends, batch.offsetsAt(unpaired)))
        : events;
  }

  /** Earlier batches may have taken rows from other partitions that the TRUNCATE came before. */
  private static DecodedEvents withAllAfterTruncate(
      DecodedEvents events, TopicProgress before, KafkaBatch batch) throws IOException {
    if (!events.progress.hasTruncatedSince(before)
        || events.starts.size() == 1
        || before.partitions.isEmpty()) {
      return events;
    }
    TopicProgress forgetful = before.copy();
    forgetful.partitions.clear();
    forgetful.truncation = events.progress.truncation;
    long sent = Objects.requireNonNull(events.progress.truncation).sent;
    return events.again(forgetful, least(events.starts, batch.offsetsAt(sent))).readTo(events.ends);
  }

  private static Map<Integer, Long> least(Map<Integer, Long> offsets, Map<Integer, Long> others) {
    Map<Integer, Long> least = new TreeMap<>(offsets);
    least.replaceAll(
        (partition, offset) -> Math.min(offset, others.getOrDefault(partition, offset)));
    return least;
  }

  private static List<Integer> keyOf(DecodedEvents events, Intake intake, KafkaBatch batch) {
    Set<List<Integer>> keys = new HashSet<>();
    events.summaries.forEach(task -> keys.addAll(task.keyColumns));
    if (keys.size() > 1) {
      throw intake.changed(
          batch.positionName(),
          "the columns of its key have changed. Take the events before that with 'maxRecords', and"
              + " the others by the new key");
    }
    // With no good event, the key only has to keep the bad ones apart.
    return keys.stream()
        .findAny()
        .orElseGet(
            () ->
                events.summaries.stream()
                    .flatMap(task -> task.badKeyColumns.stream())
                    .flatMap(List::stream)
                    .distinct()
                    .sorted()
                    .collect(Collectors.toList()));
  }

  private void checkTruncate(
      TopicProgress progress, StoredRows stored, Intake intake, KafkaBatch batch)
      throws IOException {
    Truncation event = Objects.requireNonNull(progress.truncation);
    String skip = "set '" + DebeziumOptions.ON_TRUNCATE + "' to 'skip'";
    String problem;
    if (!stored.canBeDeleted()) {
      problem =
          "the statement does not find rows by the events' key, stored unchanged. To keep all rows, "
              + skip;
    } else if (!options.insistsOnTruncates
        && (progress.hasSeveralTables() || intake.hasSourceBesides(batch.positionName()))) {
      problem =
          "the table has rows from other sources too. To keep all rows, "
              + skip
              + "; to delete all, to 'delete'";
    } else {
      return;
    }
    throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "apply the TRUNCATE at " + BadEvent.place(topic, event.partition, event.offset),
        intake.tableName(),
        problem);
  }

  /** The columns of the schema, and then each row's record. */
  private static LogicalPlan changes(DecodedEvents events, NetChanges net, StoredRows stored) {
    BitSet leftOut = new BitSet();
    events.summaries.forEach(task -> leftOut.or(task.leftOut));
    return stored.completing(
        net,
        leftOut,
        events.summaries.stream().anyMatch(task -> task.hasDeletes),
        events.areDescribed());
  }

  /** The failure is what makes the statement read its records again, and set the bad ones aside. */
  private LogicalPlan failing(HudiSqlException failure) {
    JavaRDD<InternalRow> rows =
        Jobs.map(
            Sessions.context(session).parallelize(Collections.singletonList(0), 1),
            (task, one) -> {
              throw failure;
            });
    return Constructors.LINE.ofRows(session, Exprs.attributes(schema()), rows, 1);
  }
}
