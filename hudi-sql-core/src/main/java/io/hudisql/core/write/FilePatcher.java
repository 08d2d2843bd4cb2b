package io.hudisql.core.write;

import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.parquet.RowGroupPatch;
import io.hudisql.core.parquet.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Carries a base file over into its successor, re-encoding only the pages that change. */
public final class FilePatcher implements RowChanges, Closeable {
  private static final int PATCHED_META_COLUMNS = 2;

  /** New rows join a last row group smaller than this, so that small inserts leave no crumbs. */
  private static final int SMALL_ROW_GROUP = 20_000;

  /** New values wait uncompressed until their row group is written, so this many end it early. */
  private static final long MAX_VALUE_BYTES =
      Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 80);

  private final BaseFileWriter file;
  private final StoredFile stored;
  private final SourceFile source;
  private final MetaColumns meta;
  private final RowGroupPatch patch;
  private int rowGroup;
  private long firstRow;

  FilePatcher(
      BaseFileWriter file,
      StoredFile stored,
      SourceFile source,
      MessageType schema,
      Collection<String> updatedColumns,
      MetaColumns meta,
      String fileName) {
    this.file = file;
    this.stored = stored;
    this.source = source;
    this.meta = meta;
    List<Type> columns = new ArrayList<>(schema.getFields().subList(0, PATCHED_META_COLUMNS));
    schema.getFields().stream()
        .filter(column -> updatedColumns.contains(column.getName()))
        .forEach(columns::add);
    patch = new RowGroupPatch(new MessageType(schema.getName(), columns));
    patch.replaceAll(
        HoodieRecord.FILENAME_METADATA_FIELD, fileName.getBytes(StandardCharsets.UTF_8));
    meta.prepareUpdates(patch.values());
  }

  @Override
  public void update(long position, byte[] key, RowValues row) throws IOException {
    int index = seek(position);
    if (patch.values().hasOutgrown(MAX_VALUE_BYTES)) {
      patch.cutBefore(index);
      writePatch(false);
    }
    meta.addUpdate(patch.values());
    row.addTo(patch.values(), PATCHED_META_COLUMNS);
    patch.values().endRow();
    patch.update(index);
    file.countUpdate();
  }

  @Override
  public void delete(long position, byte[] key) throws IOException {
    patch.delete(seek(position));
    file.countCopiedDelete();
  }

  private int seek(long position) throws IOException {
    while (position >= firstRow + source.rowCount(rowGroup)) {
      endRowGroup(false);
    }
    return (int) (position - firstRow);
  }

  /** Copies what is left of the source. */
  public void finish(boolean insertsFollow) throws IOException {
    while (rowGroup < source.rowGroupCount()) {
      endRowGroup(
          insertsFollow
              && rowGroup == source.rowGroupCount() - 1
              && source.rowCount(rowGroup) < SMALL_ROW_GROUP);
    }
  }

  private void endRowGroup(boolean leaveOpen) throws IOException {
    writePatch(leaveOpen);
    firstRow += source.rowCount(rowGroup++);
  }

  private void writePatch(boolean leaveOpen) throws IOException {
    try {
      if (leaveOpen) {
        file.parquet().reopen(source, rowGroup, patch);
      } else {
        file.parquet().copy(source, rowGroup, patch);
      }
    } catch (ParquetDecodingException malformed) {
      throw stored.explain(malformed);
    }
    patch.clear();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
