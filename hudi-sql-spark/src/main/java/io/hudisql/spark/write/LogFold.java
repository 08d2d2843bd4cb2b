package io.hudisql.spark.write;

import static io.hudisql.spark.write.GroupWriter.COMMIT_TIME;
import static io.hudisql.spark.write.GroupWriter.KEY;
import static io.hudisql.spark.write.GroupWriter.POSITION;
import static io.hudisql.spark.write.GroupWriter.SEQUENCE;
import static io.hudisql.spark.write.GroupWriter.bytes;

import io.hudisql.core.write.FilePatcher;
import io.hudisql.core.write.RowChanges;
import io.hudisql.core.write.RowValues;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.spark.read.Batches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Patches a base file with what its logs hold, as the statement's own changes go by. */
final class LogFold implements RowChanges {
  private final FilePatcher patcher;
  private final Batches logged;
  private final RowShredder updatedColumns;
  private final RowShredder otherColumns;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0], 0);
  private int rows;
  private int row;
  private long nextPosition;

  /**
   * @param logged the slice's rows in {@link GroupWriter#storedColumns}; only a log's have a key
   */
  LogFold(FilePatcher patcher, Batches logged, ChangeFormat format) {
    this.patcher = patcher;
    this.logged = logged;
    TableSchema schema = format.schema();
    List<String> others = new ArrayList<>(Arrays.asList(schema.columns().fieldNames()));
    others.removeAll(format.patchedColumns());
    ToIntFunction<String> inStored = GroupWriter.storedColumns(schema)::fieldIndex;
    updatedColumns = new RowShredder(schema, format.patchedColumns(), name -> -1, inStored);
    otherColumns = new RowShredder(schema, others, name -> -1, inStored);
  }

  @Override
  public void update(long position, byte[] key, RowValues values) throws IOException {
    InternalRow earlier = reach(position);
    patcher.update(position, key, values);
    if (earlier != null) {
      patcher.replaceOthers(otherColumns.of(earlier));
    }
  }

  @Override
  public void delete(long position, byte[] key) throws IOException {
    reach(position);
    patcher.delete(position, key);
  }

  /** Folds in the rows before this position. */
  void foldUntil(long end) throws IOException {
    for (; nextPosition < end; nextPosition++) {
      if (!isPresent(nextPosition)) {
        patcher.leaveOut(nextPosition);
        continue;
      }
      InternalRow values = take();
      if (values != null) {
        patcher.replace(
            nextPosition,
            bytes(values, COMMIT_TIME),
            bytes(values, SEQUENCE),
            updatedColumns.of(values));
        patcher.replaceOthers(otherColumns.of(values));
      }
    }
  }

  private @Nullable InternalRow reach(long position) throws IOException {
    foldUntil(position);
    if (!isPresent(nextPosition++)) {
      throw new IllegalStateException("A log has deleted the row at position " + position);
    }
    return take();
  }

  private boolean isPresent(long position) throws IOException {
    while (row == rows) {
      ColumnarBatch next = logged.next();
      if (next == null) {
        return false;
      }
      batch = next;
      rows = next.numRows();
      row = 0;
    }
    return batch.column(POSITION).getLong(row) == position;
  }

  /** Moves past the row, and gives it if it is a log's. */
  private @Nullable InternalRow take() {
    int taken = row++;
    return batch.column(KEY).isNullAt(taken) ? null : batch.getRow(taken);
  }
}
