package io.hudisql.core.fetch;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Where the pages of a row group are, and what they hold. Each index is read when asked for. */
public final class PageIndexes implements ColumnIndexStore, Closeable {
  /** A test of the rows from the first to the last. */
  public interface Rows {
    boolean overlap(long first, long last);
  }

  private final SeekableInputStream in;
  private final long rowCount;
  private final Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
  private final Map<ColumnPath, OffsetIndex> offsets = new HashMap<>();

  public PageIndexes(StoredParquet file, BlockMetaData rowGroup) {
    in = file.newStream();
    rowCount = rowGroup.getRowCount();
    rowGroup.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
  }

  public static boolean existFor(Collection<ColumnChunkMetaData> chunks) {
    return chunks.stream().allMatch(chunk -> chunk.getOffsetIndexReference() != null);
  }

  @Override
  public @Nullable ColumnIndex getColumnIndex(ColumnPath column) {
    ColumnChunkMetaData chunk = Objects.requireNonNull(chunks.get(column));
    if (chunk.getColumnIndexReference() == null) {
      return null;
    }
    try {
      return ParquetMetadataConverter.fromParquetColumnIndex(
          chunk.getPrimitiveType(), Util.readColumnIndex(read(chunk.getColumnIndexReference())));
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  @Override
  public OffsetIndex getOffsetIndex(ColumnPath column) {
    return offsets.computeIfAbsent(
        column,
        unused -> {
          IndexReference index =
              Objects.requireNonNull(chunks.get(column)).getOffsetIndexReference();
          try {
            return ParquetMetadataConverter.fromParquetOffsetIndex(
                Util.readOffsetIndex(read(index)));
          } catch (IOException malformed) {
            throw new UncheckedIOException(malformed);
          }
        });
  }

  private InputStream read(IndexReference index) throws IOException {
    in.seek(index.getOffset());
    return new BufferedInputStream(in, Math.max(1, Math.min(index.getLength(), 1 << 16)));
  }

  /** The chunk's dictionary, and its pages that have any of the rows. */
  public List<ByteRange> rangesOf(ColumnChunkMetaData chunk, Rows rows) {
    OffsetIndex pages = getOffsetIndex(chunk.getPath());
    List<ByteRange> ranges = new ArrayList<>();
    ranges.add(new ByteRange(chunk.getStartingPos(), pages.getOffset(0) - chunk.getStartingPos()));
    for (int page = 0; page < pages.getPageCount(); page++) {
      if (rows.overlap(pages.getFirstRowIndex(page), pages.getLastRowIndex(page, rowCount))) {
        ranges.add(new ByteRange(pages.getOffset(page), pages.getCompressedPageSize(page)));
      }
    }
    ranges.removeIf(range -> range.length() == 0);
    return ranges;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
