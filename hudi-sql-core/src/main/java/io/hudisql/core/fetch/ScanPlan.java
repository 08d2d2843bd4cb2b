package io.hudisql.core.fetch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** The pages that parquet-mr reads of some columns under a filter, a row group at a time. */
public final class ScanPlan implements ReadPlan {
  private final StoredParquet file;
  private final Set<ColumnPath> columns;
  private final FilterCompat.Filter filter;

  public ScanPlan(StoredParquet file, MessageType columns, FilterCompat.Filter filter) {
    this.file = file;
    this.columns = columns.getPaths().stream().map(ColumnPath::get).collect(Collectors.toSet());
    this.filter = filter;
  }

  @Override
  public List<ByteRange> around(long position) throws IOException {
    for (BlockMetaData rowGroup : file.footer().getBlocks()) {
      if (StoredParquet.rangeOf(rowGroup).contains(position)) {
        return rangesOf(rowGroup);
      }
    }
    return Collections.emptyList();
  }

  private List<ByteRange> rangesOf(BlockMetaData rowGroup) throws IOException {
    List<ColumnChunkMetaData> chunks =
        rowGroup.getColumns().stream()
            .filter(chunk -> columns.contains(chunk.getPath()))
            .collect(Collectors.toList());
    if (!FilterCompat.isFilteringRequired(filter)
        || file.footer().getFileMetaData().getFileDecryptor() != null
        || chunks.stream().anyMatch(chunk -> chunk.getOffsetIndexReference() == null)) {
      return chunks.stream()
          .map(chunk -> new ByteRange(chunk.getStartingPos(), chunk.getTotalSize()))
          .collect(Collectors.toList());
    }
    List<ByteRange> ranges = new ArrayList<>();
    try (SeekableInputStream in = file.newStream()) {
      PageIndexes indexes = new PageIndexes(in, chunks);
      long rowCount = rowGroup.getRowCount();
      RowRanges rows = ColumnIndexFilter.calculateRowRanges(filter, indexes, columns, rowCount);
      for (ColumnChunkMetaData chunk : chunks) {
        OffsetIndex pages = indexes.getOffsetIndex(chunk.getPath());
        // The dictionary, if there is one.
        ranges.add(
            new ByteRange(chunk.getStartingPos(), pages.getOffset(0) - chunk.getStartingPos()));
        for (int page = 0; page < pages.getPageCount(); page++) {
          if (rows.isOverlapping(
              pages.getFirstRowIndex(page), pages.getLastRowIndex(page, rowCount))) {
            ranges.add(new ByteRange(pages.getOffset(page), pages.getCompressedPageSize(page)));
          }
        }
      }
    }
    ranges.removeIf(range -> range.length() == 0);
    return ranges;
  }

  private static final class PageIndexes implements ColumnIndexStore {
    private final SeekableInputStream in;
    private final Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();

    PageIndexes(SeekableInputStream in, List<ColumnChunkMetaData> chunks) {
      this.in = in;
      chunks.forEach(chunk -> this.chunks.put(chunk.getPath(), chunk));
    }

    @Override
    public @Nullable ColumnIndex getColumnIndex(ColumnPath column) {
      ColumnChunkMetaData chunk = Objects.requireNonNull(chunks.get(column));
      if (chunk.getColumnIndexReference() == null) {
        return null;
      }
      try {
        in.seek(chunk.getColumnIndexReference().getOffset());
        return ParquetMetadataConverter.fromParquetColumnIndex(
            chunk.getPrimitiveType(), Util.readColumnIndex(in));
      } catch (IOException malformed) {
        throw new UncheckedIOException(malformed);
      }
    }

    @Override
    public OffsetIndex getOffsetIndex(ColumnPath column) {
      try {
        in.seek(Objects.requireNonNull(chunks.get(column)).getOffsetIndexReference().getOffset());
        return ParquetMetadataConverter.fromParquetOffsetIndex(Util.readOffsetIndex(in));
      } catch (IOException malformed) {
        throw new UncheckedIOException(malformed);
      }
    }
  }
}
