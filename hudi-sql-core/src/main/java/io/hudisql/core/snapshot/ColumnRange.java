package io.hudisql.core.snapshot;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.util.FileFormatUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.ParquetUtils;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.stats.HoodieColumnRangeMetadata;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** One column's statistics in one file. It confines the raw types of Hudi's class for these. */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class ColumnRange implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Hides the range from Java's serialization. Were it transient, Kryo would lose it too. */
  @SuppressWarnings("unused")
  private static final ObjectStreamField[] serialPersistentFields = {};

  private HoodieColumnRangeMetadata<Comparable> range;

  private ColumnRange(HoodieColumnRangeMetadata<Comparable> range) {
    this.range = range;
  }

  static ColumnRange of(HoodieMetadataColumnStats stored) {
    return new ColumnRange(HoodieColumnRangeMetadata.fromColumnStats(stored));
  }

  /** The ranges of a file just written, by column, from the footer that is still in memory. */
  public static Map<String, ColumnRange> ofFooter(
      ParquetMetadata footer, String fileName, IndexedColumns indexed) {
    Map<String, ColumnRange> ranges = new HashMap<>();
    new ParquetUtils()
        .readColumnStatsFromMetadata(
            footer, fileName, Option.of(indexed.names()), indexed.version())
        .forEach(range -> ranges.put(range.getColumnName(), new ColumnRange(range).withoutNaN()));
    return ranges;
  }

  /** Hudi's readers hold the bounds in Spark's cache, in which a NaN passes no comparison. */
  private ColumnRange withoutNaN() {
    return new ColumnRange(withBounds(capped(range.getMinValue()), capped(range.getMaxValue())));
  }

  private static @Nullable Comparable capped(@Nullable Comparable bound) {
    if (bound instanceof Double && ((Double) bound).isNaN()) {
      return Double.POSITIVE_INFINITY;
    }
    if (bound instanceof Float && ((Float) bound).isNaN()) {
      return Float.POSITIVE_INFINITY;
    }
    return bound;
  }

  /** The range of a file without rows. */
  public static ColumnRange empty(String fileName, String column, IndexedColumns indexed) {
    return new ColumnRange(
        HoodieColumnRangeMetadata.createEmpty(fileName, column, indexed.version()));
  }

  public @Nullable Object min() {
    return range.getMinValue();
  }

  public @Nullable Object max() {
    return range.getMaxValue();
  }

  public long nulls() {
    return range.getNullCount();
  }

  /** The number of values, NULLs included. */
  public long values() {
    return range.getValueCount();
  }

  /** The range that covers both; nothing if they differ in type or one lacks its bounds. */
  public Optional<ColumnRange> union(ColumnRange other) {
    if (values() == 0 || other.values() == 0) {
      return Optional.of(values() == 0 ? other : this);
    }
    Object min = min();
    Object otherMin = other.min();
    boolean comparable =
        range.getValueMetadata().getValueType() == other.range.getValueMetadata().getValueType()
            && (min == null || otherMin == null || min.getClass() == otherMin.getClass());
    return comparable && isBounded() && other.isBounded()
        ? Optional.of(new ColumnRange(HoodieColumnRangeMetadata.merge(range, other.range)))
        : Optional.empty();
  }

  private boolean isBounded() {
    return (min() != null && max() != null) || nulls() == values();
  }

  /** These bounds, for a file of {@code rows} rows whose values are some of those within them. */
  public ColumnRange forFile(String fileName, long rows) {
    long nulls = nulls() == values() ? rows : Math.min(nulls(), 1);
    // Readers must be able to expect both a NULL and a value, even of one row.
    long values = nulls() == values() ? rows : Math.max(rows, nulls + 1);
    return new ColumnRange(
        new HoodieColumnRangeMetadata(
            fileName,
            range.getColumnName(),
            range.getMinValue(),
            range.getMaxValue(),
            nulls,
            values,
            0,
            0,
            range.getValueMetadata()));
  }

  /** Hands the ranges to Hudi's metadata writer, which would otherwise read the file again. */
  public static void attach(Map<String, ColumnRange> ranges, HoodieWriteStat stat) {
    Map<String, HoodieColumnRangeMetadata<Comparable>> raw = new HashMap<>();
    ranges.forEach((column, range) -> raw.put(column, range.range));
    stat.putRecordsStats(raw);
  }

  /** The column-statistics index's records for one file. */
  public static Stream<HoodieRecord<?>> fileRecords(
      String partition, Collection<ColumnRange> ranges) {
    return HoodieMetadataPayload.createColumnStatsRecords(partition, unwrap(ranges), false)
        .map(record -> (HoodieRecord<?>) record);
  }

  /** The partition-statistics index's record that sums up one column's ranges. */
  public static Stream<HoodieRecord<?>> partitionRecords(
      String partition, String column, List<ColumnRange> ranges, IndexedColumns indexed) {
    HoodieColumnRangeMetadata<Comparable> all =
        FileFormatUtils.getColumnRangeInPartition(
            partition, column, unwrap(ranges), indexed.types(), indexed.version());
    return HoodieMetadataPayload.createPartitionStatsRecords(
            partition, Collections.singleton(all), false, true, Option.empty())
        .map(record -> (HoodieRecord<?>) record);
  }

  /** The bounds of a binary column are buffers, which Java cannot serialize. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.writeObject(withBounds(null, null));
    for (Object bound : Arrays.asList(min(), max())) {
      out.writeObject(
          bound instanceof ByteBuffer
              ? Binary.fromConstantByteBuffer((ByteBuffer) bound).getBytes()
              : bound);
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    range = (HoodieColumnRangeMetadata<Comparable>) in.readObject();
    range = withBounds(readBound(in), readBound(in));
  }

  private static @Nullable Comparable readBound(ObjectInputStream in)
      throws IOException, ClassNotFoundException {
    Object bound = in.readObject();
    return bound instanceof byte[] ? ByteBuffer.wrap((byte[]) bound) : (Comparable) bound;
  }

  private HoodieColumnRangeMetadata<Comparable> withBounds(
      @Nullable Comparable min, @Nullable Comparable max) {
    return new HoodieColumnRangeMetadata<>(
        range.getFilePath(),
        range.getColumnName(),
        min,
        max,
        nulls(),
        values(),
        range.getTotalSize(),
        range.getTotalUncompressedSize(),
        range.getValueMetadata());
  }

  private static List<HoodieColumnRangeMetadata<Comparable>> unwrap(
      Collection<ColumnRange> ranges) {
    return ranges.stream().map(each -> each.range).collect(Collectors.toList());
  }
}
