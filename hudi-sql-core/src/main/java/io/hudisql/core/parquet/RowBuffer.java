package io.hudisql.core.parquet;

import java.util.List;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Rows shredded into their leaf columns. */
public final class RowBuffer {
  private static final int BATCH_ROWS = 4096;
  private static final int BATCH_BYTES = 4 << 20;
  private static final int ROWS_PER_MEASURE = 16;
  private static final int LONG_ROW_BYTES = 64 << 10;

  private final MessageType schema;
  private final List<Leaf> leaves;
  private final LeafValues[] values;
  private final @Nullable RowCursor[] constants;
  private int rowCount;
  private int nextMeasure;

  /** An empty buffer. */
  public RowBuffer(MessageType schema) {
    this.schema = schema;
    leaves = Leaf.allOf(schema);
    values = leaves.stream().map(LeafValues::new).toArray(LeafValues[]::new);
    constants = new RowCursor[values.length];
  }

  /** The schema of the rows. */
  public MessageType schema() {
    return schema;
  }

  /** The buffer of a leaf, numbered as in {@link MessageType#getColumns()}. */
  public LeafValues leaf(int index) {
    return values[index];
  }

  /**
   * Gives a top-level BINARY leaf one value in every row. Nothing is then added to that leaf. The
   * value survives {@link #clear()}.
   */
  public void setConstant(int leafIndex, byte[] value) {
    leaves.get(leafIndex).requireTopLevelBinary();
    constants[leafIndex] = RowCursor.constant(leaves.get(leafIndex), value);
  }

  /** The same for any top-level leaf, with what it has just got for the first row, unless NULL. */
  public void repeatFirstValue(int leafIndex) {
    Entries first = values[leafIndex].entries();
    if (first.levels().valueCount() > 0) {
      constants[leafIndex] = RowCursor.constant(first);
      values[leafIndex] = new LeafValues(leaves.get(leafIndex));
    }
  }

  public boolean hasConstant(int leafIndex) {
    return constants[leafIndex] != null;
  }

  /** Counts a row, once each leaf has its entries. */
  public void endRow() {
    rowCount++;
  }

  /** The rows ended since the last {@link #clear()}. */
  public int rowCount() {
    return rowCount;
  }

  /** About how much memory the rows take. */
  public long byteSize() {
    long size = 0;
    for (LeafValues leaf : values) {
      size += leaf.byteSize();
    }
    return size;
  }

  /** Whether the rows take more memory than this. Short rows are measured only now and then. */
  public boolean hasOutgrown(long bytes) {
    if (rowCount < nextMeasure) {
      return false;
    }
    long size = byteSize();
    boolean shortRows = size < (long) rowCount * LONG_ROW_BYTES && size <= bytes;
    nextMeasure = shortRows ? rowCount + ROWS_PER_MEASURE : 0;
    return size > bytes;
  }

  /** Whether the rows are as many as are best handed to a writer at once. */
  public boolean isFullBatch() {
    return rowCount >= BATCH_ROWS || hasOutgrown(BATCH_BYTES);
  }

  /** Forgets the rows, and keeps the constants and the memory. */
  public void clear() {
    for (LeafValues leaf : values) {
      leaf.entries().clear();
    }
    rowCount = 0;
    nextMeasure = 0;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  /** A cursor at the first row of a leaf. */
  RowCursor cursor(int leafIndex) {
    Leaf leaf = leaves.get(leafIndex);
    RowCursor constant = constants[leafIndex];
    Entries entries = values[leafIndex].entries();
    int expected = constant == null ? rowCount : 0;
    if (entries.levels().rowCount() != expected) {
      throw new IllegalStateException(
          "Column "
              + leaf
              + " was given "
              + entries.levels().rowCount()
              + " rows, not "
              + expected);
    }
    return constant == null ? new RowCursor(entries) : constant;
  }
}
