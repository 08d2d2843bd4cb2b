package io.hudisql.spark2.write;

import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.stage.Change;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.spark2.compat.Rows;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.table.definition.ParquetSettings;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.hudi.common.bloom.BloomFilterTypeCode;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.io.storage.row.HoodieRowParquetWriteSupport;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.marker.WriteMarkersFactory;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes one group's new base file: its stored rows with their changes, and then its new rows. */
final class Hudi0BaseFileWriter {
  private static final int COMMIT_TIME = 0;
  private static final int SEQUENCE = 1;
  private static final int KEY = HoodieRecord.RECORD_KEY_META_FIELD_POS;
  private static final int META_COLUMNS = HoodieRecord.HOODIE_META_COLUMNS.size();
  private static final int FEWEST_BYTES_PER_ROW = 20;
  private static final double BLOOM_ERROR_RATE = 1e-6;
  private static final int MOST_BLOOM_ENTRIES = 1_000_000;
  private static final AtomicLong SEQUENCE_NUMBERS = new AtomicLong();

  private final HoodieTable<?, ?, ?, ?> hudiTable;
  private final String instant;
  private final ChangeFormat format;
  private final Hudi0Definition table;
  private final Destination destination;
  private final StructType columns;
  private final String fileId;
  private final Path file;
  private final GenericInternalRow meta;
  private final HoodieWriteStat stat = new HoodieWriteStat();

  Hudi0BaseFileWriter(
      HoodieTable<?, ?, ?, ?> hudiTable,
      String instant,
      ChangeFormat format,
      Destination destination) {
    this.hudiTable = hudiTable;
    this.instant = instant;
    this.format = format;
    this.destination = destination;
    table = Hudi0Definition.from(format.schema().definition());
    columns = fileColumns(table);
    fileId = destination.slice().map(Slice::fileId).orElseGet(destination::newFileId);
    TaskContext task = TaskContext.get();
    String token = FSUtils.makeWriteToken(task.partitionId(), task.stageId(), task.taskAttemptId());
    file =
        new Path(
            table.folder(destination.partition()),
            FSUtils.makeBaseFileName(instant, token, fileId));
    meta =
        new GenericInternalRow(
            new Object[] {
              null,
              null,
              null,
              UTF8String.fromString(destination.partition()),
              UTF8String.fromString(file.getName())
            });
  }

  private static StructType fileColumns(Hudi0Definition table) {
    return AvroConversionUtils.convertAvroSchemaToStructType(
        HoodieAvroUtils.addMetadataFields(table.schema()));
  }

  /** What {@link #write} needs of the stored rows. */
  static StructType storedColumns(Hudi0Definition table) {
    return fileColumns(table).add(RowAddress.POSITION, DataTypes.LongType);
  }

  HoodieWriteStat write(Iterator<InternalRow> stored, SortedChanges changes, int number)
      throws IOException {
    announce();
    HoodieRowParquetWriteSupport support =
        new HoodieRowParquetWriteSupport(
            hudiTable.getHadoopConf(), columns, bloomFilter(), hudiTable.getConfig());
    try (ParquetWriter<InternalRow> parquet = open(support)) {
      Output out =
          row -> {
            parquet.write(row);
            support.add(row.getString(KEY));
            stat.setNumWrites(stat.getNumWrites() + 1);
          };
      writeStored(stored, changes, number, out);
      if (changes.hasStoredRowOf(number)) {
        throw new HoodieException(
            "File group "
                + fileId
                + " no longer has the row at position "
                + changes.current().position());
      }
      writeNew(changes, number, out);
    }
    return finish();
  }

  private interface Output {
    void write(InternalRow row) throws IOException;
  }

  private void writeStored(
      Iterator<InternalRow> stored, SortedChanges changes, int number, Output out)
      throws IOException {
    UnsafeProjection keep = projection(name -> false);
    UnsafeProjection update = projection(format.updatedColumns()::contains);
    JoinedRow withMeta = new JoinedRow();
    JoinedRow withChange = new JoinedRow();
    while (stored.hasNext()) {
      InternalRow row = stored.next();
      withMeta.apply(meta, row);
      meta.update(KEY, row.getUTF8String(KEY));
      if (!changes.hasStoredRowOf(number)
          || changes.current().position() != row.getLong(columns.length())) {
        meta.update(COMMIT_TIME, row.getUTF8String(COMMIT_TIME));
        meta.update(SEQUENCE, row.getUTF8String(SEQUENCE));
        out.write(keep.apply(withMeta));
        continue;
      }
      if (changes.current().kind() == Change.DELETE) {
        stat.setNumDeletes(stat.getNumDeletes() + 1);
      } else {
        stamp();
        out.write(update.apply(withChange.apply(withMeta, changes.current().row())));
        stat.setNumUpdateWrites(stat.getNumUpdateWrites() + 1);
      }
      changes.advance();
    }
  }

