package io.hudisql.core.fetch;

import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/** Consecutive bytes of a file. */
public final class ByteRange {
  final long start;
  final long end;

  public ByteRange(long start, long length) {
    this.start = start;
    this.end = start + length;
  }

  public static ByteRange of(ColumnChunkMetaData chunk) {
    return new ByteRange(chunk.getStartingPos(), chunk.getTotalSize());
  }

  public long length() {
    return end - start;
  }

  boolean contains(long position) {
    return start <= position && position < end;
  }
}
