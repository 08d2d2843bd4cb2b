package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.BlockShuffle;
import io.hudisql.planner.stage.Producer;
import io.hudisql.planner.stage.Staged;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.KafkaBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The events of some ranges of offsets, decoded once and kept on executors. */
final class DecodedEvents {
  private static final long ONE_TASK_BYTES = 32 << 20;

  final TopicProgress progress;

  final List<EventDecoder.Summary> summaries = new ArrayList<>();

  /** The progress before them. */
  final TopicProgress start;

  final Map<Integer, Long> starts;

  final Map<Integer, Long> ends;

  private final SparkSession session;
  private final Intake intake;
  private final KafkaBatch batch;
  private final EventDecoder.Job job;
  private final List<JavaRDD<byte[]>> blocks = new ArrayList<>();
  private @Nullable OptionalLong firstUnpaired;

  DecodedEvents(
      SparkSession session,
      Intake intake,
      KafkaBatch batch,
      EventDecoder.Job job,
      TopicProgress start,
      Map<Integer, Long> starts) {
    this.session = session;
    this.intake = intake;
    this.batch = batch;
    this.job = job;
    this.start = start;
    this.progress = start.copy();
    this.starts = starts;
    this.ends = new TreeMap<>(starts);
  }

  /** Goes on to these offsets, in each partition where they are further. */
  DecodedEvents readTo(Map<Integer, Long> offsets) throws IOException {
    Map<Integer, Long> from = new TreeMap<>(ends);
    ends.replaceAll((partition, end) -> Math.max(end, offsets.getOrDefault(partition, end)));
    Optional<LogicalPlan> records = batch.read(from, ends);
    if (records.isPresent()) {
      StructType schema = records.get().schema();
      List<Attribute> input =
          EventDecoder.INPUT.stream()
              .map(name -> Plans.output(records.get()).get(schema.fieldIndex(name)))
              .collect(Collectors.toList());
      Staged<EventDecoder.Summary> staged =
          new Staged<>(
              Execution.LINE.rows(session, Plans.project(input, records.get())),
              job.from(progress.copy()));
      intake.atEnd(staged::close);
      blocks.add(staged.blocks());
      for (EventDecoder.Summary task : staged.summaries()) {
        summaries.add(task);
        progress.add(task.progress);
      }
      firstUnpaired = null;
    }
    return this;
  }

  /** None yet, to read the topic from elsewhere. */
  DecodedEvents again(TopicProgress newStart, Map<Integer, Long> newStarts) {
    return new DecodedEvents(session, intake, batch, job, newStart, newStarts);
  }

  /** The same events with their records, and the bad ones among them. */
  DecodedEvents described() throws IOException {
    return new DecodedEvents(session, intake, batch, job.describing(), start, starts).readTo(ends);
  }

  boolean areDescribed() {
    return job.badEvents == EventDecoder.BadEvents.DESCRIBE;
  }

  long bytes() {
    return summaries.stream().mapToLong(task -> task.bytes).sum();
  }

  /** When the newest record was sent. */
  long lastSent() {
    return summaries.stream().mapToLong(task -> task.lastSent).max().orElse(0);
  }

  /** When the first half of a change of key that lacks its partner was sent. */
  OptionalLong firstUnpaired() {
    if (firstUnpaired == null) {
      firstUnpaired =
          summaries.stream().mapToLong(task -> task.unpairedWeight).sum() == 0
              ? OptionalLong.empty()
              : KeyChanges.firstUnpaired(rows(allBlocks()), job.columns.type.length(), tasks());
    }
    return firstUnpaired;
  }

  /** Rows of {@link EventColumns}. Those of one key are in one task. */
  JavaRDD<InternalRow> rowsByKey() {
    int fields = fields();
    int keyHash = EventColumns.KEY_HASH.after(job.columns.type.length());
    int offset = EventColumns.OFFSET.after(job.columns.type.length());
    int tasks = tasks();
    JavaRDD<byte[]> all = allBlocks();
    if (tasks == 1 || all.getNumPartitions() == 1) {
      return rows(all.coalesce(1));
    }
    return rows(
        BlockShuffle.send(
            all,
            tasks,
            () -> {
              UnsafeRow row = new UnsafeRow(fields);
              return record -> {
                row.pointTo(record.base(), record.offset(), record.length());
                return Math.floorMod(
                    Long.hashCode(row.getLong(row.isNullAt(keyHash) ? offset : keyHash)), tasks);
              };
            }));
  }

  /** How many tasks it takes to shuffle them. */
  int tasks() {
    return bytes() <= ONE_TASK_BYTES
        ? 1
        : (int)
            Math.max(session.sparkContext().defaultParallelism(), bytes() / (4 * ONE_TASK_BYTES));
  }

  private int fields() {
    return job.columns.type.length() + EventColumns.values().length;
  }

  private JavaRDD<byte[]> allBlocks() {
    return blocks.stream()
        .reduce(JavaRDD::union)
        .orElseGet(() -> Sessions.context(session).emptyRDD());
  }

  private JavaRDD<InternalRow> rows(JavaRDD<byte[]> all) {
    int fields = fields();
    return Jobs.map(
        all,
        (task, packed) -> {
          Block.Cursor record = new Block.Cursor(packed);
          UnsafeRow row = new UnsafeRow(fields);
          return Producer.<InternalRow>of(
              () -> {
                if (!record.next()) {
                  return null;
                }
                row.pointTo(record.base(), record.offset(), record.length());
                return row;
              });
        });
  }
}
