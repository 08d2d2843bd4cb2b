package io.hudisql.spark.read;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.write.WriteTokens;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** What statistics allow of a column in some rows, in {@link ValueKeys}. Bounds may omit NaN. */
public final class ValueRange implements Serializable {
  public static final ValueRange UNKNOWN = new ValueRange(null, null, true, true);

  private static final long serialVersionUID = 1L;
  private static final ValueRange ONLY_NULLS = new ValueRange(null, null, true, false);

  /** Both bounds are known, or neither. */
  public final @Nullable Object min;

  public final @Nullable Object max;
  public final boolean mayHaveNulls;
  final boolean mayHaveValues;

  private ValueRange(
      @Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues) {
    this.min = min;
    this.max = max;
    this.mayHaveNulls = mayHaveNulls;
    this.mayHaveValues = mayHaveValues;
  }

  /** Of a slice, by the metadata table. */
  public static ValueRange of(ColumnStats stats, Slice slice, TestedColumn column) {
    Optional<ColumnRange> range = stats.range(slice, column.storedName());
    if (!range.isPresent()) {
      return UNKNOWN;
    }
    DataType type = column.type();
    boolean nulls = range.get().nulls() != 0;
    // Hudi's bounds leave out a row group with very long text, whose values it counts as NULLs.
    if (nulls
        && type instanceof StringType
        && slice.base().filter(file -> !WriteTokens.isOurs(file.name())).isPresent()) {
      return UNKNOWN;
    }
    return Bounds.of(range.get().min(), range.get().max(), type)
        .filter(bounds -> ValueKeys.exist(type))
        .map(
            bounds ->
                new ValueRange(
                    ValueKeys.of(bounds.min(), type),
                    ValueKeys.of(bounds.max(), type),
                    nulls,
                    true))
        .orElseGet(() -> new ValueRange(null, null, nulls, true));
  }

  static ValueRange ofValue(@Nullable Object value, DataType type) {
    if (value == null) {
      return ONLY_NULLS;
    }
    Object key = ValueKeys.exist(type) ? ValueKeys.of(value, type) : null;
    return new ValueRange(key, key, false, true);
  }

  /** Of a column that the file lacks. */
  static ValueRange ofMissingColumn() {
    return ONLY_NULLS;
  }

  static ValueRange of(ColumnChunkMetaData chunk, DataType type) {
    Statistics<?> statistics = chunk.getStatistics();
    if (statistics == null) {
      return UNKNOWN;
    }
    boolean nulls = statistics.getNumNulls() != 0;
    if (!statistics.hasNonNullValue()) {
      return new ValueRange(null, null, nulls, statistics.getNumNulls() != chunk.getValueCount());
    }
    return between(
        ByteBuffer.wrap(statistics.getMinBytes()),
        ByteBuffer.wrap(statistics.getMaxBytes()),
        nulls,
        chunk,
        type);
  }

  static List<ValueRange> ofPages(ColumnIndex index, ColumnChunkMetaData chunk, DataType type) {
    List<Boolean> nullPages = index.getNullPages();
    List<Long> nulls = index.getNullCounts();
    List<ByteBuffer> least = index.getMinValues();
    List<ByteBuffer> greatest = index.getMaxValues();
    List<ValueRange> pages = new ArrayList<>();
    for (int page = 0; page < nullPages.size(); page++) {
      boolean mayHaveNulls = nulls == null || nulls.get(page) != 0;
      if (nullPages.get(page)) {
        // Some writers mark a page so when they have no statistics of it, and count -1.
        pages.add(nulls != null && nulls.get(page) <= 0 ? UNKNOWN : ONLY_NULLS);
      } else {
        pages.add(between(least.get(page), greatest.get(page), mayHaveNulls, chunk, type));
      }
    }
    return pages;
  }

  private static ValueRange between(
      ByteBuffer least,
      ByteBuffer greatest,
      boolean nulls,
      ColumnChunkMetaData chunk,
      DataType type) {
    if (ValueKeys.exist(type)) {
      PrimitiveTypeName stored = chunk.getPrimitiveType().getPrimitiveTypeName();
      Object min = ValueKeys.ofBound(least, stored, type);
      Object max = ValueKeys.ofBound(greatest, stored, type);
      // Old writers let a NaN spoil the bounds around it.
      if (!ValueKeys.isFloating(type)
          || !(min.equals(ValueKeys.NAN) || max.equals(ValueKeys.NAN))) {
        return new ValueRange(min, max, nulls, true);
      }
    }
    return new ValueRange(null, null, nulls, true);
  }
}
