package io.hudisql.spark.read;

import org.jspecify.annotations.Nullable;

/** Passes all values but one. */
final class Differs extends ColumnFilter {
  private static final long serialVersionUID = 1L;

  private final Object key;

  Differs(TestedColumn column, Object key) {
    super(column);
    this.key = key;
  }

  /** Few files hold just one value. */
  @Override
  public boolean isJudgedByBounds() {
    return false;
  }

  @Override
  boolean passesSome(@Nullable Object min, @Nullable Object max) {
    return min == null || max == null || differs(min) || differs(max);
  }

  private boolean differs(Object value) {
    return ValueKeys.compare(value, key) != 0;
  }

  @Override
  void testValues(DecodedVector vector, int rows, boolean[] verdicts) {
    if (DecodedVector.holdsBytes(vector.dataType())) {
      testObjects(vector, rows, verdicts, this::differs);
      return;
    }
    long[] keys = ValueKeys.numbersOf(vector, rows);
    long excluded = (Long) key;
    for (int row = 0; row < rows; row++) {
      verdicts[row] = keys[row] != excluded;
    }
  }
}
