package io.hudisql.core.iceberg;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** What a footer says of one column. Bounds are in Iceberg's binary form. */
final class ColumnFacts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int BOUND_BYTES = 32;

  /** A file's only value stays whole up to this length, since it may be its partition's. */
  private static final int CONSTANT_BYTES = 256;

  long bytes;
  long values;
  @Nullable Long nulls = 0L;
  private byte @Nullable [] lower;
  private byte @Nullable [] upper;

  ColumnFacts(PrimitiveType type, List<ColumnChunkMetaData> chunks) {
    List<Statistics<?>> filled = new ArrayList<>();
    boolean bounded = true;
    for (ColumnChunkMetaData chunk : chunks) {
      Statistics<?> own = chunk.getStatistics();
      bytes += chunk.getTotalSize();
      values += chunk.getValueCount();
      nulls = nulls != null && own.isNumNullsSet() ? (Long) (nulls + own.getNumNulls()) : null;
      if (own.hasNonNullValue()) {
        filled.add(own);
      } else {
        bounded &= own.getNumNulls() == chunk.getValueCount();
      }
    }
    if (bounded && !filled.isEmpty()) {
      // Parquet would not merge them if a copied chunk's had another field id.
      Comparator<Object> order = type.comparator();
      bound(
          type,
          Collections.min(filled, Comparator.comparing(Statistics::genericGetMin, order)),
          Collections.max(filled, Comparator.comparing(Statistics::genericGetMax, order)));
    }
  }

  private void bound(PrimitiveType type, Statistics<?> least, Statistics<?> greatest) {
    Object min = least.genericGetMin();
    Object max = greatest.genericGetMax();
    if (type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) {
      lower = unscaled(min);
      upper = unscaled(max);
    } else if (min instanceof Binary) {
      boundBytes(type, (Binary) min, (Binary) max);
    } else if (!(min instanceof Float || min instanceof Double)) {
      lower = least.getMinBytes();
      upper = greatest.getMaxBytes();
    } else if (!Double.isNaN(((Number) max).doubleValue())) {
      // Iceberg tells the two zeros apart, and SQL does not.
      lower = signedIfZero(least.getMinBytes(), (Number) min, 0x80);
      upper = signedIfZero(greatest.getMaxBytes(), (Number) max, 0);
    }
  }

  private static byte[] unscaled(Object bound) {
    return (bound instanceof Binary
            ? new BigInteger(((Binary) bound).getBytes())
            : BigInteger.valueOf(((Number) bound).longValue()))
        .toByteArray();
  }

  private static byte[] signedIfZero(byte[] bound, Number value, int signByte) {
    if (value.doubleValue() == 0) {
      bound[bound.length - 1] = (byte) signByte;
    }
    return bound;
  }

  private void boundBytes(PrimitiveType type, Binary min, Binary max) {
    BinaryTruncator cut = BinaryTruncator.getTruncator(type);
    int length = min.equals(max) ? CONSTANT_BYTES : BOUND_BYTES;
    byte[] from = cut.truncateMin(min, length).getBytes();
    byte[] to = cut.truncateMax(max, length).getBytes();
    boolean isText = LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation());
    if (Math.max(from.length, to.length) <= length && (!isText || (isUtf8(from) && isUtf8(to)))) {
      lower = from;
      upper = to;
    }
  }

  private static boolean isUtf8(byte[] text) {
    return Arrays.equals(
        text, new String(text, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8));
  }

  boolean isAllNull() {
    return Objects.equals(nulls, values);
  }

  /** The lower and the upper bound, as values of the column's present type; or none. */
  List<Object> bounds(Type type) {
    return lower == null || upper == null
        ? Collections.emptyList()
        : Arrays.asList(value(type, lower), value(type, upper));
  }

  private static Object value(Type type, byte[] bound) {
    Object value = Conversions.fromByteBuffer(type, ByteBuffer.wrap(bound));
    return value instanceof CharSequence ? value.toString() : value;
  }
}
