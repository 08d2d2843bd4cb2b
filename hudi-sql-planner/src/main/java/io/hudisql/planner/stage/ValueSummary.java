package io.hudisql.planner.stage;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.StorableTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values of one expression over many rows: each of them while they are few, and their range.
 */
public final class ValueSummary implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_LISTED = 2000;

  /** Each task's list goes to the driver. */
  private static final int MOST_LISTED_TEXT_BYTES = 1 << 20;

  private final DataType type;
  private final boolean ordered;
  private transient @Nullable Comparator<Object> order;
  private transient @Nullable Object previous;
  private @Nullable Set<Object> listed = new HashSet<>();
  private @Nullable Object min;
  private @Nullable Object max;
  private long listedTextBytes;
  private boolean hasNull;

  public ValueSummary(DataType type) {
    this.type = type;
    ordered =
        StorableTypes.isScalar(type)
            && !(type instanceof BinaryType
                || type instanceof FloatType
                || type instanceof DoubleType);
  }

  public void add(@Nullable Object value) {
    if (value == null) {
      hasNull = true;
    } else if (ordered && !value.equals(previous)) {
      if (order == null) {
        order = TypeUtils.getInterpretedOrdering(type);
      }
      if (listed != null && !listed.contains(value)) {
        previous = InternalRow.copyValue(value);
        listed.add(previous);
        listedTextBytes += value instanceof UTF8String ? ((UTF8String) value).numBytes() : 0;
        listed =
            listed.size() > MOST_LISTED || listedTextBytes > MOST_LISTED_TEXT_BYTES ? null : listed;
      }
      if (max == null || order.compare(value, max) > 0) {
        max = InternalRow.copyValue(value);
      }
      if (min == null || order.compare(value, min) < 0) {
        min = InternalRow.copyValue(value);
      }
    }
  }

  /** Sums up the same expression over all tasks. */
  public static ValueSummary merge(DataType type, List<ValueSummary> parts) {
    ValueSummary all = new ValueSummary(type);
    for (ValueSummary part : parts) {
      all.hasNull |= part.hasNull;
      if (part.listed == null) {
        all.listed = null;
        all.add(part.min);
        all.add(part.max);
      } else {
        part.listed.forEach(all::add);
      }
    }
    return all;
  }

  /** A condition that holds wherever {@code expression} equals one of the values. */
  public Expression covering(Expression expression, boolean nullMatchesNull) {
    if (!ordered) {
      return Exprs.TRUE;
    }
    List<Expression> ways = new ArrayList<>();
    if (min != null) {
      ways.add(
          listed != null
              ? Exprs.in(expression, listed)
              : Exprs.and(
                  Exprs.atLeast(expression, Exprs.literal(min, type)),
                  Exprs.atMost(expression, Exprs.literal(max, type))));
    }
    if (hasNull && nullMatchesNull) {
      ways.add(Exprs.isNull(expression));
    }
    return Exprs.or(ways);
  }
}
