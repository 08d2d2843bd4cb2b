package io.hudisql.core.parquet;

import io.hudisql.table.definition.ParquetSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.TypeUtil;

/**
 * Writes a Parquet file from new rows and from patched row groups of other files, in the order of
 * the calls. After a call that throws, only {@link #close()} is of use.
 */
public final class ColumnarFileWriter implements Closeable {

  /** The fewest rows between two looks at the size of the row group. */
  private static final int MIN_ROWS_PER_STEP = 16;

  private final MessageType schema;
  private final ParquetSettings settings;
  private final List<Leaf> leaves;
  private final int leafCount;
  private final Compression compression;

  private final ChunkPatcher patcher;

  private final OpenRowGroup open;
  private final FileAssembler file;
  private boolean closed;

  /** Creates the file, which must not exist. */
  public ColumnarFileWriter(
      OutputFile file, MessageType schema, ParquetSettings settings, Configuration conf)
      throws IOException {
    TypeUtil.checkValidWriteSchema(schema);
    this.schema = schema;
    this.settings = settings;
    leaves = Leaf.allOf(schema);
    leafCount = leaves.size();
    compression = new Compression(settings.codec(), conf);
    PageCodec codec = new PageCodec(compression);
    patcher = new ChunkPatcher(leaves, settings, codec, new PageAdapter(compression));

    open = new OpenRowGroup(leaves, settings, codec);
    this.file = new FileAssembler(file, schema, settings.codec());
  }

  /** Appends rows to the open row group, and ends it when it is full. The buffer is then free. */
  public void write(RowBuffer rows) throws IOException {
    requireOpen();
    if (!Layouts.haveSameFields(rows.schema(), schema)) {
      throw new IllegalArgumentException(
          "The rows have " + rows.schema() + "but the file has " + schema);
    }
    List<RowCursor> cursors = new ArrayList<>();
    for (int i = 0; i < leafCount; i++) {
      cursors.add(rows.cursor(i));
    }
    int left = rows.rowCount();
    long bytesPerRow = 1 + rows.byteSize() / Math.max(1, left);
    while (left > 0) {
      long room = settings.rowGroupBytes() - open.estimatedSize();
      int step = (int) Math.min(left, Math.max(MIN_ROWS_PER_STEP, room / bytesPerRow));
      List<ChunkBuilder> chunks = open.extendBy(step);
      for (int i = 0; i < leafCount; i++) {
        chunks.get(i).append(cursors.get(i), step);
      }
      left -= step;
      flushIfFull();
    }
  }

  /**
   * From now on, shows the values that patches keep of a leaf that neither repeats nor is updated.
   */
  public void watchSources(int leafIndex, ValueSink sink) {
    patcher.watch(leafIndex, sink);
  }

  /**
   * Ends the open row group, and writes a row group of the source, patched, as one of its own. If
   * the patch leaves no row, does nothing.
   */
  public void copy(SourceFile source, int rowGroup, RowGroupPatch patch) throws IOException {
    int rowsLeft = rowsLeftBy(patch, source, rowGroup);
    if (rowsLeft == 0) {
      return;
    }
    open.flushTo(file);
    SourceRowGroup chunks = source.rowGroup(rowGroup);
    for (int i = 0; i < leafCount; i++) {
      file.write(patcher.patch(chunks, i, patch));
    }
    file.endRowGroup(rowsLeft);
  }

  /**
   * As {@link #copy}, but the rows go into the open row group, where later rows extend their last
   * pages. The source may be closed afterwards.
   */
  public void reopen(SourceFile source, int rowGroup, RowGroupPatch patch) throws IOException {
    int rowsLeft = rowsLeftBy(patch, source, rowGroup);
    if (rowsLeft == 0) {
      return;
    }
    SourceRowGroup sourceChunks = source.rowGroup(rowGroup);
    List<ChunkBuilder> chunks = open.extendBy(rowsLeft);
    for (int i = 0; i < leafCount; i++) {
      patcher.patchInto(sourceChunks, i, patch, chunks.get(i));
    }
    flushIfFull();
  }

  /** Ends the open row group, so that {@link #writeBeside} can start one. */
  public void endRowGroup() throws IOException {
    open.flushTo(file);
  }

  /**
   * Appends values to the columns that are not matched, for rows that {@link #copyBeside} will
   * complete. Returns whether the row group has room for more.
   *
   * @param rows has those columns in their order, and perhaps matched ones
   */
  public boolean writeBeside(RowBuffer rows, ColumnMatch match) throws IOException {
    requireOpen();
    List<ChunkBuilder> chunks = open.extendBy(rows.rowCount());
    for (int i = 0, given = 0; i < leafCount && given < rows.leaves().size(); i++) {
      if (rows.leaves().get(given).path.equals(leaves.get(i).path)) {
        if (!match.has(leaves.get(i))) {
          chunks.get(i).append(rows.cursor(given), rows.rowCount());
        }
        given++;
      }
    }
    return !open.isFull();
  }

  /** Ends that row group with the matched columns of one of another table's, patched. */
  public void copyBeside(SourceFile source, int rowGroup, ColumnMatch match, RowGroupPatch patch)
      throws IOException {
    requireOpen();
    patch.requireFits(schema, source.rowCount(rowGroup));
    if (patch.rowsLeftOf(source.rowCount(rowGroup)) != open.rowCount()) {
      throw new IllegalArgumentException("The patch leaves another number of rows than were given");
    }
    SourceRowGroup chunks = source.rowGroup(rowGroup);
    open.flushTo(
        file,
        leafIndex ->
            match.has(leaves.get(leafIndex)) ? patcher.patch(chunks, leafIndex, patch) : null);
  }

  /**
   * Whether a row group that has ended lacks a value in the leaf with this path, if there is one.
   */
  public boolean hasNullIn(List<String> leaf) {
    return file.hasNullIn(ColumnPath.get(leaf.toArray(new String[0])));
  }

  /**
   * The bytes written, plus an estimate of the compressed size of what is buffered. After {@link
   * #finish}, the length of the file.
   */
  public long size() {
    return file.position() + open.estimatedSize();
  }

  /** The rows written or buffered. */
  public long rowCount() {
    return file.rowCount() + open.rowCount();
  }

  /** The compressed bytes of the pages written so far that came from a source as they were. */
  public long bytesCopied() {
    return file.bytesCopied();
  }

  /** The compressed bytes of the pages written so far that had to be encoded. */
  public long bytesEncoded() {
    return file.bytesEncoded();
  }

  /** Completes and closes the file, which may have no rows, and returns its footer. */
  public ParquetMetadata finish(Map<String, String> keyValues) throws IOException {
    requireOpen();
    open.flushTo(file);
    ParquetMetadata footer = file.finish(keyValues);
    close();
    return footer;
  }

  /** Releases everything. Without {@link #finish}, leaves a file that the caller should delete. */
  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      open.discard();
      try {
        compression.close();
      } finally {
        file.close();
      }
    }
  }

  private int rowsLeftBy(RowGroupPatch patch, SourceFile source, int rowGroup) {
    requireOpen();
    if (!source.fills(schema, rowGroup, settings.codec())) {
      throw new IllegalArgumentException(
          "The source cannot be patched into a file of this schema and codec");
    }
    patch.requireFits(schema, source.rowCount(rowGroup));
    return patch.rowsLeftOf(source.rowCount(rowGroup));
  }

  private void flushIfFull() throws IOException {
    if (open.isFull()) {
      open.flushTo(file);
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The Parquet writer is closed");
    }
  }
}
