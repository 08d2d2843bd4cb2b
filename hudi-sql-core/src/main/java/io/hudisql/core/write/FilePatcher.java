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
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Carries a base file over into its successor, re-encoding only the pages that change. */
public final class FilePatcher implements RowChanges, Closeable {
  private static final int PATCHED_META_COLUMNS = 2;

  /** New rows join a last row group smaller than this, so that small inserts leave no crumbs. */
  private static final int SMALL_ROW_GROUP = 20_000;

  /** New values wait uncompressed until their row group is written, so this many end it early. */
  static final long MAX_VALUE_BYTES = Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 80);

  private final BaseFileWriter file;
  private final StoredFile stored;
  private final SourceFile source;
  private final MetaColumns meta;
  private final boolean foldsLog;
  private final RowGroupPatch patch;
  private int rowGroup;
  private long firstRow;

  FilePatcher(
      BaseFileWriter file,
      StoredFile stored,
      SourceFile source,
      MessageType schema,
      Collection<String> updatedColumns,
      boolean foldsLog,
      MetaColumns meta,
      String fileName) {
    this.file = file;
    this.stored = stored;
    this.source = source;
    this.meta = meta;
    this.foldsLog = foldsLog;
    List<Type> columns = new ArrayList<>(schema.getFields().subList(0, PATCHED_META_COLUMNS));
    List<Type> others = new ArrayList<>();
    for (Type column : schema.getFields()) {
      if (updatedColumns.contains(column.getName())) {
        columns.add(column);
      } else if (foldsLog && !HoodieRecord.HOODIE_META_COLUMNS.contains(column.getName())) {
        others.add(column);
      }
    }
    patch =
        new RowGroupPatch(
            new MessageType(schema.getName(), columns), new MessageType(schema.getName(), others));
    patch.replaceAll(
        HoodieRecord.FILENAME_METADATA_FIELD, fileName.getBytes(StandardCharsets.UTF_8));
    if (!foldsLog) {
      meta.prepareUpdates(patch.values());
    }
  }

  @Override
  public void update(long position, byte[] key, RowValues row) throws IOException {
    replace(position, null, null, row);
    file.countUpdate();
  }

  /** Gives a row the updated columns as they are in a log; without a commit time, as of now. */
  public void replace(
      long position, byte @Nullable [] commitTime, byte @Nullable [] sequenceNumber, RowValues row)
      throws IOException {
    int index = seek(position);
    if (patch.values().hasOutgrown(MAX_VALUE_BYTES)
        || (foldsLog && patch.otherValues().hasOutgrown(MAX_VALUE_BYTES))) {
      patch.cutBefore(index);
      writePatch(false);
    }
    if (foldsLog) {
      meta.addVersion(patch.values(), commitTime, sequenceNumber);
    } else {
      meta.addUpdate(patch.values());
    }
    row.addTo(patch.values(), PATCHED_META_COLUMNS);
    patch.values().endRow();
    patch.update(index);
  }

  /** Gives the row that was last updated or replaced its other columns, as they are in a log. */
  public void replaceOthers(RowValues row) {
    row.addTo(patch.otherValues(), 0);
    patch.otherValues().endRow();
    patch.updateOthers();
  }

  @Override
  public void delete(long position, byte[] key) throws IOException {
    leaveOut(position);
    file.countDelete(key);
  }

  /** For a row that a log has deleted. */
  public void leaveOut(long position) throws IOException {
    patch.delete(seek(position));
  }

  /** How many rows the source has. */
  public long rowCount() {
    return IntStream.range(0, source.rowGroupCount()).mapToLong(source::rowCount).sum();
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
