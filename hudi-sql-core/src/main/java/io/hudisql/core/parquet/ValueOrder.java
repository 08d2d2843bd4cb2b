package io.hudisql.core.parquet;

import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Parquet's sort orders, applied to PLAIN values in place. */
enum ValueOrder {
  SIGNED_INT,
  UNSIGNED_INT,
  SIGNED_LONG,
  UNSIGNED_LONG,
  /** As {@link Float#compare}, which is how parquet-mr orders NaN and the zeros. */
  FLOAT,
  DOUBLE,
  UNSIGNED_BYTES,
  /** Big-endian two's complement numbers of one length. */
  FIXED_SIGNED_BYTES,
  VARIABLE_SIGNED_BYTES;

  static ValueOrder of(PrimitiveType type) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    boolean decimal = logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
    boolean unsigned =
        logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation
            && !((LogicalTypeAnnotation.IntLogicalTypeAnnotation) logical).isSigned();
    switch (type.getPrimitiveTypeName()) {
      case INT32:
        return unsigned ? UNSIGNED_INT : SIGNED_INT;
      case INT64:
        return unsigned ? UNSIGNED_LONG : SIGNED_LONG;
      case FLOAT:
        return FLOAT;
      case DOUBLE:
        return DOUBLE;
      case BINARY:
        return decimal ? VARIABLE_SIGNED_BYTES : UNSIGNED_BYTES;
      case FIXED_LEN_BYTE_ARRAY:
        return decimal ? FIXED_SIGNED_BYTES : UNSIGNED_BYTES;
      default:
        return FIXED_SIGNED_BYTES; // INT96, and booleans as one byte each
    }
  }

  /** A number that sorts as the value does, except that different long values may tie. */
  long key(PlainValues values, int index) {
    ByteSink bytes = values.bytes();
    int start = values.start(index);
    switch (this) {
      case SIGNED_INT:
        return bytes.intAt(start);
      case UNSIGNED_INT:
        return Integer.toUnsignedLong(bytes.intAt(start));
      case SIGNED_LONG:
        return bytes.longAt(start);
      case UNSIGNED_LONG:
        return bytes.longAt(start) ^ Long.MIN_VALUE;
      case FLOAT:
        return keyOf(Float.intBitsToFloat(bytes.intAt(start)));
      case DOUBLE:
        return keyOf(Double.longBitsToDouble(bytes.longAt(start)));
      case UNSIGNED_BYTES:
        return Long.reverseBytes(bytes.wordAt(start, values.length(index))) ^ Long.MIN_VALUE;
      case FIXED_SIGNED_BYTES:
        return Long.reverseBytes(bytes.wordAt(start, values.length(index)));
      default:
        return 0;
    }
  }

  /** Compares two values whose keys are equal. */
  int breakTie(PlainValues values, int index, int otherIndex) {
    switch (this) {
      case UNSIGNED_BYTES:
      case FIXED_SIGNED_BYTES:
        return values.compareUnsigned(index, values, otherIndex);
      case VARIABLE_SIGNED_BYTES:
        return compareSigned(values, index, otherIndex);
      default:
        return 0;
    }
  }

  private static long keyOf(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }

  private static int compareSigned(PlainValues values, int index, int otherIndex) {
    int length = Math.max(values.length(index), values.length(otherIndex));
    // Starts one byte above both numbers, where only their signs are.
    for (int place = length; place >= 0; place--) {
      int difference = byteAt(values, index, place) - byteAt(values, otherIndex, place);
      if (difference != 0) {
        return place == length ? -difference : difference;
      }
    }
    return 0;
  }

  /** A byte of a sign-extended number, counting from the least significant. */
  private static int byteAt(PlainValues values, int index, int place) {
    byte[] bytes = values.bytes().array();
    int start = values.start(index);
    int length = values.length(index);
    if (place < length) {
      return bytes[start + length - 1 - place] & 0xFF;
    }
    return length > 0 && bytes[start] < 0 ? 0xFF : 0;
  }
}
