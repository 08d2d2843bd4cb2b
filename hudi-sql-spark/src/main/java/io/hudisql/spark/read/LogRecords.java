package io.hudisql.spark.read;

import io.hudisql.core.fetch.ByteRange;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.log.LogBlocks;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.schema.FileColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieParquetDataBlock;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Some consecutive records of one log block, in memory: deletes, or the wanted columns of rows. */
final class LogRecords {
  private static final int ROWS_PER_RUN = 1 << 16;

  private final int size;
  private final @Nullable ColumnarBatch rows;
  private final boolean[] hasColumn;
  private final @Nullable HoodieDeleteBlock deletes;

  private LogRecords(ColumnarBatch rows, boolean[] hasColumn) {
    this.size = rows.numRows();
    this.rows = rows;
    this.hasColumn = hasColumn;
    this.deletes = null;
  }

  /** Where positions count the deletes, their keys are decoded only if they are asked for. */
  private LogRecords(HoodieDeleteBlock deletes, int columns) throws IOException {
    this.size =
        deletes.getLogBlockHeader().containsKey(HoodieLogBlock.HeaderMetadataType.RECORD_POSITIONS)
            ? deletes.getRecordPositions().getIntCardinality()
            : deletes.getRecordsToDelete().length;
    this.rows = null;
    this.hasColumn = new boolean[columns];
    this.deletes = deletes;
  }

  static List<LogRecords> read(HoodieLogBlock block, StructType columns, Configuration conf) {
    try {
      return decode(block, columns, conf);
    } catch (IOException | RuntimeException failure) {
      throw LogBlocks.fileOf(block).explain(failure);
    }
  }

  /** Fails if the block is malformed. */
  static void check(HoodieLogBlock block, Configuration conf) {
    if (block instanceof HoodieParquetDataBlock) {
      content(block, conf).checkPages();
    } else if (block instanceof HoodieDeleteBlock) {
      read(block, new StructType(), conf).get(0).deleteRecords();
    } else {
      read(block, new StructType(), conf);
    }
  }

  private static StoredParquet content(HoodieLogBlock block, Configuration conf) {
    HoodieLogBlock.HoodieLogBlockContentLocation place = block.getBlockContentLocation().get();
    return new StoredParquet(
        LogBlocks.fileOf(block),
        new ByteRange(place.getContentPositionInLogFile(), place.getBlockSize()),
        conf);
  }

  private static List<LogRecords> decode(
      HoodieLogBlock block, StructType columns, Configuration conf) throws IOException {
    if (block instanceof HoodieDeleteBlock) {
      return Collections.singletonList(new LogRecords((HoodieDeleteBlock) block, columns.length()));
    }
    HoodieDataBlock data = (HoodieDataBlock) block;
    boolean[] hasColumn = new boolean[columns.length()];
    for (int i = 0; i < hasColumn.length; i++) {
      hasColumn[i] =
          !data.containsPartialUpdates()
              || data.getSchema().getField(columns.fields()[i].name()).isPresent();
    }
    List<ColumnarBatch> runs =
        block instanceof HoodieParquetDataBlock
            ? parquet(data, columns, conf)
            : avro(data, columns);
    return runs.stream().map(run -> new LogRecords(run, hasColumn)).collect(Collectors.toList());
  }

  private static List<ColumnarBatch> parquet(
      HoodieDataBlock block, StructType columns, Configuration conf) throws IOException {
    ParquetSource source = new ParquetSource(conf, content(block, conf), FileColumns.UNCHANGED);
    List<ColumnarBatch> runs = new ArrayList<>();
    for (BlockMetaData rowGroup : source.rowGroups()) {
      try (Batches batches =
          source.read(
              columns,
              Collections.singletonList(rowGroup),
              Sieve.NONE,
              Math.toIntExact(rowGroup.getRowCount()))) {
        runs.add(Objects.requireNonNull(batches.next()));
      }
    }
    return runs;
  }

  private static List<ColumnarBatch> avro(HoodieDataBlock block, StructType columns) {
    HoodieSchema schema = block.getSchema();
    StructType stored =
        new StructType(
            Arrays.stream(
                    HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(schema).fields())
                .filter(field -> FieldPath.indexOf(columns, field.name()) >= 0)
                .toArray(StructField[]::new));
    Function1<GenericRecord, scala.Option<InternalRow>> toRow =
        AvroConversionUtils.createAvroToInternalRowConverter(schema, stored);
    List<ColumnarBatch> runs = new ArrayList<>();
    try (ClosableIterator<HoodieRecord<Object>> records =
        block.getRecordIterator(HoodieRecord.HoodieRecordType.AVRO)) {
      while (records.hasNext()) {
        runs.add(
            ValueAdapter.toBatch(
                new Iterator<InternalRow>() {
                  private int taken;

                  @Override
                  public boolean hasNext() {
                    return taken < ROWS_PER_RUN && records.hasNext();
                  }

                  @Override
                  public InternalRow next() {
                    taken++;
                    return toRow.apply((GenericRecord) records.next().getData()).get();
                  }
                },
                stored,
                columns));
      }
    }
    return runs;
  }

  int size() {
    return size;
  }

  boolean isDeletes() {
    return rows == null;
  }

  DeleteRecord delete(int index) {
    return deleteRecords()[index];
  }

  private DeleteRecord[] deleteRecords() {
    StoredFile log = LogBlocks.fileOf(Objects.requireNonNull(deletes));
    DeleteRecord[] records;
    try {
      records = deletes.getRecordsToDelete();
    } catch (RuntimeException failure) {
      throw log.explain(failure);
    }
    if (records.length != size) {
      throw miscounted(log, records.length, size);
    }
    return records;
  }

  static RuntimeException miscounted(StoredFile log, int records, int positions) {
    return log.damaged("a block has " + records + " records but " + positions + " positions");
  }

  /** Whether each record may pass, as far as it has the tested columns. No delete does. */
  boolean[] verdicts(RowFilter test, StructType columns) {
    boolean[] verdicts = new boolean[size];
    ColumnarBatch batch = rows;
    if (batch != null) {
      test.test(
          leaf ->
              leaf.column()
                  .find(columns, batch::column, ColumnVector::getChild)
                  .filter(vector -> hasColumn[leaf.column().ordinalIn(columns)])
                  .filter(DecodedVector.class::isInstance)
                  .map(DecodedVector.class::cast),
          size,
          verdicts);
    }
    return verdicts;
  }

  ColumnarBatch rows() {
    return Objects.requireNonNull(rows);
  }

  /** False for the columns that a partial update leaves as they were. */
  boolean hasColumn(int column) {
    return hasColumn[column];
  }
}
