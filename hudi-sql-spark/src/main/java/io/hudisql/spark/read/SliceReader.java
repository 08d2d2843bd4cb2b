package io.hudisql.spark.read;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.fetch.StoredFile;
import io.hudisql.core.log.LogBlocks;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.schema.FileColumns;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.util.collection.FlatteningIterator;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current rows of slices: the base file, the log over it, and the columns that no file
 * holds.
 */
public final class SliceReader implements Serializable {

  private static final long serialVersionUID = 1L;
  private static final int MOST_BATCH_ROWS = 4096;
  private static final int FEWEST_BATCH_ROWS = 256;

  /** A batch of this many values stays in the processor's cache. */
  private static final int BATCH_VALUES = 100_000;

  private final TableSchema schema;
  private final Partitioning partitioning;
  private final LogBlocks logBlocks;
  private final StructType output;
  private final List<Filter> filters;

  /** Rows that cannot pass the filters may be left out. */
  public SliceReader(
      Snapshot snapshot, TableSchema schema, StructType output, List<Filter> filters) {
    TableFeatures.checkReadable(TableDefinition.from(schema.definition()));
    this.schema = schema;
    this.partitioning = new Partitioning(schema);
    this.logBlocks = new LogBlocks(snapshot);
    this.output = output;
    this.filters = filters;
  }

  /** The columns that merging reads whole, whichever of their fields a query wants. */
  public static List<String> columnsReadWhole(TableSchema schema) {
    return schema.definition().mergeOnRead()
        ? MergeRules.columnsNeeded(schema).stream()
            .filter(name -> !TableSchema.isMetaColumn(name))
            .collect(Collectors.toList())
        : Collections.emptyList();
  }

  private SliceReader(SliceReader other, StructType output) {
    this.schema = other.schema;
    this.partitioning = other.partitioning;
    this.logBlocks = other.logBlocks;
    this.output = output;
    this.filters = other.filters;
  }

  public StructType output() {
    return output;
  }

  /** A reader of other columns of the same snapshot. */
  public SliceReader reading(StructType columns) {
    return new SliceReader(this, columns);
  }

  /** Takes rows, each valid only during the call. */
  public interface RowAction {
    void accept(InternalRow row) throws IOException;
  }

  /** Lines up slices that a task is going to read, in this order. */
  public ReadAhead lineUp(List<Slice> slices, Configuration conf) throws IOException {
    List<String> known =
        partitioning.columnsInPath().stream().map(FieldPath::name).collect(Collectors.toList());
    ReadAhead.Use use =
        known.containsAll(Arrays.asList(output.fieldNames()))
            ? ReadAhead.Use.ROW_COUNT
            : ReadAhead.Use.VALUES;
    ReadAhead line = new ReadAhead(TableDefinition.from(schema.definition()), conf);
    slices.forEach(slice -> line.add(slice, use));
    return line;
  }

