package io.hudisql.spark.read;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A test of one column, or of one field within structs. Values are {@link ValueKeys}. */
public abstract class ColumnFilter extends RowFilter {
  private static final long serialVersionUID = 1L;

  private final TestedColumn column;

  ColumnFilter(TestedColumn column) {
    this.column = column;
  }

  public TestedColumn column() {
    return column;
  }

  /**
   * False if the metadata table's statistics would hardly rule out a file, and are not worth
   * fetching.
   */
  public boolean isJudgedByBounds() {
    return true;
  }

  boolean passesNull() {
    return false;
  }

  /** Whether a value within these bounds may pass. Null is no bound. */
  abstract boolean passesSome(@Nullable Object min, @Nullable Object max);

  /** Whether every value within these bounds is known to pass. */
  boolean passesEvery(@Nullable Object min, @Nullable Object max) {
    return false;
  }

  /** The verdicts on NULLs do not count. */
  abstract void testValues(DecodedVector vector, int rows, boolean[] verdicts);

  @Override
  public final Stream<ColumnFilter> leaves() {
    return Stream.of(this);
  }

  @Override
  public final boolean mayPass(Function<ColumnFilter, ValueRange> ranges) {
    ValueRange range = ranges.apply(this);
    return (passesNull() && range.mayHaveNulls)
        || (range.mayHaveValues
            && (passesSome(range.min, range.max)
                || (mayHideNaN() && passesSome(ValueKeys.NAN, ValueKeys.NAN))));
  }

  @Override
  final boolean passesAll(Function<ColumnFilter, ValueRange> ranges) {
    ValueRange range = ranges.apply(this);
    return (passesNull() || !range.mayHaveNulls)
        && passesEvery(range.min, range.max)
        && (!mayHideNaN() || passesEvery(ValueKeys.NAN, ValueKeys.NAN));
  }

  private boolean mayHideNaN() {
    return ValueKeys.isFloating(column.type());
  }

  @Override
  final void test(
      Function<ColumnFilter, Optional<DecodedVector>> vectors, int rows, boolean[] verdicts) {
    DecodedVector vector = vectors.apply(this).orElse(null);
    if (vector == null) {
      Arrays.fill(verdicts, 0, rows, true);
      return;
    }
    testValues(vector, rows, verdicts);
    boolean ofNull = passesNull();
    for (int row = 0; vector.hasNull() && row < rows; row++) {
      verdicts[row] = vector.isNullAt(row) ? ofNull : verdicts[row];
    }
  }

  /** For a vector that holds bytes. */
  static void testObjects(
      DecodedVector vector, int rows, boolean[] verdicts, Predicate<Object> test) {
    for (int row = 0; row < rows; row++) {
      verdicts[row] = !vector.isNullAt(row) && test.test(ValueKeys.at(vector, row));
    }
  }
}
