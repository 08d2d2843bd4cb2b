package io.hudisql.core.parquet;

import java.io.Closeable;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Makes readers of chunks for one thread, which share their decompressors. */
public final class ChunkReaders implements Closeable {
  private final Configuration conf;
  private final Map<CompressionCodecName, Compression> codecs =
      new EnumMap<>(CompressionCodecName.class);
  private final ByteSink compressed = new ByteSink();

  public ChunkReaders(Configuration conf) {
    this.conf = conf;
  }

  /**
   * Reads nothing until rows are asked for.
   *
   * @param index if there is one, no byte is read of a page that is passed over
   * @param ofBytes false to take binary values as the integers that they spell
   */
  public ChunkReader open(
      SeekableInputStream file,
      ColumnDescriptor column,
      ColumnChunkMetaData chunk,
      @Nullable OffsetIndex index,
      boolean ofBytes) {
    return new ChunkReader(
        column,
        new ChunkPages(file, chunk, index, compressed),
        codecs.computeIfAbsent(chunk.getCodec(), codec -> new Compression(codec, conf)),
        ofBytes);
  }

  @Override
  public void close() {
    codecs.values().forEach(Compression::close);
  }
}
