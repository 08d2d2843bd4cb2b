package io.hudisql.core.parquet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** The changes to one row group. Rows are numbered from 0 within it, and given in rising order. */
public final class RowGroupPatch {
  private final List<Updates> updates = new ArrayList<>();
  private final Map<ColumnPath, byte[]> replacements = new HashMap<>();
  private final IntList deletedRows = new IntList();
  private int lastRow = -1;
  private int firstRow;
  private int endRow = Integer.MAX_VALUE;

  /** New values for some columns, in some rows. */
  private static final class Updates {
    final RowBuffer values;
    final Map<ColumnPath, Integer> leaves = new HashMap<>();
    final IntList rows = new IntList();

    Updates(MessageType columns) {
      values = new RowBuffer(columns);
      for (Leaf leaf : values.leaves()) {
        leaves.put(leaf.path, leaves.size());
      }
    }
  }

  /** A patch whose updates set these top-level columns of the file. There may be none. */
  public RowGroupPatch(MessageType updatedColumns) {
    this(updatedColumns, new MessageType(updatedColumns.getName()));
  }

  /** Some of the updated rows may get values in the other columns too. */
  public RowGroupPatch(MessageType updatedColumns, MessageType otherColumns) {
    updates.add(new Updates(updatedColumns));
    updates.add(new Updates(otherColumns));
  }

  /** Deletes a row. */
  public void delete(int row) {
    moveTo(row);
    deletedRows.add(row);
  }

  /** Updates a row to what the caller has just added to {@link #values()} and ended. */
  public void update(int row) {
    moveTo(row);
    updates.get(0).rows.add(row);
  }

  /** Gives the last updated row what the caller has just added to {@link #otherValues()} too. */
  public void updateOthers() {
    updates.get(1).rows.add(lastRow);
  }

  /** The new values, one row for each update. A constant there applies to all updated rows. */
  public RowBuffer values() {
    return updates.get(0).values;
  }

  public RowBuffer otherValues() {
    return updates.get(1).values;
  }

  /** Gives a top-level BINARY column, not among the updated ones, one value in every row. */
  public void replaceAll(String column, byte[] value) {
    if (updates.stream().anyMatch(some -> some.values.schema().containsField(column))) {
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
    for (Updates some : updates) {
      some.values.clear();
      some.rows.clear();
    }
    deletedRows.clear();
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
    updates.forEach(some -> requireFits(schema, some));
    for (ColumnPath column : replacements.keySet()) {
      if (!schema.containsPath(column.toArray())) {
        throw new IllegalArgumentException("The file has no BINARY column " + column.toDotString());
      }
    }
  }

  private static void requireFits(MessageType schema, Updates some) {
    if (!some.leaves.isEmpty() && some.values.rowCount() != some.rows.size()) {
      throw new IllegalArgumentException(
          "There are values for "
              + some.values.rowCount()
              + " rows, but "
              + some.rows.size()
              + " updates");
    }
    for (Type column : some.values.schema().getFields()) {
      if (!schema.containsField(column.getName())
          || !Layouts.isSameField(column, schema.getType(column.getName()))) {
        throw new IllegalArgumentException("The file has no column " + column);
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
    for (Updates some : updates) {
      Integer index = some.leaves.get(leaf.path);
      if (index != null) {
        return new LeafEdits(firstRow, endRow, deletedRows, some.rows, some.values.cursor(index));
      }
    }
    return new LeafEdits(
        firstRow, endRow, deletedRows, new IntList(), new RowCursor(new Entries(leaf, null)));
  }

  private void moveTo(int row) {
    if (row <= lastRow) {
      throw new IllegalArgumentException("Row " + row + " does not come after row " + lastRow);
    }
    lastRow = row;
  }
}
