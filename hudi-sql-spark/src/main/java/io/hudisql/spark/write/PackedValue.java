package io.hudisql.spark.write;

import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Where a value of variable length lies in Spark's packed format. Spark's own getters make an
 * object for each, which costs more than the value's encoding.
 */
final class PackedValue {
  private PackedValue() {}

  /** Whether the other methods apply to the parent's values. */
  static boolean isIn(SpecializedGetters parent) {
    return parent instanceof UnsafeRow || parent instanceof UnsafeArrayData;
  }

  static Object base(SpecializedGetters parent) {
    return parent instanceof UnsafeRow
        ? ((UnsafeRow) parent).getBaseObject()
        : ((UnsafeArrayData) parent).getBaseObject();
  }

  static long offset(SpecializedGetters parent, int ordinal) {
    long start =
        parent instanceof UnsafeRow
            ? ((UnsafeRow) parent).getBaseOffset()
            : ((UnsafeArrayData) parent).getBaseOffset();
    return start + (offsetAndSize(parent, ordinal) >> Integer.SIZE);
  }

  static int size(SpecializedGetters parent, int ordinal) {
    return (int) offsetAndSize(parent, ordinal);
  }

  private static long offsetAndSize(SpecializedGetters parent, int ordinal) {
    return parent instanceof UnsafeRow
        ? ((UnsafeRow) parent).getLong(ordinal)
        : ((UnsafeArrayData) parent).getLong(ordinal);
  }
}
