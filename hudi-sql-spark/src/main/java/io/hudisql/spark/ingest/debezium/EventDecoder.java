package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.stage.Block;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.planner.stage.Staged;
import io.hudisql.spark.ingest.KafkaRecords;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Decodes one task's Kafka records in their order, leaves out repeats, and packs the others. */
final class EventDecoder implements Staged.Packer<EventDecoder.Summary> {
  /** The columns of Spark's Kafka source that it is given. */
  static final List<String> INPUT =
      Arrays.asList("key", "value", "partition", "offset", "timestamp", "headers");

  private static final UTF8String NEW_KEY = UTF8String.fromString("__debezium.newkey");
  private static final UTF8String OLD_KEY = UTF8String.fromString("__debezium.oldkey");

  private final Job job;
  private final TopicProgress start;
  private final int width;
  private final Messages keys;
  private final Messages values;
  private final List<EventValues> converters = new ArrayList<>();
  private final Map<Object, Integer> indexes = new HashMap<>();

  /** For the hashes of the columns' values. They go by name, as columns may change places. */
  private final long[] seeds;

  private final UnsafeProjection packing;
  private final Summary summary = new Summary();

  /** What all the tasks of one read have in common. */
  static final class Job implements Serializable {
    private static final long serialVersionUID = 1L;

    final String topic;
    final String table;
    final DebeziumOptions options;
    final TopicColumns columns;
    final BadEvents badEvents;

    /** In each partition, the bad events before this offset were set aside by an earlier batch. */
    final Map<Integer, Long> unread;

    Job(
        String topic,
        String table,
        DebeziumOptions options,
        TopicColumns columns,
        BadEvents badEvents,
        Map<Integer, Long> unread) {
      this.topic = topic;
      this.table = table;
      this.options = options;
      this.columns = columns;
      this.badEvents = badEvents;
      this.unread = unread;
    }

    Job describing() {
      return new Job(topic, table, options, columns, BadEvents.DESCRIBE, unread);
    }

    Staged.Packers<Summary> from(TopicProgress start) {
      return tasks -> new EventDecoder(this, start);
    }
  }

  /** What a task does with an event that it cannot decode. */
  enum BadEvents {
    FAIL,
    NOTE_FIRST,
    /** It packs them, and each event has its record. */
    DESCRIBE
  }

  /** What the driver needs to know of a task's events. */
  static final class Summary implements Serializable {
    private static final long serialVersionUID = 1L;

    final TopicProgress progress = new TopicProgress();
    final Set<List<Integer>> keyColumns = new HashSet<>();
    final Set<List<Integer>> badKeyColumns = new HashSet<>();

    /** How many halves of changes of key there are, and the sum of their weights. */
    long keyChanges;

    long unpairedWeight;

    /** Whether any has a placeholder. */
    boolean handsOver;

    /** The columns that have had a placeholder. */
    final BitSet leftOut = new BitSet();

    @Nullable HudiSqlException firstBad;
    boolean hasBad;
    boolean hasBinlog;
    boolean hasDeletes;
    long lastSent;
    long bytes;
  }

  private EventDecoder(Job job, TopicProgress start) {
    this.job = job;
    this.start = start;
    width = job.columns.type.length();
    keys = new Messages(job.options.registry);
    values = new Messages(job.options.registry);
    for (StructField column : job.columns.type.fields()) {
      converters.add(new EventValues(job.options.modes, column));
    }
    seeds =
        Arrays.stream(job.columns.type.fieldNames())
            .mapToLong(name -> hashOf(name.toLowerCase(Locale.ROOT), 0))
            .toArray();
    packing = UnsafeProjection.create(EventColumns.after(job.columns.schema()));
  }

