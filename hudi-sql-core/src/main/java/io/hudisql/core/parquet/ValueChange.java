package io.hudisql.core.parquet;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Turns a PLAIN value of one type into the same value of another. */
enum ValueChange {
  /** The bytes stay. */
  NONE,
  INT_TO_LONG,
  NUMBER_TO_DECIMAL_BYTES,
  WIDER_DECIMAL_BYTES,
  INT96_TO_MICROS;

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** Null where the values would have to be read for that. */
  static @Nullable ValueChange between(PrimitiveType stored, PrimitiveType wanted) {
    PrimitiveTypeName from = stored.getPrimitiveTypeName();
    PrimitiveTypeName to = wanted.getPrimitiveTypeName();
    if (from == PrimitiveTypeName.INT96) {
      return LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS)
              .equals(meaningOf(wanted))
          ? INT96_TO_MICROS
          : null;
    }
    boolean isDecimal = isWithin(meaningOf(stored), meaningOf(wanted));
    if (!isDecimal && !Objects.equals(meaningOf(stored), meaningOf(wanted))) {
      return null;
    }
    boolean toBytes = to == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    if (from == to && (!toBytes || stored.getTypeLength() == wanted.getTypeLength())) {
      return NONE;
    }
    if (isDecimal && toBytes && from != PrimitiveTypeName.BINARY) {
      return from == to ? WIDER_DECIMAL_BYTES : NUMBER_TO_DECIMAL_BYTES;
    }
    return from == PrimitiveTypeName.INT32 && to == PrimitiveTypeName.INT64 ? INT_TO_LONG : null;
  }

  /** A signed integer of any width is stored as it is without a mark. */
  private static @Nullable LogicalTypeAnnotation meaningOf(PrimitiveType leaf) {
    LogicalTypeAnnotation meaning = leaf.getLogicalTypeAnnotation();
    return meaning instanceof IntLogicalTypeAnnotation
            && ((IntLogicalTypeAnnotation) meaning).isSigned()
        ? null
        : meaning;
  }

  private static boolean isWithin(
      @Nullable LogicalTypeAnnotation stored, @Nullable LogicalTypeAnnotation wanted) {
    if (!(stored instanceof DecimalLogicalTypeAnnotation
        && wanted instanceof DecimalLogicalTypeAnnotation)) {
      return false;
    }
    DecimalLogicalTypeAnnotation narrow = (DecimalLogicalTypeAnnotation) stored;
    DecimalLogicalTypeAnnotation wide = (DecimalLogicalTypeAnnotation) wanted;
    return narrow.getScale() == wide.getScale() && narrow.getPrecision() <= wide.getPrecision();
  }

  /** Appends the values that {@code in} has from this position on. */
  void apply(ByteSink in, int start, Leaf stored, Leaf wanted, ByteSink out) {
    if (this == NONE) {
      out.write(in.array(), start, in.size() - start);
      return;
    }
    int count = (in.size() - start) / stored.width;
    int target = out.reserve(Math.multiplyExact(count, wanted.width));
    for (int i = 0; i < count; i++) {
      convert(
          in, start + i * stored.width, stored.width, out, target + i * wanted.width, wanted.width);
    }
  }

  private void convert(ByteSink in, int from, int width, ByteSink out, int to, int newWidth) {
    byte[] bytes = out.array();
    if (this == INT_TO_LONG) {
      out.putLong(to, in.intAt(from));
    } else if (this == INT96_TO_MICROS) {
      long day = in.intAt(from + Long.BYTES) - JULIAN_DAY_OF_1970;
      out.putLong(to, TimeUnit.DAYS.toMicros(day) + in.longAt(from) / 1000);
    } else if (this == NUMBER_TO_DECIMAL_BYTES) {
      long rest = width == Integer.BYTES ? in.intAt(from) : in.longAt(from);
      for (int i = newWidth - 1; i >= 0; i--, rest >>= Byte.SIZE) {
        bytes[to + i] = (byte) rest;
      }
    } else {
      byte sign = (byte) (in.array()[from] >> 7);
      for (int i = 0, place = width - newWidth; i < newWidth; i++, place++) {
        bytes[to + i] = place < 0 ? sign : in.array()[from + place];
      }
    }
  }
}
