package io.hudisql.core.write;

import io.hudisql.core.log.DeleteRecords;
import io.hudisql.core.parquet.ColumnarFileWriter;
import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.definition.ParquetSettings;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.table.log.LogReaderUtils;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HoodieLogBlockType;
import org.apache.hudi.org.roaringbitmap.longlong.Roaring64NavigableMap;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Writes one group's changes as a log file: updates and deletes by position, or else the rows of a
 * changelog.
 */
public final class LogFileWriter implements RowChanges, Closeable {

  private static final long BLOCK_BYTES = 64 << 20;
  private static final int DELETES_PER_BLOCK = 250_000;

  private final TaskFiles files;
  private final WriteContext context;
  private final MetaColumns meta;
  private final Slice slice;
  private final FileSchemas schemas;
  private final ParquetSettings settings;
  private final LogFile log;
  private final RowBuffer rows;
  private final HoodieDeltaWriteStat stat = new HoodieDeltaWriteStat();
  private final Map<String, ColumnRange> ranges = new HashMap<>();
  private final DeleteRecords deletes;
  private final DeletedKeys deletedKeys;
  private final Roaring64NavigableMap deleted = new Roaring64NavigableMap();
  private final Roaring64NavigableMap updated = new Roaring64NavigableMap();
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();
  private @Nullable ColumnarFileWriter block;
  private @Nullable LogMirror mirror;

  public LogFileWriter(
      TaskFiles files,
      MetaColumns meta,
      Destination destination,
      @Nullable ParquetMetadata base,
      Collection<String> updatedColumns)
      throws IOException {
    this.files = files;
    this.context = files.context();
    this.meta = meta;
    slice = destination.slice().orElseGet(() -> destination.newSlice(files.context().instant()));
    schemas = FileSchemas.of(context.table(), updatedColumns);
    settings =
        context
            .parquet(context.codec(base))
            .withPlainColumns(base == null ? Collections.emptySet() : Footers.plainColumns(base));
    deletes = new DeleteRecords(slice.partition());
    deletedKeys = new DeletedKeys(context, destination, base);
    rows = new RowBuffer(schemas.parquet());
    meta.prepare(rows, slice.partition(), slice.fileId());
    log = LogFile.next(files, slice, HoodieLogFile.DELTA_EXTENSION);
  }

  /**
   * Shows the log to Iceberg's readers too. Each of its records must stand as it is.
   *
   * @param earlier the blocks of the slice's logs, which are deletes or whole rows, by position
   */
  public void mirrorAfter(List<HoodieLogBlock> earlier) {
    mirror = new LogMirror(files, slice, earlier, log.path().getName());
  }

  @Override
  public void update(long position, byte[] key, RowValues row) throws IOException {
    if (schemas.isPartial()) {
      // Its block would be no copy of the rows.
      mirror = null;
    } else if (mirror != null) {
      mirror.change(position);
    }
    updated.addLong(position);
    add(HoodieOperation.UPDATE_AFTER, key, row);
  }

  /** Adds a whole row that readers place by its key. A file has these or positions, not both. */
  public void add(HoodieOperation operation, byte[] key, RowValues row) throws IOException {
    meta.addNew(rows, key);
    meta.endRow(rows, operation, row);
    stat.setNumWrites(stat.getNumWrites() + 1);
    if (operation == HoodieOperation.INSERT) {
      stat.setNumInserts(stat.getNumInserts() + 1);
    } else if (operation == HoodieOperation.UPDATE_AFTER) {
      stat.setNumUpdateWrites(stat.getNumUpdateWrites() + 1);
    } else if (operation == HoodieOperation.DELETE) {
      stat.setNumDeletes(stat.getNumDeletes() + 1);
    }
    if (rows.isFullBatch() && encodeRows().size() > BLOCK_BYTES) {
      endDataBlock();
    }
  }

  @Override
  public void delete(long position, byte[] key) throws IOException {
    if (mirror != null) {
      mirror.change(position);
    }
    deleted.addLong(position);
    deletes.add(key);
    deletedKeys.add(key);
    stat.setNumDeletes(stat.getNumDeletes() + 1);
    if (deletes.count() >= DELETES_PER_BLOCK) {
      endDeleteBlock();
    }
  }

  private ColumnarFileWriter encodeRows() throws IOException {
    if (block == null) {
      content.reset();
      block =
          new ColumnarFileWriter(
              StreamFile.into(content), schemas.parquet(), settings, Storage.conf(files.storage()));
    }
    block.write(rows);
    rows.clear();
    return block;
  }

  private void endDataBlock() throws IOException {
    if (block == null && rows.rowCount() == 0) {
      return;
    }
    try (ColumnarFileWriter parquet = encodeRows()) {
      ParquetMetadata footer = parquet.finish(Footers.gregorianCalendar());
      if (mirror != null) {
        mirror.addBlock(content, footer);
      }
      context
          .ranges(footer, log.path().getName())
          .forEach(
              (column, range) ->
                  ranges.merge(column, range, (all, next) -> all.union(next).orElse(all)));
    }
    block = null;
    Map<HeaderMetadataType, String> header = header(updated);
    if (schemas.isPartial()) {
      header.put(HeaderMetadataType.IS_PARTIAL, "true");
    }
    log.append(new EncodedBlock(HoodieLogBlockType.PARQUET_DATA_BLOCK, header, content));
    updated.clear();
  }

  private void endDeleteBlock() throws IOException {
    if (deletes.count() > 0) {
      log.append(
          new EncodedBlock(HoodieLogBlockType.DELETE_BLOCK, header(deleted), deletes.take()));
      deleted.clear();
    }
  }

  private Map<HeaderMetadataType, String> header(Roaring64NavigableMap positions)
      throws IOException {
    Map<HeaderMetadataType, String> header = new EnumMap<>(HeaderMetadataType.class);
    header.put(HeaderMetadataType.INSTANT_TIME, context.instant());
    header.put(HeaderMetadataType.SCHEMA, schemas.avro());
    if (!positions.isEmpty() && context.table().version() >= 8) {
      header.put(HeaderMetadataType.RECORD_POSITIONS, LogReaderUtils.encodePositions(positions));
      header.put(
          HeaderMetadataType.BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS, slice.baseInstant());
    }
    return header;
  }

  public void finish() throws IOException {
    endDataBlock();
    endDeleteBlock();
    log.close();
    files.showOperations(stat);
    stat.setPrevCommit(
        context.table().config().isCDCEnabled() ? slice.baseInstant() : context.logInstant(slice));
    stat.setLogVersion(FSUtils.getFileVersionFromLog(log.path()));
    stat.setBaseFile(slice.base().map(DataFile::name).orElse(""));
    slice.logs().forEach(earlier -> stat.addLogFiles(earlier.name()));
    stat.addLogFiles(log.path().getName());
    files.describe(stat, slice.partition(), slice.fileId(), log.path().getName(), log.size());
    files.add(
        new WrittenFile(stat, ranges, 0, deletedKeys, mirror == null ? null : mirror.finish()));
  }

  @Override
  public void close() throws IOException {
    try (LogFile closing = log) {
      if (block != null) {
        block.close();
      }
    }
  }
}
