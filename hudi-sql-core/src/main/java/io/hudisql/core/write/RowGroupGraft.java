package io.hudisql.core.write;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.parquet.RowGroupPatch;
import io.hudisql.core.parquet.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Takes rows from one row group of another table's file, as new rows. The matched columns go as
 * pages, and the caller gives the values of the others.
 */
public final class RowGroupGraft {
  private final BaseFileWriter file;
  private final MetaColumns meta;
  private final StoredParquet source;
  private final ColumnMatch match;
  private final RowBuffer rows;
  private final RowGroupPatch patch;
  private final int rowGroup;
  private final long start;
  private final long end;
  private long next;
  private boolean isFull;

  /**
   * @param rows an empty buffer of the meta columns and those that are not matched
   * @param position in the source, that of the first row to come
   */
  RowGroupGraft(
      BaseFileWriter file,
      MetaColumns meta,
      MessageType schema,
      RowBuffer rows,
      StoredParquet source,
      ColumnMatch match,
      long position) {
    this.file = file;
    this.meta = meta;
    this.rows = rows;
    this.source = source;
    this.match = match;
    List<BlockMetaData> all = source.footer().getBlocks();
    int index = 0;
    long first = 0;
    for (; position >= first + all.get(index).getRowCount(); index++) {
      first += all.get(index).getRowCount();
    }
    rowGroup = index;
    start = first;
    end = first + all.get(index).getRowCount();
    List<Type> copied = new ArrayList<>(schema.getFields());
    copied.removeIf(column -> rows.schema().containsField(column.getName()));
    patch = new RowGroupPatch(new MessageType(schema.getName(), copied));
    next = position;
    patch.cutBefore(index(position));
    patch.clear();
  }

  /** If not, the row needs another graft. */
  public boolean takes(long position) {
    return position >= next && position < end && !isFull;
  }

  /**
   * Adds the row at this position, and leaves out those since the last.
   *
   * @param key empty if the record key is among the matched columns
   */
  public void add(long position, byte[] key, RowValues others) throws IOException {
    for (; next < position; next++) {
      patch.delete(index(next));
    }
    next++;
    meta.addNew(rows, key);
    meta.endRow(rows, HoodieOperation.INSERT, others);
    if (rows.isFullBatch()) {
      flush();
    }
  }

  /** Gives the last row other values in the matched columns than the file has. */
  public void change(RowValues matched) {
    matched.addTo(patch.values(), 0);
    patch.values().endRow();
    patch.update(index(next - 1));
    isFull |= patch.values().hasOutgrown(FilePatcher.MAX_VALUE_BYTES);
  }

  private int index(long position) {
    return Math.toIntExact(position - start);
  }

  private void flush() throws IOException {
    file.countInserts(rows);
    isFull |= !file.parquet().writeBeside(rows, match);
    rows.clear();
  }

  public void finish() throws IOException {
    flush();
    if (next < end) {
      patch.cutBefore(index(next));
    }
    List<ColumnChunkMetaData> chunks = match.chunksIn(source.footer().getBlocks().get(rowGroup));
    try (SourceFile pages =
        new SourceFile(source.newStreamOfChunks(chunks), source.footer(), match)) {
      file.parquet().copyBeside(pages, rowGroup, match, patch);
    } catch (ParquetDecodingException malformed) {
      throw source.file().explain(malformed);
    }
  }
}
