package io.hudisql.core.write;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.iceberg.ShownFile;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.parquet.ColumnarFileWriter;
import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.parquet.SourceFile;
import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes one base file: the rows of its group that stay, then new rows. */
public final class BaseFileWriter implements Closeable {

  private final TaskFiles files;
  private final MetaColumns meta;
  private final Destination destination;
  private final String fileId;
  private final NewFile output;
  private final ColumnarFileWriter parquet;
  private final MessageType schema;
  private final CompressionCodecName codec;
  private final RowBuffer newRows;
  private final RowBuffer keptRows;
  private final HoodieWriteStat stat = new HoodieWriteStat();
  private final KeyFooter keys;
  private final DeletedKeys deletedKeys;
  private final boolean hasMetaFields;
  private boolean uniqueKeys;
  private boolean inheritsKeys;

  /**
   * @param earlier the footer of the base file that this one follows, if it has rows to keep
   */
  public BaseFileWriter(
      TaskFiles files, MetaColumns meta, Destination destination, @Nullable ParquetMetadata earlier)
      throws IOException {
    WriteContext context = files.context();
    Optional<Slice> slice = destination.slice();
    this.files = files;
    this.meta = meta;
    this.destination = destination;
    this.fileId = slice.map(Slice::fileId).orElseGet(destination::newFileId);
    String name =
        FSUtils.makeBaseFileName(context.instant(), files.writeToken(), fileId, ".parquet");
    output =
        files.announce(
            destination.partition(), name, slice.isPresent() ? IOType.MERGE : IOType.CREATE);
    schema = FileSchemas.whole(context.table()).parquet();
    codec = context.codec(earlier);
    Configuration conf = Storage.conf(files.storage());
    parquet = new ColumnarFileWriter(new StreamFile(output), schema, context.parquet(codec), conf);
    newRows = new RowBuffer(schema);
    keptRows = new RowBuffer(schema);
    meta.prepare(newRows, destination.partition(), name);
    meta.prepareKept(keptRows, destination.partition(), name);
    long earlierRows = earlier == null ? 0 : Footers.rowCount(earlier);
    keys = new KeyFooter(context.table(), earlierRows + destination.inserts());
    deletedKeys = new DeletedKeys(context, destination, earlier);
    hasMetaFields = context.table().hasMetaFields();
    uniqueKeys =
        destination.keysAreChecked() && (earlier == null || Footers.hasUniqueKeys(earlier));
  }

  /** Whether the file's layout lets this one take it over page by page. */
  public boolean canPatch(StoredParquet source) throws IOException {
    try (SourceFile pages = new SourceFile(source.newStreamOfRowGroups(), source.footer())) {
      return pages.canBePatchedAs(schema, codec) && !Footers.hasLegacyCalendar(source.footer());
    }
  }

  /**
   * Starts to do that.
   *
   * @param foldsLog whether rows of a log will come among the changes
   * @param match of every column, if the file has another layout
   */
  public FilePatcher patch(
      StoredParquet source,
      Collection<String> updatedColumns,
      boolean foldsLog,
      @Nullable ColumnMatch match)
      throws IOException {
    SourceFile pages = new SourceFile(source.newStreamOfRowGroups(), source.footer(), match);
    Map<String, String> earlier = source.footer().getFileMetaData().getKeyValueMetaData();
    // A compaction is what rids the footer of deleted keys.
    inheritsKeys =
        !hasMetaFields || (!foldsLog && keys.inherit(earlier, destination.inserts() > 0));
    if (!inheritsKeys) {
      parquet.watchSources(MetaColumns.KEY, keys::add);
    }
    String fileName = hasMetaFields ? output.name() : "";
    return new FilePatcher(
        this, source.file(), pages, schema, updatedColumns, foldsLog, meta, fileName);
  }

  /** Starts to take new rows from the row group of another table's file that has this position. */
  public RowGroupGraft graft(StoredParquet source, ColumnMatch match, long position)
      throws IOException {
    flush(newRows);
    parquet.endRowGroup();
    TableDefinition table = files.context().table();
    List<String> others = FileSchemas.storedColumns(table);
    others.removeAll(match.columns());
    RowBuffer rows = new RowBuffer(FileSchemas.of(table, others).parquet());
    meta.prepare(rows, destination.partition(), output.name());
    return new RowGroupGraft(this, meta, schema, rows, source, match, position);
  }