  public void forEachRow(SliceFiles files, Configuration conf, RowAction action)
      throws IOException {
    try (Batches batches = read(SlicePart.whole(files.slice()), files, conf)) {
      for (ColumnarBatch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.numRows(); row++) {
          action.accept(batch.getRow(row));
        }
      }
    }
  }

  /** Every record of these logs, which are none of a slice's own. A block is held at a time. */
  public Iterator<InternalRow> recordsOf(
      List<StoredFile> logs, StructType columns, Configuration conf) {
    return new FlatteningIterator<>(
        new MappingIterator<>(
            new FlatteningIterator<>(
                new MappingIterator<>(
                    logBlocks(logs).iterator(),
                    block -> LogRecords.read(block, columns, conf).iterator())),
            (LogRecords run) -> run.rows().rowIterator()));
  }

  List<HoodieLogBlock> logBlocks(List<StoredFile> logs) {
    return logBlocks.of(logs);
  }

  public Batches read(SlicePart part, SliceFiles files, Configuration conf) throws IOException {
    return read(part, files, Sieve.NONE, conf);
  }

  public Batches read(SlicePart part, SliceFiles files, Sieve sieve, Configuration conf)
      throws IOException {
    return read(part, files, logBlocks(files.logs()), sieve, false, conf);
  }

  /**
   * The slice's rows, of which only those from a log have a key and values. Nothing unless each log
   * record is a delete or a whole row, for a position of the base file.
   */
  public Optional<Batches> readLogged(SliceFiles files, Configuration conf) throws IOException {
    List<HoodieLogBlock> blocks = blocksByPosition(files).orElse(Collections.emptyList());
    return blocks.isEmpty()
        ? Optional.empty()
        : Optional.of(read(SlicePart.whole(files.slice()), files, blocks, Sieve.NONE, true, conf));
  }

  /** The blocks of the slice's logs, on the same condition. */
  public Optional<List<HoodieLogBlock>> blocksByPosition(SliceFiles files) {
    TableDefinition table = TableDefinition.from(schema.definition());
    if (table.version() < 8
        || !table.hasMetaFields()
        || table.hasOwnMerger()
        || table.isChangelog()) {
      return Optional.empty();
    }
    return Optional.of(logBlocks(files.logs()))
        .filter(
            blocks ->
                blocks.stream()
                    .allMatch(
                        block ->
                            SliceLog.hasPositions(block, files.slice())
                                && !MergedBatches.isPartial(block)));
  }

  /** The positions, ascending, that some log record is for. */
  public long[] loggedPositions(SliceFiles files, Configuration conf) throws IOException {
    try (MergedBatches rows =
        new MergedBatches(
            schema,
            files.slice(),
            baseOf(files, conf),
            logBlocks(files.logs()),
            new StructType(),
            Sieve.NONE,
            false,
            conf,
            batchRows())) {
      return rows.loggedPositions();
    }
  }

  private @Nullable ParquetSource baseOf(SliceFiles files, Configuration conf) {
    FileColumns names =
        FileColumns.at(
            TableDefinition.from(schema.definition()).history(), files.slice().baseInstant());
    return files.base().map(file -> new ParquetSource(conf, file, names)).orElse(null);
  }

  private Batches read(
      SlicePart part,
      SliceFiles files,
      List<HoodieLogBlock> blocks,
      Sieve sieve,
      boolean blanksBase,
      Configuration conf)
      throws IOException {
    Slice slice = part.slice();
    Map<String, @Nullable Object> constants =
        new HashMap<>(partitioning.valuesOf(slice.partition()).orElse(Collections.emptyMap()));
    constants.put(RowAddress.SLICE, part.number());
    constants.put(
        HoodieRecord.PARTITION_PATH_METADATA_FIELD, UTF8String.fromString(slice.partition()));
    StructType stored =
        new StructType(
            Arrays.stream(output.fields())
                .filter(
                    field ->
                        !constants.containsKey(field.name())
                            && !field.name().equals(RowAddress.POSITION))
                .toArray(StructField[]::new));
    ParquetSource base = baseOf(files, conf);
    Sieve onFile = sieve.with(filters).filtering(name -> !constants.containsKey(name));
    Batches rows;
    if (blocks.isEmpty() && base != null) {
      StructType columns =
          FieldPath.indexOf(output, RowAddress.POSITION) < 0
              ? stored
              : stored.add(ParquetSource.POSITION);
      rows = base.read(columns, part, onFile, batchRows());
    } else {
      rows =
          new MergedBatches(
              schema, slice, base, blocks, stored, onFile, blanksBase, conf, batchRows());
    }
    return arrange(rows, stored, constants);
  }

  private int batchRows() {
    return Math.max(
        FEWEST_BATCH_ROWS, Math.min(MOST_BATCH_ROWS, BATCH_VALUES / Math.max(1, output.length())));
  }

  /** Puts the stored columns, the position that ends each batch, and the constants in order. */
  private Batches arrange(
      Batches rows, StructType stored, Map<String, @Nullable Object> constants) {
    ColumnVector[] vectors = new ColumnVector[output.length()];
    int[] sources =
        Arrays.stream(output.fieldNames())
            .mapToInt(name -> FieldPath.indexOf(stored, name))
            .toArray();
    for (int i = 0; i < vectors.length; i++) {
      StructField field = output.fields()[i];
      if (constants.containsKey(field.name())) {
        ConstantColumnVector constant = new ConstantColumnVector(batchRows(), field.dataType());
        ColumnVectorUtils.populate(
            constant, new GenericInternalRow(new Object[] {constants.get(field.name())}), 0);
        vectors[i] = constant;
      }
    }
    int position = FieldPath.indexOf(output, RowAddress.POSITION);
    return new Batches() {
      @Override
      public @Nullable ColumnarBatch next() throws IOException {
        ColumnarBatch batch = rows.next();
        if (batch == null) {
          return null;
        }
        for (int i = 0; i < vectors.length; i++) {
          if (sources[i] >= 0 || i == position) {
            vectors[i] = batch.column(i == position ? batch.numCols() - 1 : sources[i]);
          }
        }
        return new ColumnarBatch(vectors.clone(), batch.numRows());
      }

      @Override
      public Optional<DecodedBatches> decoder() {
        return rows.decoder();
      }

      @Override
      public void close() throws IOException {
        rows.close();
      }
    };
  }
}
