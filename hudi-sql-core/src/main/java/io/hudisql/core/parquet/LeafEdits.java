package io.hudisql.core.parquet;

import java.io.IOException;

/** A patch as one leaf sees it, consumed in step with the leaf's old rows. */
final class LeafEdits {
  private static final int NONE = Integer.MAX_VALUE;

  private final int keptFrom;
  private final int keptUntil;
  private final IntList deletedRows;
  private final IntList updatedRows;
  private final RowCursor newValues;
  private int deletesDone;
  private int updatesDone;

  /** Old rows before {@code keptFrom}, and from {@code keptUntil} on, are left out. */
  LeafEdits(
      int keptFrom, int keptUntil, IntList deletedRows, IntList updatedRows, RowCursor newValues) {
    this.keptFrom = keptFrom;
    this.keptUntil = keptUntil;
    this.deletedRows = deletedRows;
    this.updatedRows = updatedRows;
    this.newValues = newValues;
  }

  boolean isEmpty() {
    return deletedRows.size() == 0 && updatedRows.size() == 0 && !leavesOutAny(0, NONE);
  }

  boolean leavesOutAny(int firstRow, int endRow) {
    return firstRow < keptFrom || endRow > keptUntil;
  }

  boolean leavesOutAll(int firstRow, int endRow) {
    return endRow <= keptFrom || firstRow >= keptUntil;
  }

  boolean hasEditBefore(int endRow) {
    return Math.min(nextDelete(), nextUpdate()) < endRow;
  }

  /**
   * Drops the updates that set what is there already, up to the first real change among these old
   * rows, and says whether there is one.
   */
  boolean skipToRealChange(Entries old, int firstRow, int endRow) {
    if (nextDelete() < endRow) {
      return true;
    }
    RowCursor oldRows = new RowCursor(old);
    for (int row = firstRow; nextUpdate() < endRow; updatesDone++) {
      oldRows.skip(nextUpdate() - row);
      row = nextUpdate();
      if (!oldRows.isNextRowEqual(newValues)) {
        return true;
      }
      newValues.advance();
    }
    return false;
  }

  /** Shows the old values of the rows that stay, in a leaf that does not repeat. */
  void showKept(Entries old, int firstRow, ValueSink sink) {
    RowCursor rows = new RowCursor(old);
    PlainValues values = old.values();
    for (int row = firstRow; row < firstRow + old.levels().rowCount(); row++) {
      rows.select(1);
      if (row == nextDelete()) {
        deletesDone++;
      } else if (rows.valueCount() > 0 && !leavesOutAny(row, row + 1)) {
        int index = rows.indexOf(0);
        sink.accept(values.bytes().array(), values.start(index), values.length(index));
      }
      rows.advance();
    }
  }

  /** Appends the old rows in the range to the chunk, edited. */
  void splice(RowCursor oldRows, int firstRow, int endRow, ChunkBuilder out) throws IOException {
    int from = Math.min(endRow, Math.max(firstRow, keptFrom));
    int until = Math.max(from, Math.min(endRow, keptUntil));
    oldRows.skip(from - firstRow);
    spliceKept(oldRows, from, until, out);
    oldRows.skip(endRow - until);
  }

  private void spliceKept(RowCursor oldRows, int firstRow, int endRow, ChunkBuilder out)
      throws IOException {
    int row = firstRow;
    while (hasEditBefore(endRow)) {
      int edited = Math.min(nextDelete(), nextUpdate());
      out.append(oldRows, edited - row);
      int run;
      if (edited == nextDelete()) {
        run = runLength(deletedRows, deletesDone, endRow);
        deletesDone += run;
      } else {
        run = runLength(updatedRows, updatesDone, endRow);
        updatesDone += run;
        out.append(newValues, run);
      }
      oldRows.skip(run);
      row = edited + run;
    }
    out.append(oldRows, endRow - row);
  }

  private int nextDelete() {
    return deletesDone < deletedRows.size() ? deletedRows.get(deletesDone) : NONE;
  }

  private int nextUpdate() {
    return updatesDone < updatedRows.size() ? updatedRows.get(updatesDone) : NONE;
  }

  /** How many of the rows, from that index on, are consecutive and before the end. */
  private static int runLength(IntList rows, int from, int endRow) {
    int first = rows.get(from);
    int limit = Math.min(rows.size() - from, endRow - first);
    int run = 1;
    while (run < limit && rows.get(from + run) == first + run) {
      run++;
    }
    return run;
  }
}