  @Override
  public void add(UnsafeRow record, Block block) {
    int partition = record.getInt(2);
    long offset = record.getLong(3);
    @Nullable Object[] row = new Object[width + EventColumns.values().length];
    String error = null;
    boolean wasSetAside = false;
    try {
      if (!decode(record, row)) {
        return;
      }
    } catch (HudiSqlException ofTheStatement) {
      throw ofTheStatement.advising(
          "The event is at " + BadEvent.place(job.topic, partition, offset) + ".");
    } catch (BadEvent bad) {
      wasSetAside = offset < job.unread.getOrDefault(partition, 0L);
      if (!wasSetAside) {
        HudiSqlException failure =
            BadEvent.at(job.topic, partition, offset, String.valueOf(bad.getMessage()));
        if (job.badEvents == BadEvents.FAIL) {
          throw Rejects.advised(failure);
        }
        summary.firstBad = summary.firstBad == null ? failure : summary.firstBad;
        error = RowFaults.reason(failure);
      }
      markBad(record, row);
    }
    PartitionProgress progress = Objects.requireNonNull(summary.progress.partitions.get(partition));
    row[EventColumns.PARTITION.after(width)] = partition;
    row[EventColumns.OFFSET.after(width)] = offset;
    row[EventColumns.SENT.after(width)] = sentOf(record);
    row[EventColumns.REACHED_COMMIT.after(width)] = progress.reachedCommit;
    row[EventColumns.REACHED_ADDRESS.after(width)] = progress.reachedAddress;

    if (job.badEvents == BadEvents.DESCRIBE && !wasSetAside) {
      row[EventColumns.RECORD.after(width)] =
          KafkaRecords.of(job.topic, partition, offset, record.getBinary(1), error);
    }
    UnsafeRow packed = packing.apply(new GenericInternalRow(row));
    long at = block.add(packed.getSizeInBytes());
    packed.writeToMemory(block.bytes(), at);
    summary.bytes += packed.getSizeInBytes();
  }

  /** Keeps what tells which stored values the event has outdated: its key and its placeholders. */
  private void markBad(UnsafeRow record, @Nullable Object[] row) {
    summary.hasBad = true;
    Arrays.fill(row, 0, width, null);
    row[EventColumns.OPERATION.after(width)] = EventColumns.BAD;
    try {
      row[EventColumns.KEY_HASH.after(width)] =
          readKey(keys.read(record.getBinary(0)), row, summary.badKeyColumns);
      Message event = values.read(record.getBinary(1));
      BitSet leftOut = new BitSet();
      event
          .part("after")
          .fields
          .forEach(
              (name, value) -> {
                if (event.text("op").equals("u")
                    && indexOf(name) >= 0
                    && job.options.placeholder.standsIn(value)) {
                  leftOut.set(indexOf(name));
                }
              });
      row[EventColumns.LEFT_OUT.after(width)] = leftOut.toByteArray();
    } catch (BadEvent again) {
      // Without a key it is of no row, and without a value it may have changed any column.
    } catch (HudiSqlException failure) {
      // A stray record asks for no option, but an outage hides what the key is.
      if (failure.errorClass() != ErrorClass.HUDI_INVALID_ARGUMENT) {
        throw failure;
      }
    }
  }

  private static long sentOf(UnsafeRow record) {
    return Math.floorDiv(record.getLong(4), 1000L);
  }

  /** Fills in the row, unless the record changes none. */
  private boolean decode(UnsafeRow record, @Nullable Object[] row) {
    int partition = record.getInt(2);
    long sent = sentOf(record);
    summary.lastSent = Math.max(summary.lastSent, sent);
    byte[] key = record.getBinary(0);
    PartitionProgress progress =
        summary.progress.partitions.computeIfAbsent(partition, start::copyOf);
    boolean followsDelete = progress.advance(record.getLong(3), key);
    Message event = values.read(record.getBinary(1));
    if (event == Message.NONE && followsDelete) {
      return false;
    }
    // On a compacted topic, a tombstone may be all that is left of a delete.
    String operation = event == Message.NONE ? "d" : event.text("op");
    if (operation.length() != 1 || !"crudt".contains(operation)) {
      throw new BadEvent(
          "it is no change event in Debezium's envelope, whose 'op' is c, r, u, d or t");
    }
    Message source = event.part("source");
    // MySQL's updates have every value.
    boolean hasBinlog = LogPlace.hasBinlog(source);
    summary.hasBinlog |= hasBinlog;
    boolean leavesOut = !operation.equals("r") && !hasBinlog;
    boolean movesIn = leavesOut && operation.equals("c") && hasHeader(record, OLD_KEY);
    boolean movesOut = leavesOut && operation.equals("d") && hasHeader(record, NEW_KEY);
    // A snapshot's row is as new as when it was read, whatever place it names.
    LogPlace place = operation.equals("r") ? null : LogPlace.of(source, movesIn);
    long address = place == null ? LogPlace.UNKNOWN : place.address;
    long time = LogPlace.timeOf(source);
    if (!source.isEmpty()) {
      summary.progress.noteTable(
          source.text("name")
              + "."
              + source.text("db")
              + "."
              + source.text("schema")
              + "."
              + source.text("table"));
    }
    if (operation.equals("t")) {
      if (!job.options.skipsTruncates) {
        summary.progress.truncation =
            Truncation.later(
                summary.progress.truncation,
                new Truncation(partition, record.getLong(3), sent, address, time));
      }
      return false;
    }
    boolean deletes = operation.equals("d");
    boolean isTruncated =
        start.truncation != null
            && start.truncation.covers(partition, record.getLong(3), sent, address, time);
    if (isTruncated || (place != null && !progress.take(place, movesIn || movesOut))) {
      if (deletes) {
        progress.noteDelete(key);
      }
      return false;
    }

    row[EventColumns.ADDRESS.after(width)] = address;
    row[EventColumns.TIME.after(width)] = time;
    // Before its values are read, as the other half must not wait for one that is rejected.
    if (place != null && (movesIn || movesOut)) {
      byte move = movesIn ? KeyChanges.ARRIVES : KeyChanges.LEAVES;
      row[EventColumns.MOVE.after(width)] = move;
      summary.keyChanges++;
      summary.unpairedWeight += KeyChanges.weight(move, place);
    }
    Message image = event.part(deletes ? "before" : "after");
    if (!deletes && image.isEmpty()) {
      throw new BadEvent("it has no row in 'after'");
    }
    BitSet leftOut = readRow(image, row, leavesOut, job.columns.predates(time, sent));
    row[EventColumns.KEY_HASH.after(width)] = readKey(keys.read(key), row, summary.keyColumns);
    if (deletes) {
      progress.noteDelete(key);
      summary.hasDeletes = true;
    } else if (!leftOut.isEmpty()) {
      row[EventColumns.LEFT_OUT.after(width)] = leftOut.toByteArray();
      summary.leftOut.or(leftOut);
      summary.handsOver |= movesIn;
    }
    row[EventColumns.OPERATION.after(width)] =
        deletes
            ? EventColumns.DELETE
            : operation.equals("u") ? EventColumns.UPDATE : EventColumns.CREATE;
    return true;
  }

