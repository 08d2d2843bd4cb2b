package io.hudisql.spark.read;

import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Passes the rows that may be among the first few in an order. It grows stricter as a task shows it
 * rows that pass the query's filter. Ties pass, for later keys of the order to decide.
 */
public final class Leaders extends ColumnFilter {
  private static final long serialVersionUID = 1L;

  /** Beyond this, keeping the keys costs more than it is likely to spare. */
  private static final int MOST_WATCHED_ROWS = 100_000;

  private final long count;
  private final boolean descending;
  private final boolean nullsFirst;

  /** Bound to the scan's columns. Null if rows cannot be judged by it here. */
  private final @Nullable Expression filter;

  /** Enough rows are known to be this good or better. */
  private @Nullable Object bar;

  /** The best keys that the task has seen, the worst of them first. */
  private transient @Nullable PriorityQueue<Object> best;

  public Leaders(TestedColumn column, SortOrder order, long count, @Nullable Expression filter) {
    super(column);
    this.count = count;
    this.filter = filter;
    descending = !order.direction().equals(Ascending$.MODULE$);
    nullsFirst = order.nullOrdering().equals(NullsFirst$.MODULE$);
  }

  private Leaders(Leaders planned) {
    super(planned.column());
    count = planned.count;
    filter = planned.filter;
    descending = planned.descending;
    nullsFirst = planned.nullsFirst;
    bar = planned.bar;
  }

  /** A copy to {@link #watch} rows with, each of which must count only once. */
  public Leaders forOneTask() {
    return new Leaders(this);
  }

  /** Less than 0 if the first key comes first. */
  private int rank(Object left, Object right) {
    return descending ? ValueKeys.compare(right, left) : ValueKeys.compare(left, right);
  }

  /** Sets the bar by statistics alone. All rows of these slices pass the filter. */
  public void learn(List<Slice> slices, SliceFacts facts) {
    NavigableMap<Object, Long> rowsByWorstKey = new TreeMap<>(this::rank);
    for (Slice slice : slices) {
      ValueRange range = facts.range(slice, column());
      Object worst = descending ? range.min : range.max;
      if (worst != null) {
        rowsByWorstKey.merge(worst, facts.leastValueCount(slice, column()), Long::sum);
      }
    }
    long rows = 0;
    for (Map.Entry<Object, Long> next : rowsByWorstKey.entrySet()) {
      rows += next.getValue();
      if (rows >= count) {
        bar = next.getKey();
        return;
      }
    }
  }

  /** Puts first the ranges that may hold the best rows. */
  public Comparator<ValueRange> mostPromisingFirst() {
    return Comparator.comparing(
        range -> descending ? range.max : range.min, Comparator.nullsFirst(this::rank));
  }

  /** Takes note of rows that the scan gives. */
  public void watch(ColumnarBatch batch, StructType columns) {
    ColumnVector vector =
        column().find(columns, batch::column, ColumnVector::getChild).orElse(null);
    if (filter == null || vector == null || count > MOST_WATCHED_ROWS) {
      return;
    }
    if (best == null) {
      best = new PriorityQueue<>(Collections.reverseOrder(this::rank));
    }
    int rows = batch.numRows();
    for (int i = 0; i < rows; i++) {
      // Rows often ascend, and then the best come first this way.
      int row = descending ? rows - 1 - i : i;
      if (vector.isNullAt(row)) {
        continue;
      }
      Object key = ValueKeys.at(vector, row);
      if ((bar == null || rank(key, bar) < 0)
          && Boolean.TRUE.equals(filter.eval(batch.getRow(row)))) {
        best.add(key instanceof UTF8String ? ((UTF8String) key).copy() : key);
        if (best.size() > count) {
          best.remove();
        }
        if (best.size() == count) {
          bar = best.peek();
        }
      }
    }
  }

  private Between passing() {
    return bar == null
        ? Between.notNull(column())
        : Between.beyond(column(), bar, descending, true);
  }

  @Override
  boolean passesNull() {
    return nullsFirst || bar == null;
  }

  @Override
  boolean passesSome(@Nullable Object min, @Nullable Object max) {
    return passing().passesSome(min, max);
  }

  @Override
  void testValues(DecodedVector vector, int rows, boolean[] verdicts) {
    passing().testValues(vector, rows, verdicts);
  }
}
