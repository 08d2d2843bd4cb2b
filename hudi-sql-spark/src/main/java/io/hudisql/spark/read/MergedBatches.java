package io.hudisql.spark.read;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a slice with logs: the wanted columns, those that merging needs, then the position.
 */
final class MergedBatches implements Batches {
  private final StructType columns;
  private final SliceLog log;
  private final Overlay overlay;
  private final @Nullable Batches base;
  private final int batchRows;
  private int logOnlyRowsRead;
  private Optional<DecodedBatches> decoder = Optional.empty();

  /**
   * @param blanksBase whether the rows that no log record replaces are to be NULL
   */
  MergedBatches(
      TableSchema schema,
      Slice slice,
      @Nullable ParquetSource file,
      List<HoodieLogBlock> blocks,
      StructType wanted,
      Sieve sieve,
      boolean blanksBase,
      Configuration conf,
      int batchRows)
      throws IOException {
    this.batchRows = batchRows;
    StructType all = withMetaColumns(schema.columns());
    FieldPath key =
        FieldPath.find(
                all,
                schema.definition().hasMetaFields()
                    ? HoodieRecord.RECORD_KEY_METADATA_FIELD
                    : schema.definition().config().getRecordKeyFieldProp())
            .orElse(null);
    boolean byKey = !blocks.stream().allMatch(block -> SliceLog.hasPositions(block, slice));
    List<String> needed = MergeRules.columnsNeeded(schema);
    if (blocks.stream().anyMatch(MergeRules::namesOperations)) {
      needed.add(HoodieRecord.OPERATION_METADATA_FIELD);
    }
    if (byKey) {
      needed.add(
          Objects.requireNonNull(key, "a log without positions needs a one-column key")
              .columnName());
    }
    StructType logColumns = wanted;
    for (String name : needed) {
      logColumns =
          FieldPath.indexOf(logColumns, name) < 0 ? logColumns.add(all.apply(name)) : logColumns;
    }
    FieldPath logKey = byKey && key != null ? FieldPath.find(logColumns, key.name()).get() : null;
    log =
        new SliceLog(
            blocks,
            TableDefinition.from(schema.definition()).history(),
            logColumns,
            logKey,
            slice.isUnmerged(),
            action -> readKeys(file, all, Objects.requireNonNull(key), action),
            conf);
    columns = logColumns.add(ParquetSource.POSITION);
    MergeRules rules = new MergeRules(schema, columns);
    // Once a block has only some columns, Hudi too leaves the table's merger aside.
    overlay =
        schema.definition().hasOwnMerger() && blocks.stream().noneMatch(MergedBatches::isPartial)
            ? new MergerOverlay(log, new TableMerger(schema), rules, columns)
            : new LogOverlay(log, rules, columns, batchRows);
    Sieve safe =
        sieve.filtering(name -> isUnchanged(schema, name)).sparing(broughtIn(sieve, logColumns));
    base =
        file == null
            ? null
            : blanksBase
                ? new BlankedBatches(file, columns, needed, batchRows)
                : file.read(columns, file.rowGroups(), safe, batchRows);
  }

  static boolean isPartial(HoodieLogBlock block) {
    return block instanceof HoodieDataBlock && ((HoodieDataBlock) block).containsPartialUpdates();
  }

  /**
   * The rows that may pass through the log though their base rows fail. All the values of a row's
   * last record stand, so that record must pass. A table's own merger may compute any value.
   */
  private long[] broughtIn(Sieve sieve, StructType logColumns) {
    if (sieve.tests.isEmpty()) {
      return new long[0];
    }
    return overlay instanceof LogOverlay
        ? log.positionsWhere(run -> run.verdicts(RowFilter.allOf(sieve.tests), logColumns))
        : loggedPositions();
  }

  long[] loggedPositions() {
    return log.positionsWhere(
        run -> {
          boolean[] all = new boolean[run.size()];
          Arrays.fill(all, true);
          return all;
        });
  }

  private static StructType withMetaColumns(StructType columns) {
    StructType all = columns;
    for (String name : HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION) {
      all = all.add(name, DataTypes.StringType);
    }
    return all;
  }

  /**
   * Spark's reader may skip base rows only on the strength of values that no log record replaces.
   */
  private boolean isUnchanged(TableSchema schema, String name) {
    int column = FieldPath.indexOf(columns, name);
    return schema.keys().stream().anyMatch(key -> key.name().equals(name))
        || (column >= 0 && log.runs().stream().noneMatch(run -> run.hasColumn(column)));
  }

  private void readKeys(
      @Nullable ParquetSource file,
      StructType all,
      FieldPath key,
      ObjLongConsumer<UTF8String> action)
      throws IOException {
    if (file == null) {
      return;
    }
    StructType keyColumn = new StructType().add(all.fields()[key.column()]);
    FieldPath path = FieldPath.find(keyColumn, key.name()).get();
    long position = 0;
    try (Batches batches = file.read(keyColumn, file.rowGroups(), Sieve.NONE, batchRows)) {
      for (ColumnarBatch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.numRows(); row++) {
          Object value = path.get(batch.getRow(row), 0);
          action.accept(
              value instanceof UTF8String
                  ? (UTF8String) value
                  : UTF8String.fromString(String.valueOf(value)),
              position++);
        }
      }
    }
  }

  @Override
  public @Nullable ColumnarBatch next() throws IOException {
    ColumnarBatch stored = base == null ? null : base.next();
    if (stored != null) {
      return overlay.apply(stored, true);
    }
    int rows = Math.min(batchRows, log.logOnlyRows() - logOnlyRowsRead);
    if (rows == 0) {
      return null;
    }
    OnHeapColumnVector[] blanks = BlankedBatches.blanks(columns, rows);
    for (int row = 0; row < rows; row++) {
      blanks[blanks.length - 1].putLong(
          row, RowAddress.FIRST_LOG_ONLY_POSITION + logOnlyRowsRead++);
    }
    return overlay.apply(new ColumnarBatch(blanks, rows), false);
  }

  @Override
  public Optional<DecodedBatches> decoder() {
    if (base != null && !decoder.isPresent()) {
      decoder = base.decoder().map(own -> own.beneath(loggedPositions()));
    }
    return decoder;
  }

  @Override
  public void close() throws IOException {
    if (base != null) {
      base.close();
    }
  }
}
