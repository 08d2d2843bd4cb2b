package io.hudisql.spark.read;

import io.hudisql.spark.schema.Conversions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Lays a log over base rows one at a time, through the table's own merger. */
final class MergerOverlay implements Overlay {
  private final SliceLog log;
  private final TableMerger merger;
  private final MergeRules rules;
  private final StructType columns;
  private final StructType withPosition;
  private final Conversions.Conversion forMerger;
  private int entry;

  /**
   * @param columns of the batches: all that the merger takes, in any order, and then the position
   */
  MergerOverlay(SliceLog log, TableMerger merger, MergeRules rules, StructType columns) {
    this.log = log;
    this.merger = merger;
    this.rules = rules;
    this.columns = columns;
    withPosition = merger.columns().add(ParquetSource.POSITION);
    forMerger = Conversions.between(columns, merger.columns());
  }

  @Override
  public ColumnarBatch apply(ColumnarBatch base, boolean stored) throws IOException {
    ColumnVector positions = base.column(columns.length() - 1);
    if (base.numRows() == 0 || log.position(entry) > positions.getLong(base.numRows() - 1)) {
      return base;
    }
    List<InternalRow> rows = new ArrayList<>();
    for (int index = 0; index < base.numRows(); index++) {
      long position = positions.getLong(index);
      InternalRow row = stored ? rowOf(base, index) : null;
      BufferedRecord<InternalRow> change = changeAt(position);
      row = change == null ? row : merger.apply(row, change);
      if (row != null) {
        rows.add(new JoinedRow(row, new GenericInternalRow(new Object[] {position})));
      }
    }
    return ValueAdapter.toBatch(rows.iterator(), withPosition, columns);
  }

  /** The position's log records, merged among themselves. */
  private @Nullable BufferedRecord<InternalRow> changeAt(long position) throws IOException {
    while (log.position(entry) < position) {
      entry++;
    }
    BufferedRecord<InternalRow> change = null;
    for (; log.position(entry) == position; entry++) {
      LogRecords run = log.runs().get(log.run(entry));
      int index = log.row(entry);
      if (run.isDeletes()) {
        change = merger.then(change, TableMerger.delete(rules.orderingOf(run, index)));
      } else {
        InternalRow row = rowOf(run.rows(), index);
        change =
            merger.then(
                change,
                rules.isDelete(run, index) ? merger.version(row, true) : merger.change(row));
      }
    }
    return change;
  }

  private InternalRow rowOf(ColumnarBatch batch, int index) {
    return ((InternalRow) forMerger.apply(batch.getRow(index))).copy();
  }
}
