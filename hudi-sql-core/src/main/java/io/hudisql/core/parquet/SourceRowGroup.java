package io.hudisql.core.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the column chunks of one row group. */
final class SourceRowGroup {
  private final SeekableInputStream in;
  private final BlockMetaData metadata;

  /** Null if the file has the layout that is being written. */
  final @Nullable ColumnMatch match;

  private final IndexBytes columnIndexes =
      new IndexBytes(ColumnChunkMetaData::getColumnIndexReference);
  private final IndexBytes offsetIndexes =
      new IndexBytes(ColumnChunkMetaData::getOffsetIndexReference);

  SourceRowGroup(SeekableInputStream in, BlockMetaData metadata, @Nullable ColumnMatch match) {
    this.match = match;
    this.in = in;
    this.metadata = metadata;
  }

  int rowCount() {
    return Math.toIntExact(metadata.getRowCount());
  }

  /** Reads a chunk into the buffer, to which its pages then refer. */
  SourceChunk read(int leafIndex, Leaf leaf, ByteSink buffer, SourceChunk.@Nullable Adapter adapter)
      throws IOException {
    ColumnChunkMetaData column = metadata.getColumns().get(leafIndex);
    InputStream columnIndex = columnIndexes.of(column);
    InputStream offsetIndex = leaf.maxRepetition == 0 ? null : offsetIndexes.of(column);
    readRange(column.getStartingPos(), column.getTotalSize(), buffer);
    try {
      SourceChunk chunk = new SourceChunk(leaf, column, buffer, adapter);
      if (columnIndex != null) {
        chunk.learnStatistics(Util.readColumnIndex(columnIndex));
      }
      if (offsetIndex != null) {
        chunk.learnRowCounts(Util.readOffsetIndex(offsetIndex), rowCount());
      }
      return chunk;
    } catch (IOException malformed) {
      throw new ParquetDecodingException("Column " + leaf + " is malformed", malformed);
    }
  }

  boolean tripsFilteredReads() throws IOException {
    List<long[]> firstRows = new ArrayList<>();
    BitSet indexed = new BitSet();
    for (ColumnChunkMetaData column : metadata.getColumns()) {
      InputStream offsetIndex = offsetIndexes.of(column);
      if (offsetIndex != null) {
        indexed.set(firstRows.size(), column.getColumnIndexReference() != null);
        firstRows.add(LoneRows.firstRows(Util.readOffsetIndex(offsetIndex)));
      }
    }
    return !LoneRows.chunksToBlind(firstRows, indexed, metadata.getRowCount()).isEmpty();
  }

  private void readRange(long position, long length, ByteSink buffer) throws IOException {
    buffer.clear();
    buffer.reserve(Math.toIntExact(length));
    in.seek(position);
    in.readFully(buffer.array(), 0, buffer.size());
  }

  /**
   * All columns' indexes of one kind, fetched in one read since seeks are dear on object stores.
   */
  private final class IndexBytes {
    private final Function<ColumnChunkMetaData, @Nullable IndexReference> locate;
    private final ByteSink bytes = new ByteSink();
    private long start = Long.MAX_VALUE;

    IndexBytes(Function<ColumnChunkMetaData, @Nullable IndexReference> locate) {
      this.locate = locate;
    }

    @Nullable InputStream of(ColumnChunkMetaData column) throws IOException {
      IndexReference reference = locate.apply(column);
      if (reference == null) {
        return null;
      }
      if (bytes.size() == 0) {
        fetch();
      }
      return new ByteArrayInputStream(
          bytes.array(), (int) (reference.getOffset() - start), reference.getLength());
    }

    private void fetch() throws IOException {
      long end = 0;
      for (ColumnChunkMetaData column : metadata.getColumns()) {
        IndexReference reference = locate.apply(column);
        if (reference != null) {
          start = Math.min(start, reference.getOffset());
          end = Math.max(end, reference.getOffset() + reference.getLength());
        }
      }
      readRange(start, end - start, bytes);
    }
  }
}