  /**
   * Says that the record keys are those of another table's base file.
   *
   * @param all whether all its rows will come
   */
  public void takeKeysOf(ParquetMetadata source, boolean all) {
    Map<String, String> footer = source.getFileMetaData().getKeyValueMetaData();
    uniqueKeys = Footers.hasUniqueKeys(source);
    inheritsKeys = all && KeyFooter.hasFilter(footer) && keys.inherit(footer, false);
    if (!inheritsKeys) {
      parquet.watchSources(MetaColumns.KEY, keys::add);
    }
  }

  void countInserts(RowBuffer rows) {
    rows.leaf(MetaColumns.KEY).forEachValue(keys::add);
    stat.setNumInserts(stat.getNumInserts() + rows.rowCount());
  }

  /** About how many bytes it has so far. */
  public long size() {
    return parquet.size();
  }

  /** For a file that is finished. */
  public boolean hasNullIn(List<String> leaf) {
    return parquet.hasNullIn(leaf);
  }

  ColumnarFileWriter parquet() {
    return parquet;
  }

  /** Adds a stored row as it is. */
  public void keep(
      byte @Nullable [] commitTime, byte @Nullable [] sequenceNumber, byte[] key, RowValues row)
      throws IOException {
    meta.addKept(keptRows, commitTime, sequenceNumber, key);
    add(keptRows, row);
  }

  /** Adds a stored row with its new values. */
  public void update(byte[] key, RowValues row) throws IOException {
    keep(null, null, key, row);
    countUpdate();
  }

  public void insert(byte[] key, RowValues row) throws IOException {
    flush(keptRows);
    meta.addNew(newRows, key);
    add(newRows, row);
    stat.setNumInserts(stat.getNumInserts() + 1);
  }

  /** Says that no two rows of the file share a key. */
  public void declareUniqueKeys() {
    uniqueKeys = true;
  }

  void countUpdate() {
    stat.setNumUpdateWrites(stat.getNumUpdateWrites() + 1);
  }

  public void countDelete(byte[] key) {
    deletedKeys.add(key);
    stat.setNumDeletes(stat.getNumDeletes() + 1);
  }

  private void add(RowBuffer rows, RowValues row) throws IOException {
    meta.endRow(rows, HoodieOperation.INSERT, row);
    if (rows.isFullBatch()) {
      flush(rows);
    }
  }

  private void flush(RowBuffer rows) throws IOException {
    if (rows.rowCount() > 0) {
      rows.leaf(MetaColumns.KEY).forEachValue(keys::add);
      parquet.write(rows);
      rows.clear();
    }
  }

  /**
   * Whether new rows should go on to another file. Known only between batches. A bucket is one file
   * however large it gets.
   */
  public boolean isFull() {
    return newRows.rowCount() == 0
        && stat.getNumInserts() > 0
        && parquet.size() > files.context().table().settings().maxFileBytes()
        && !files.context().table().settings().bucketIndex();
  }

  public HoodieWriteStat finish() throws IOException {
    flush(keptRows);
    flush(newRows);
    Map<String, String> footer = Footers.gregorianCalendar();
    if (hasMetaFields) {
      footer.putAll(keys.entries(inheritsKeys && stat.getNumDeletes() > 0));
    }
    if (uniqueKeys) {
      footer.put(KeyFooter.UNIQUE_KEYS, "true");
    }
    stat.setNumWrites(parquet.rowCount());
    files.showOperations(stat);
    ParquetMetadata written = parquet.finish(footer);
    Map<String, ColumnRange> ranges = files.context().ranges(written, output.name());
    stat.setPrevCommit(
        destination.slice().map(Slice::baseInstant).orElse(HoodieWriteStat.NULL_COMMIT));
    destination.slice().flatMap(Slice::base).ifPresent(base -> stat.setPrevBaseFile(base.name()));
    files.describe(stat, destination.partition(), fileId, output.name(), output.getPos());
    ShownGroup shown =
        files.context().showsFiles()
            ? new ShownGroup(
                destination.partition(),
                fileId,
                Collections.singletonList(
                    ShownFile.ofRows(output.name(), output.getPos(), written)))
            : null;
    files.add(new WrittenFile(stat, ranges, parquet.bytesCopied(), deletedKeys, shown));
    return stat;
  }

  @Override
  public void close() throws IOException {
    parquet.close();
  }
}
