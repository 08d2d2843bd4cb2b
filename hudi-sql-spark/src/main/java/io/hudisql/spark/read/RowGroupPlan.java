package io.hudisql.spark.read;

import io.hudisql.core.fetch.ByteRange;
import io.hudisql.core.fetch.PageIndexes;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ChunkReaders;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Chooses the rows of a row group that its statistics leave in question, and opens their pages. */
final class RowGroupPlan implements Closeable {
  /** On an object store, fetching this much in vain costs less than waiting for it separately. */
  private static final long FEW_BYTES = 4 << 20;

  final RowRuns rows = new RowRuns();

  /** Those that some rows may fail. */
  final List<RowFilter> tests = new ArrayList<>();

  private final StoredParquet file;
  private final BlockMetaData rowGroup;
  private final long firstPosition;
  private final Sieve sieve;
  private final Map<ColumnFilter, StoredColumn> tested;
  private final Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
  private final List<Closeable> streams = new ArrayList<>();
  private @Nullable PageIndexes indexes;

  RowGroupPlan(
      StoredParquet file,
      BlockMetaData rowGroup,
      long firstPosition,
      Sieve sieve,
      Map<ColumnFilter, StoredColumn> tested) {
    this.file = file;
    this.rowGroup = rowGroup;
    this.firstPosition = firstPosition;
    this.sieve = sieve;
    this.tested = tested;
    rowGroup.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
  }

  /** Fills {@link #rows} and {@link #tests}, of the rows from one up to another. */
  void choose(long first, long stop) {
    if (first >= stop) {
      return;
    }
    sieve.tests.stream()
        .filter(test -> test.leaves().anyMatch(tested::containsKey))
        .filter(test -> !test.passesAll(this::rangeInChunk))
        .forEach(tests::add);
    RowFilter all = RowFilter.allOf(tests);
    if (!all.mayPass(this::rangeInChunk)) {
      addSpared(first, stop);
      return;
    }
    Map<ColumnFilter, NavigableMap<Long, ValueRange>> pages = new HashMap<>();
    NavigableSet<Long> starts = new TreeSet<>(Collections.singleton(first));
    all.leaves().forEach(leaf -> pages.put(leaf, rangesInPages(leaf)));
    pages.values().forEach(ranges -> starts.addAll(ranges.keySet()));
    for (long start : starts.subSet(first, stop)) {
      long end = Math.min(stop, Optional.ofNullable(starts.higher(start)).orElse(stop));
      if (all.mayPass(
          leaf -> Objects.requireNonNull(pages.get(leaf)).floorEntry(start).getValue())) {
        rows.add(start, end);
      } else {
        addSpared(start, end);
      }
    }
  }

  /** Adds one run from the first spared row among these to the last. */
  private void addSpared(long start, long end) {
    int first = sieve.firstSpared(firstPosition + start);
    int last = sieve.firstSpared(firstPosition + end) - 1;
    if (first <= last) {
      rows.add(sieve.spared[first] - firstPosition, sieve.spared[last] - firstPosition + 1);
    }
  }

  private ValueRange rangeInChunk(ColumnFilter leaf) {
    StoredColumn column = tested.get(leaf);
    if (column != null && column.leaves().isEmpty()) {
      return ValueRange.ofMissingColumn();
    }
    return column == null || column.descriptor == null
        ? ValueRange.UNKNOWN
        : ValueRange.of(chunkOf(column), column.vector.dataType());
  }

  /** By each page's first row. */
  private NavigableMap<Long, ValueRange> rangesInPages(ColumnFilter leaf) {
    NavigableMap<Long, ValueRange> ranges = new TreeMap<>();
    ranges.put(0L, rangeInChunk(leaf));
    StoredColumn column = tested.get(leaf);
    if (column != null && column.descriptor != null && hasIndexedPages(chunkOf(column))) {
      ColumnIndex index = indexes().getColumnIndex(column.path());
      if (index != null) {
        OffsetIndex offsets = indexes().getOffsetIndex(column.path());
        List<ValueRange> pages =
            ValueRange.ofPages(index, chunkOf(column), column.vector.dataType());
        for (int page = 0; page < offsets.getPageCount(); page++) {
          ranges.put(offsets.getFirstRowIndex(page), pages.get(page));
        }
      }
    }
    return ranges;
  }

  /** The index of a single page says nothing new. */
  private static boolean hasIndexedPages(ColumnChunkMetaData chunk) {
    EncodingStats pages = chunk.getEncodingStats();
    return chunk.getOffsetIndexReference() != null
        && (pages == null
            || pages.getDataEncodings().stream().mapToInt(pages::getNumDataPagesEncodedAs).sum()
                > 1);
  }

  /**
   * Points the columns at their chunks. Where much is read, those that no test needs are fetched
   * only once a row has passed.
   */
  void open(List<StoredColumn> columns, ChunkReaders readers) {
    Set<StoredColumn> testedLeaves = new HashSet<>();
    tests.stream()
        .flatMap(RowFilter::leaves)
        .map(tested::get)
        .filter(Objects::nonNull)
        .forEach(column -> testedLeaves.addAll(column.leaves()));
    boolean skipsPages = !rows.covers(rowGroup.getRowCount());
    List<StoredColumn> leaves = new ArrayList<>();
    columns.forEach(column -> leaves.addAll(column.leaves()));
    List<ByteRange> early = new ArrayList<>();
    List<ByteRange> late = new ArrayList<>();
    for (StoredColumn leaf : leaves) {
      ColumnChunkMetaData chunk = chunkOf(leaf);
      (tests.isEmpty() || testedLeaves.contains(leaf) ? early : late)
          .addAll(
              skipsPages && hasIndexedPages(chunk)
                  ? indexes().rangesOf(chunk, rows::overlap)
                  : Collections.singleton(ByteRange.of(chunk)));
    }
    boolean together = late.stream().mapToLong(ByteRange::length).sum() <= FEW_BYTES;
    if (together) {
      early.addAll(late);
    }
    SeekableInputStream first = stream(early);
    SeekableInputStream second = together ? first : stream(late);
    for (StoredColumn leaf : leaves) {
      ColumnChunkMetaData chunk = chunkOf(leaf);
      leaf.readFrom(
          readers.open(
              testedLeaves.contains(leaf) ? first : second,
              Objects.requireNonNull(leaf.descriptor),
              chunk,
              skipsPages && hasIndexedPages(chunk) ? indexes().getOffsetIndex(leaf.path()) : null,
              DecodedVector.holdsBytes(leaf.vector.dataType())));
    }
  }

  private ColumnChunkMetaData chunkOf(StoredColumn leaf) {
    return Objects.requireNonNull(chunks.get(leaf.path()), "a row group lacks a column");
  }

  private SeekableInputStream stream(List<ByteRange> ranges) {
    SeekableInputStream stream = file.newStreamOf(ranges);
    streams.add(stream);
    return stream;
  }

  private PageIndexes indexes() {
    if (indexes == null) {
      indexes = new PageIndexes(file, rowGroup);
      streams.add(indexes);
    }
    return indexes;
  }

  @Override
  public void close() throws IOException {
    for (Closeable stream : streams) {
      stream.close();
    }
  }
}
