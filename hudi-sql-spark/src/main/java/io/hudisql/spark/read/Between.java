package io.hudisql.spark.read;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Passes the values of one interval. Without bounds, it passes all but NULL. */
final class Between extends ColumnFilter {
  private static final long serialVersionUID = 1L;

  private final @Nullable Object low;
  private final boolean hasLow;
  private final @Nullable Object high;
  private final boolean hasHigh;

  /** The flags say whether a bound itself passes. */
  Between(
      TestedColumn column,
      @Nullable Object low,
      boolean hasLow,
      @Nullable Object high,
      boolean hasHigh) {
    super(column);
    this.low = low;
    this.hasLow = hasLow;
    this.high = high;
    this.hasHigh = hasHigh;
  }

  static Between notNull(TestedColumn column) {
    return new Between(column, null, true, null, true);
  }

  /** The values beyond a bound: those above it, or else those below. */
  static Between beyond(TestedColumn column, Object bound, boolean above, boolean hasBound) {
    return new Between(column, above ? bound : null, hasBound, above ? null : bound, hasBound);
  }

  @Override
  public boolean isJudgedByBounds() {
    return low != null || high != null;
  }

  @Override
  boolean passesSome(@Nullable Object min, @Nullable Object max) {
    return min == null || max == null || (reachesLow(max) && reachesHigh(min));
  }

  @Override
  boolean passesEvery(@Nullable Object min, @Nullable Object max) {
    return (min == null || max == null)
        ? low == null && high == null
        : reachesLow(min) && reachesHigh(max);
  }

  private boolean reachesLow(Object value) {
    return low == null || ValueKeys.compare(value, low) >= (hasLow ? 0 : 1);
  }

  private boolean reachesHigh(Object value) {
    return high == null || ValueKeys.compare(value, high) <= (hasHigh ? 0 : -1);
  }

  @Override
  void testValues(DecodedVector vector, int rows, boolean[] verdicts) {
    if (low == null && high == null) {
      Arrays.fill(verdicts, 0, rows, true);
    } else if (DecodedVector.holdsBytes(vector.dataType())) {
      testObjects(vector, rows, verdicts, value -> reachesLow(value) && reachesHigh(value));
    } else {
      // At the ends of the type, a bound that wraps around lets more rows pass, which is allowed.
      long least = low == null ? Long.MIN_VALUE : (Long) low + (hasLow ? 0 : 1);
      long greatest = high == null ? Long.MAX_VALUE : (Long) high - (hasHigh ? 0 : 1);
      testNumbers(ValueKeys.numbersOf(vector, rows), rows, least, greatest, verdicts);
    }
  }

  @SuppressWarnings("ShortCircuitBoolean") // A branch would be mispredicted.
  private static void testNumbers(
      long[] keys, int rows, long least, long most, boolean[] verdicts) {
    for (int row = 0; row < rows; row++) {
      verdicts[row] = keys[row] >= least & keys[row] <= most;
    }
  }
}