  private static boolean hasHeader(UnsafeRow record, UTF8String name) {
    ArrayData headers = record.getArray(5);
    for (int i = 0; headers != null && i < headers.numElements(); i++) {
      if (name.equals(headers.getStruct(i, 2).getUTF8String(0))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the columns that have a placeholder. */
  private BitSet readRow(
      Message image, @Nullable Object[] row, boolean leavesOut, boolean isNewerThanColumns) {
    BitSet leftOut = new BitSet(0);
    image.fields.forEach(
        (name, value) -> {
          int index = indexOf(name);
          if (index < 0) {
            checkMayLeaveOut(name, isNewerThanColumns);
          } else if (leavesOut && job.options.placeholder.standsIn(value)) {
            leftOut.set(index);
          } else {
            row[index] = converters.get(index).of(value, image.type.field(name.toString()));
          }
        });
    return leftOut;
  }

  private void checkMayLeaveOut(Object column, boolean isNewerThanColumns) {
    if (job.columns.areDeclared && !job.options.ignoresUnknown) {
      throw new BadEvent(
          "its column "
              + column
              + " is not in the option 'schema'. Add it there, or set 'ignoreUnknownColumns' to true");
    }
    if (!job.columns.areDeclared && isNewerThanColumns) {
      throw ErrorClass.HUDI_SOURCE_CHANGED.with(
          job.topic,
          job.table,
          "it gained the column " + column + " after the statement was analysed. Run it again");
    }
  }

  /** Returns its hash, and adds its columns to {@code seen}. */
  private long readKey(Message key, @Nullable Object[] row, Set<List<Integer>> seen) {
    if (key.isEmpty()) {
      throw new BadEvent(
          "it has no key. Give the database's table a primary key, or set the connector's"
              + " message.key.columns");
    }
    List<Integer> columns = new ArrayList<>(key.fields.size());
    key.fields.forEach(
        (name, value) -> {
          int index = indexOf(name);
          if (index < 0) {
            throw new BadEvent("its key has " + name + ", which is none of the columns");
          }
          row[index] = converters.get(index).of(value, key.type.field(name.toString()));
          columns.add(index);
        });
    Collections.sort(columns);
    seen.add(columns);
    long hash = 0;
    for (int column : columns) {
      hash += hashOf(row[column], seeds[column]);
    }
    return hash;
  }

  /** Of the value's text, so that it outlasts a wider type. */
  private static long hashOf(@Nullable Object value, long seed) {
    byte[] bytes =
        value instanceof byte[]
            ? (byte[]) value
            : (value instanceof Decimal
                    ? ((Decimal) value).toJavaBigDecimal().stripTrailingZeros().toPlainString()
                    : String.valueOf(value))
                .getBytes(StandardCharsets.UTF_8);
    return XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, seed);
  }

  private int indexOf(Object name) {
    return indexes.computeIfAbsent(
        name, unused -> FieldPath.indexOf(job.columns.type, name.toString()));
  }

  @Override
  public Summary summary() {
    return summary;
  }
}
