package io.hudisql.core.parquet;

import java.util.Objects;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Decides whether the pages of one schema mean the same under another. */
final class Layouts {
  private Layouts() {}

  static boolean haveSameFields(GroupType left, GroupType right) {
    if (left.getFieldCount() != right.getFieldCount()) {
      return false;
    }
    for (int i = 0; i < left.getFieldCount(); i++) {
      if (!isSameField(left.getType(i), right.getType(i))) {
        return false;
      }
    }
    return true;
  }

  /** Unlike {@link Type#equals}, ignores field ids. */
  static boolean isSameField(Type left, Type right) {
    if (!left.getName().equals(right.getName())
        || left.getRepetition() != right.getRepetition()
        || left.isPrimitive() != right.isPrimitive()
        || !Objects.equals(meaningOf(left), meaningOf(right))) {
      return false;
    }
    if (!left.isPrimitive()) {
      return haveSameFields(left.asGroupType(), right.asGroupType());
    }
    PrimitiveTypeName physical = left.asPrimitiveType().getPrimitiveTypeName();
    return physical == right.asPrimitiveType().getPrimitiveTypeName()
        && (physical != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
            || left.asPrimitiveType().getTypeLength() == right.asPrimitiveType().getTypeLength());
  }

  /** The Avro writer marks a map's repeated group and Spark's does not, to no effect. */
  private static @Nullable LogicalTypeAnnotation meaningOf(Type field) {
    LogicalTypeAnnotation annotation = field.getLogicalTypeAnnotation();
    boolean redundant =
        annotation instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation
            && field.isRepetition(Type.Repetition.REPEATED);
    return redundant ? null : annotation;
  }
}
