package io.hudisql.core.parquet;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The row group that is still growing in memory. */
final class OpenRowGroup {
  /** Keeps a row group of rows that take next to no space countable in an int. */
  private static final int MAX_ROWS = 1 << 30;

  private static final long MAX_BOUND_BYTES = 32 << 20;

  private final List<Leaf> leaves;
  private final ParquetSettings settings;
  private final PageCodec codec;
  private final List<Entries> pageBuffers = new ArrayList<>();
  private final List<ChunkBuilder> chunks = new ArrayList<>();
  private int rowCount;

  OpenRowGroup(List<Leaf> leaves, ParquetSettings settings, PageCodec codec) {
    this.leaves = leaves;
    this.settings = settings;
    this.codec = codec;
  }

  int rowCount() {
    return rowCount;
  }

  /** Counts rows, which the caller then appends to each of the chunks returned. */
  List<ChunkBuilder> extendBy(int rows) {
    rowCount = Math.addExact(rowCount, rows);
    for (int i = chunks.size(); i < leaves.size(); i++) {
      if (i == pageBuffers.size()) {
        pageBuffers.add(new Entries(leaves.get(i), null));
      }
      chunks.add(new ChunkBuilder(leaves.get(i), settings, codec, pageBuffers.get(i)));
    }
    return chunks;
  }

  long estimatedSize() {
    long size = 0;
    for (ChunkBuilder chunk : chunks) {
      size += chunk.estimatedSize();
    }
    return size;
  }

  /**
   * Values that compress well would fill the heap with their pages' bounds before the size tells.
   */
  boolean isFull() {
    long bounds = 0;
    for (ChunkBuilder chunk : chunks) {
      bounds += chunk.boundBytes();
    }
    return estimatedSize() >= settings.rowGroupBytes()
        || bounds >= MAX_BOUND_BYTES
        || rowCount >= MAX_ROWS;
  }

  /** Writes the rows as a row group, if there are any, and starts anew. */
  void flushTo(FileAssembler file) throws IOException {
    flushTo(file, leafIndex -> null);
  }

  /** Gives the chunks of the leaves that were left empty. */
  interface Others {
    @Nullable EncodedChunk chunkOf(int leafIndex) throws IOException;
  }

  void flushTo(FileAssembler file, Others others) throws IOException {
    if (rowCount > 0) {
      for (int i = 0; i < chunks.size(); i++) {
        EncodedChunk other = others.chunkOf(i);
        file.write(other == null ? chunks.get(i).finish() : other);
      }
      file.endRowGroup(rowCount);
    }
    chunks.clear();
    rowCount = 0;
  }

  void discard() {
    chunks.clear();
    pageBuffers.clear();
  }
}
