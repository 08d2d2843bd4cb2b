package io.hudisql.spark.difference;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.stage.Producer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a file group has lost and gained, by their values, each followed by -1 or 1. It
 * walks through both versions side by side, and holds the rows that have yet to meet their equals.
 * Writers mostly keep rows in order, so those are few.
 */
final class SliceDifference extends Producer<InternalRow> {
  /** Past this, it gives out the rows that it holds. Their equals then cancel them later. */
  private static final long MOST_BYTES_HELD = 32 << 20;

  private static final int BYTES_PER_ENTRY = 128;

  private final SliceRows.BatchRows earlier;
  private final SliceRows.BatchRows later;
  private final UnsafeProjection ofEarlier;
  private final UnsafeProjection ofLater;
  private final Map<UnsafeRow, Integer> held = new LinkedHashMap<>();
  private long bytesHeld;
  private boolean isGivingOut;

  SliceDifference(StructType columns, SliceRows.BatchRows earlier, SliceRows.BatchRows later) {
    this.earlier = earlier;
    this.later = later;
    List<Expression> values = new ArrayList<>();
    for (StructField column : columns.fields()) {
      values.add(Exprs.bound(values.size(), column.dataType(), true));
    }
    values.add(Exprs.integer(0));
    ofEarlier = UnsafeProjection.create(Scala.seq(values));
    ofLater = UnsafeProjection.create(Scala.seq(values));
  }

  @Override
  protected @Nullable InternalRow produce() {
    while (!isGivingOut && earlier.bothHaveNext(later)) {
      if (!earlier.skipEqual(later)) {
        compare(ofEarlier.apply(earlier.peek()), ofLater.apply(later.peek()));
        isGivingOut = bytesHeld > MOST_BYTES_HELD;
      }
    }
    while (!isGivingOut && (earlier.hasNext() || later.hasNext())) {
      int sign = later.hasNext() ? 1 : -1;
      UnsafeRow row = ofLater.apply(sign > 0 ? later.next() : earlier.next());
      if (!cancels(row, sign)) {
        return signed(row, sign);
      }
    }
    if (held.isEmpty()) {
      return null;
    }
    Map.Entry<UnsafeRow, Integer> first = held.entrySet().iterator().next();
    int sign = Integer.signum(first.getValue());
    add(first.getKey(), -sign);
    isGivingOut = !held.isEmpty();
    return signed(first.getKey(), sign);
  }

  /** A row that meets its equal among those held shows which side has fallen behind. */
  private void compare(UnsafeRow lost, UnsafeRow gained) {
    if (lost.equals(gained)) {
      earlier.next();
      later.next();
    } else if (cancels(lost, -1)) {
      earlier.next();
    } else if (cancels(gained, 1)) {
      later.next();
    } else {
      add(lost.copy(), -1);
      add(gained.copy(), 1);
      earlier.next();
      later.next();
    }
  }

  private boolean cancels(UnsafeRow row, int sign) {
    boolean cancels = !held.isEmpty() && Integer.signum(held.getOrDefault(row, 0)) == -sign;
    if (cancels) {
      add(row, sign);
    }
    return cancels;
  }

  private void add(UnsafeRow row, int sign) {
    int size = held.size();
    held.merge(row, sign, (had, more) -> had + more == 0 ? null : had + more);
    bytesHeld += (long) (held.size() - size) * (row.getSizeInBytes() + BYTES_PER_ENTRY);
  }

  private static InternalRow signed(UnsafeRow row, int sign) {
    UnsafeRow own = row.copy();
    own.setInt(own.numFields() - 1, sign);
    return own;
  }
}