  private void writeNew(SortedChanges changes, int number, Output out) throws IOException {
    if (!changes.hasAnyOf(number)) {
      return;
    }
    UnsafeProjection insert = projection(name -> true);
    JoinedRow withMeta = new JoinedRow(meta, new GenericInternalRow(columns.length() + 1));
    JoinedRow withChange = new JoinedRow();
    for (; changes.hasAnyOf(number); changes.advance()) {
      stamp();
      meta.update(KEY, UTF8String.fromBytes(changes.current().key()));
      out.write(insert.apply(withChange.apply(withMeta, changes.current().row())));
      stat.setNumInserts(stat.getNumInserts() + 1);
    }
  }

  /** The file's row, from the new meta values, a stored row and a change, side by side. */
  private UnsafeProjection projection(Predicate<String> isChanged) {
    List<Expression> values = new ArrayList<>();
    for (StructField column : columns.fields()) {
      boolean isMeta = values.size() < META_COLUMNS;
      values.add(
          !isMeta && isChanged.test(column.name())
              ? Rows.column(
                  format.valueColumns(),
                  META_COLUMNS + columns.length() + 1 + Outcome.FIRST_VALUE,
                  column)
              : Rows.column(columns, isMeta ? 0 : META_COLUMNS, column));
    }
    return Rows.projection(values);
  }

  private void stamp() {
    meta.update(COMMIT_TIME, UTF8String.fromString(instant));
    meta.update(
        SEQUENCE,
        UTF8String.fromString(
            instant
                + "_"
                + TaskContext.getPartitionId()
                + "_"
                + SEQUENCE_NUMBERS.incrementAndGet()));
  }

  /** A marker comes before its file, so that a rollback finds whatever a dead task left. */
  private void announce() {
    new HoodiePartitionMetadata(
            hudiTable.getMetaClient().getFs(),
            instant,
            new Path(table.location()),
            file.getParent(),
            hudiTable.getPartitionMetafileFormat())
        .trySave(TaskContext.getPartitionId());
    WriteMarkersFactory.get(MarkerType.DIRECT, hudiTable, instant)
        .create(
            destination.partition(),
            file.getName(),
            destination.slice().isPresent() ? IOType.MERGE : IOType.CREATE);
  }

  /** Hudi's bloom index needs one. It grows if the estimate is too low. */
  private BloomFilter bloomFilter() {
    long rows =
        destination.inserts()
            + destination.slice().map(Slice::bytes).orElse(0L) / FEWEST_BYTES_PER_ROW;
    int entries =
        (int) Math.max(1000, Math.min(rows, hudiTable.getConfig().getBloomFilterNumEntries()));
    return BloomFilterFactory.createBloomFilter(
        entries, BLOOM_ERROR_RATE, MOST_BLOOM_ENTRIES, BloomFilterTypeCode.DYNAMIC_V0.name());
  }

  @SuppressWarnings("deprecation") // Its builder needs a subclass for each write support.
  private ParquetWriter<InternalRow> open(HoodieRowParquetWriteSupport support) throws IOException {
    Settings settings = table.settings();
    ParquetSettings layout =
        settings.parquet(
            settings.codec().orElse(hudiTable.getConfig().getParquetCompressionCodec()));
    return new ParquetWriter<>(
        file,
        ParquetFileWriter.Mode.CREATE,
        support,
        layout.codec(),
        (int) Math.min(Integer.MAX_VALUE, layout.rowGroupBytes()),
        layout.pageBytes(),
        layout.pageBytes(),
        layout.dictionary(),
        false,
        ParquetWriter.DEFAULT_WRITER_VERSION,
        support.getHadoopConf());
  }

  private HoodieWriteStat finish() throws IOException {
    long bytes = hudiTable.getMetaClient().getFs().getFileStatus(file).getLen();
    stat.setPartitionPath(destination.partition());
    stat.setFileId(fileId);
    stat.setPath(new Path(table.location()), file);
    stat.setPrevCommit(
        destination.slice().map(Slice::baseInstant).orElse(HoodieWriteStat.NULL_COMMIT));
    stat.setFileSizeInBytes(bytes);
    stat.setTotalWriteBytes(bytes);
    return stat;
  }
}
