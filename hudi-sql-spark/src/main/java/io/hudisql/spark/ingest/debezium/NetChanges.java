package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.compat.QueryPlans;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Folds each key's events into one row: its last event, with the values that earlier ones gave for
 * its placeholders.
 */
final class NetChanges implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final UTF8String INSERT = UTF8String.fromString("insert");
  private static final UTF8String UPDATE = UTF8String.fromString("update");
  private static final UTF8String DELETE = UTF8String.fromString("delete");

  private final StructType eventType;
  private final int width;
  private final List<Integer> key;
  private final @Nullable Truncation truncation;
  private final Broadcast<Map<Integer, Integer>> groups;

  /** What is known of one key so far. */
  private static final class State {
    final InternalRow row;
    final BitSet lacking;
    final @Nullable InternalRow storedKey;
    final boolean isNew;

    State(InternalRow row, BitSet lacking, @Nullable InternalRow storedKey, boolean isNew) {
      this.row = row;
      this.lacking = lacking;
      this.storedKey = storedKey;
      this.isNew = isNew;
    }
  }

  private NetChanges(
      StructType columns,
      List<Integer> key,
      @Nullable Truncation truncation,
      Broadcast<Map<Integer, Integer>> groups) {
    this.eventType = EventColumns.after(columns);
    this.width = columns.length();
    this.key = key;
    this.truncation = truncation;
    this.groups = groups;
  }

  /** Each plan that it gives has attributes of its own. */
  static Supplier<NetRows> of(
      SparkSession session, DecodedEvents events, StructType columns, List<Integer> key) {
    Broadcast<Map<Integer, Integer>> groups =
        Sessions.context(session).broadcast(events.keyChanges.groups());
    NetChanges changes = new NetChanges(columns, key, events.progress.truncation, groups);
    List<AttributeReference> event = Exprs.attributes(changes.eventType);
    LogicalPlan sorted =
        QueryPlans.sortedInTasks(
            Constructors.LINE.ofRows(
                session, event, events.rows(columns.length(), groups), events.bytes()),
            changes.order(event));
    JavaRDD<InternalRow> rows =
        Jobs.map(Execution.LINE.rows(session, sorted), (task, input) -> changes.fold(input));
    return () -> new NetRows(session, columns, key, rows, events.bytes());
  }

  /** By key, so that new rows reach files in that order; but keys of one group go together. */
  private List<Expression> order(List<AttributeReference> event) {
    List<Expression> order = key.stream().map(event::get).collect(Collectors.toList());
    if (!groups.value().isEmpty()) {
      Broadcast<Map<Integer, Integer>> shared = groups;
      Expression group =
          new Computed(
              Scala.seqOf(event.get(EventColumns.KEY_HASH.after(width))),
              DataTypes.IntegerType,
              hash -> shared.value().get(hash.getInt(0)));
      order.replaceAll(
          part -> Exprs.ifElse(Exprs.isNull(group), part, Exprs.literal(null, part.dataType())));
      order.add(group);
    }
    Stream.of(
            EventColumns.REACHED_COMMIT,
            EventColumns.REACHED_ADDRESS,
            EventColumns.PARTITION,
            EventColumns.OFFSET)
        .forEach(column -> order.add(event.get(column.after(width))));
    return order;
  }

  private Iterator<InternalRow> fold(Iterator<InternalRow> sorted) {
    UnsafeProjection keyOf =
        UnsafeProjection.create(
            Scala.seq(
                key.stream()
                    .map(i -> Exprs.bound(i, eventType.fields()[i].dataType(), true))
                    .collect(Collectors.toList())));
    Map<Integer, Integer> grouped = groups.value();
    return new Producer<InternalRow>() {
      private final Deque<InternalRow> ready = new ArrayDeque<>();
      private final Map<InternalRow, State> open = new LinkedHashMap<>();

      /** The rows that have left their old key, by the address of the event that takes them. */
      private final Map<Long, State> moving = new HashMap<>();

      private @Nullable Object run;

      @Override
      protected @Nullable InternalRow produce() {
        while (ready.isEmpty() && sorted.hasNext()) {
          InternalRow event = sorted.next().copy();
          if (operation(event) == EventColumns.BAD) {
            ready.add(result(new State(event, new BitSet(), null, false)));
          } else if (!isTruncated(event)) {
            InternalRow own = keyOf.apply(event).copy();
            Object group = grouped.get(event.getInt(EventColumns.KEY_HASH.after(width)));
            startRun(group == null ? own : group);
            open.put(own, apply(event, own, open.get(own), moving));
          }
        }
        if (ready.isEmpty()) {
          startRun(null);
        }
        return ready.poll();
      }

      private void startRun(@Nullable Object next) {
        if (!Objects.equals(run, next)) {
          open.values().forEach(state -> ready.add(result(state)));
          open.clear();
          moving.clear();
          run = next;
        }
      }
    };
  }

  private State apply(
      InternalRow event, InternalRow own, @Nullable State before, Map<Long, State> moving) {
    byte operation = operation(event);
    long address = event.getLong(EventColumns.ADDRESS.after(width));
    boolean isNew = before == null ? operation == EventColumns.CREATE : before.isNew;
    if (operation == EventColumns.MOVE) {
      moving.put(KeyChanges.partner(address), before == null ? stored(event, own) : before);
    }
    if (event.isNullAt(EventColumns.LEFT_OUT.after(width))) {
      return new State(event, new BitSet(0), deletes(event) ? own : null, isNew);
    }
    State giver =
        operation == EventColumns.CREATE
            ? moving.remove(address)
            : before == null ? stored(event, own) : before;
    BitSet lacking = BitSet.valueOf(event.getBinary(EventColumns.LEFT_OUT.after(width)));
    if (giver == null || (giver.lacking.isEmpty() && deletes(giver.row))) {
      return new State(event, lacking, null, isNew);
    }
    @Nullable Object[] values = new Object[eventType.length()];
    for (int i = 0; i < values.length; i++) {
      InternalRow from = lacking.get(i) ? giver.row : event;
      values[i] =
          from.isNullAt(i)
              ? null
              : InternalRow.copyValue(from.get(i, eventType.fields()[i].dataType()));
    }
    lacking.and(giver.lacking);
    return new State(
        new GenericInternalRow(values), lacking, lacking.isEmpty() ? null : giver.storedKey, isNew);
  }

  /** A key before the batch, of which only the table knows. */
  private State stored(InternalRow event, InternalRow own) {
    BitSet all = new BitSet();
    all.set(0, width);
    return new State(event, all, own, false);
  }

  private InternalRow result(State state) {
    return new JoinedRow(
        state.row,
        new GenericInternalRow(
            new Object[] {
              deletes(state.row) ? DELETE : state.isNew ? INSERT : UPDATE,
              state.lacking.isEmpty() ? null : state.lacking.toByteArray(),
              state.storedKey
            }));
  }

  private boolean isTruncated(InternalRow event) {
    return truncation != null
        && truncation.covers(
            event.getInt(EventColumns.PARTITION.after(width)),
            event.getLong(EventColumns.OFFSET.after(width)),
            event.getLong(EventColumns.SENT.after(width)),
            event.getLong(EventColumns.ADDRESS.after(width)),
            event.getLong(EventColumns.TIME.after(width)));
  }

  private byte operation(InternalRow event) {
    return event.getByte(EventColumns.OPERATION.after(width));
  }

  private boolean deletes(InternalRow event) {
    return operation(event) == EventColumns.DELETE || operation(event) == EventColumns.MOVE;
  }
}
