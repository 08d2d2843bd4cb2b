package io.hudisql.core.parquet;

import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The changes to one row group. Rows are numbered from 0 within it, and given in rising order. */
public final class RowGroupPatch {
  private final RowBuffer values;
  private final Map<ColumnPath, Integer> updatedLeaves = new HashMap<>();
  private final Map<ColumnPath, byte[]> replacements = new HashMap<>();
  private final IntList deletedRows = new IntList();
  private final IntList updatedRows = new IntList();
  private int lastRow = -1;
  private int firstRow;
  private int endRow = Integer.MAX_VALUE;

  /** A patch whose updates set these top-level columns of the file. There may be none. */
  public RowGroupPatch(MessageType updatedColumns) {
    values = new RowBuffer(updatedColumns);
    for (Leaf leaf : values.leaves()) {
      updatedLeaves.put(leaf.path, updatedLeaves.size());
    }
  }

  /** Deletes a row. */
  public void delete(int row) {
    moveTo(row);
    deletedRows.add(row);
  }

  /** Updates a row to what the caller has just added to {@link #values()} and ended. */
  public void update(int row) {
    moveTo(row);
    updatedRows.add(row);
  }

  /** The new values, one row for each update. A constant there applies to all updated rows. */
  public RowBuffer values() {
    return values;
  }

  /** Gives a top-level BINARY column, not among the updated ones, one value in every row. */
  public void replaceAll(String column, byte[] value) {
    if (values.schema().containsField(column)) {
      throw new IllegalArgumentException("Column " + column + " is both updated and replaced");
    }
    replacements.put(ColumnPath.get(column), value.clone());
  }

  /** Leaves this row and the later ones to the patch's next use, so that its values stay few. */
  public void cutBefore(int row) {
    moveTo(row);
    lastRow = row - 1;
    endRow = row;
  }

  /**
   * Forgets the rows and their values, and keeps the constants and replacements. The patch then
   * starts where it was cut, or else at the top of a row group.
   */
  public void clear() {
    values.clear();
    deletedRows.clear();
    updatedRows.clear();
    firstRow = endRow == Integer.MAX_VALUE ? 0 : endRow;
    endRow = Integer.MAX_VALUE;
    lastRow = firstRow - 1;
  }

  /** How many rows the patch yields from a row group of this many. */
  int rowsLeftOf(int rowCount) {
    return Math.min(rowCount, endRow) - firstRow - deletedRows.size();
  }

  void requireFits(MessageType schema, int rowCount) {
    if (lastRow >= rowCount) {
      throw new IllegalArgumentException(
          "Cannot change row " + lastRow + " of a row group with " + rowCount + " rows");
    }
    if (!updatedLeaves.isEmpty() && values.rowCount() != updatedRows.size()) {
      throw new IllegalArgumentException(
          "There are values for "
              + values.rowCount()
              + " rows, but "
              + updatedRows.size()
              + " updates");
    }
    for (Type column : values.schema().getFields()) {
      if (!schema.containsField(column.getName())
          || !Layouts.isSameField(column, schema.getType(column.getName()))) {
        throw new IllegalArgumentException("The file has no column " + column);
      }
    }
    for (ColumnPath column : replacements.keySet()) {
      if (!schema.containsPath(column.toArray())) {
        throw new IllegalArgumentException("The file has no BINARY column " + column.toDotString());
      }
    }
  }

  /** The rows that take the place of all of a leaf's, or null if it is not replaced. */
  @Nullable RowCursor replacementFor(Leaf leaf) {
    byte[] value = replacements.get(leaf.path);
    if (value == null) {
      return null;
    }
    leaf.requireTopLevelBinary();
    return RowCursor.constant(leaf, value);
  }

  LeafEdits editsFor(Leaf leaf) {
    Integer index = updatedLeaves.get(leaf.path);
    return new LeafEdits(
        firstRow,
        endRow,
        deletedRows,
        index == null ? new IntList() : updatedRows,
        index == null ? new RowCursor(new Entries(leaf, null)) : values.cursor(index));
  }

  private void moveTo(int row) {
    if (row <= lastRow) {
      throw new IllegalArgumentException("Row " + row + " does not come after row " + lastRow);
    }
    lastRow = row;
  }
}
