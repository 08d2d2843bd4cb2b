package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.compat.QueryPlans;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;
import scala.Tuple2;

/**
 * Folds each key's events into one row: its last event, with the values that earlier ones gave for
 * its placeholders.
 */
final class NetChanges implements Serializable {
  private static final long serialVersionUID = 1L;

  final StructType eventType;
  final int width;
  final StaleKeys stale;

  /** Whether any change of key needs the values of the row that it deletes. */
  final boolean handsOver;

  private final StructType columns;
  private final List<Integer> key;
  private final @Nullable Truncation truncation;
  private final long bytes;
  private final int foldingTasks;

  /** Rows of {@link KeyState}, one for each key and each bad event. */
  private final transient JavaRDD<InternalRow> states;

  NetChanges(
      SparkSession session,
      DecodedEvents events,
      StructType columns,
      List<Integer> key,
      StaleKeys stale) {
    this.eventType = EventColumns.after(columns);
    this.width = columns.length();
    this.stale = stale;
    this.handsOver = events.summaries.stream().anyMatch(task -> task.handsOver);
    this.columns = columns;
    this.key = key;
    this.truncation = events.progress.truncation;
    this.bytes = events.bytes();
    List<AttributeReference> event = Exprs.attributes(eventType);
    LogicalPlan sorted =
        QueryPlans.sortedInTasks(
            Constructors.LINE.ofRows(session, event, events.rowsByKey(), bytes), order(event));
    JavaRDD<InternalRow> folded =
        Jobs.map(Execution.LINE.rows(session, sorted), (task, input) -> new KeyFold(this, input));
    foldingTasks = folded.getNumPartitions();
    long moves = events.summaries.stream().mapToLong(task -> task.keyChanges).sum();
    states = handsOver ? KeyChanges.followed(folded, this, moves, events.tasks()) : folded;
  }

  /** By key, so that new rows reach files in that order. */
  private List<Expression> order(List<AttributeReference> event) {
    List<Expression> order = key.stream().map(event::get).collect(Collectors.toList());
    Stream.of(
            EventColumns.REACHED_COMMIT,
            EventColumns.REACHED_ADDRESS,
            EventColumns.PARTITION,
            EventColumns.OFFSET)
        .forEach(column -> order.add(event.get(column.after(width))));
    return order;
  }

  /** Each plan that it gives has attributes of its own. */
  NetRows rows(SparkSession session) {
    return new NetRows(session, width, KeyState.rowType(columns, key), states, bytes);
  }

  /**
   * The stale keys once the statement has stored the batch.
   *
   * @param rejected by partition, the offsets of the events whose rows it has not stored
   */
  StaleKeys staleAfter(Map<Integer, Roaring64NavigableMap> rejected) {
    // Keys are spread evenly over these tasks. Changes of key add others, with few.
    int share = StaleKeys.MOST * 4 / Math.max(4, foldingTasks);
    List<Tuple2<Long, long[]>> changed =
        Jobs.collect(Jobs.map(states, (task, rows) -> changesOfStale(rows, rejected, share)));
    return changed.contains(null) ? stale.overflowed() : stale.with(changed);
  }

  /** Keys' hashes with their stale columns; just a null if more than its share have any. */
  private Iterator<Tuple2<Long, long[]>> changesOfStale(
      Iterator<InternalRow> rows, Map<Integer, Roaring64NavigableMap> rejected, int share) {
    UnsafeProjection keyOf = keyProjection();
    List<Tuple2<Long, long[]>> changed = new ArrayList<>();
    for (int staleKeys = 0; rows.hasNext(); ) {
      InternalRow row = rows.next();
      if (row.isNullAt(EventColumns.KEY_HASH.after(width))) {
        continue;
      }
      KeyState state = state(row);
      BitSet differing = state.lost;
      Roaring64NavigableMap offsets = rejected.get(row.getInt(EventColumns.PARTITION.after(width)));
      if (state.change != null
          && offsets != null
          && offsets.contains(row.getLong(EventColumns.OFFSET.after(width)))) {
        differing = keyOf.apply(row).equals(state.storedKey) ? state.open() : new BitSet();
        differing.flip(0, width);
      }
      differing.or(state.spoiled);
      long hash = row.getLong(EventColumns.KEY_HASH.after(width));
      if (!differing.isEmpty() && ++staleKeys > share) {
        return Collections.<Tuple2<Long, long[]>>singleton(null).iterator();
      }
      if (!differing.equals(stale.columnsOf(hash))) {
        changed.add(new Tuple2<>(hash, differing.toLongArray()));
      }
    }
    return changed.iterator();
  }

  KeyState state(InternalRow row) {
    return KeyState.read(row, eventType, key.size());
  }

  /** The states in a form that can be shuffled. */
  JavaRDD<InternalRow> packed(JavaRDD<InternalRow> rows) {
    return Jobs.map(
        rows,
        (task, all) -> {
          UnsafeProjection packing = UnsafeProjection.create(KeyState.rowType(columns, key));
          return Producer.<InternalRow>of(
              () -> all.hasNext() ? packing.apply(all.next()).copy() : null);
        });
  }

  UnsafeProjection keyProjection() {
    return UnsafeProjection.create(
        Scala.seq(
            key.stream()
                .map(i -> Exprs.bound(i, eventType.fields()[i].dataType(), true))
                .collect(Collectors.toList())));
  }

  boolean isTruncated(InternalRow event) {
    return truncation != null
        && truncation.covers(
            event.getInt(EventColumns.PARTITION.after(width)),
            event.getLong(EventColumns.OFFSET.after(width)),
            event.getLong(EventColumns.SENT.after(width)),
            event.getLong(EventColumns.ADDRESS.after(width)),
            event.getLong(EventColumns.TIME.after(width)));
  }
}
