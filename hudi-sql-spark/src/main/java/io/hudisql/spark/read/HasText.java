package io.hudisql.spark.read;

import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Passes the strings that contain some text. Bounds say nothing of that. */
final class HasText extends ColumnFilter {
  private static final long serialVersionUID = 1L;

  private final UTF8String text;

  HasText(TestedColumn column, UTF8String text) {
    super(column);
    this.text = text;
  }

  @Override
  public boolean isJudgedByBounds() {
    return false;
  }

  @Override
  boolean passesSome(@Nullable Object min, @Nullable Object max) {
    return true;
  }

  @Override
  void testValues(DecodedVector vector, int rows, boolean[] verdicts) {
    testObjects(vector, rows, verdicts, value -> ((UTF8String) value).contains(text));
  }
}
