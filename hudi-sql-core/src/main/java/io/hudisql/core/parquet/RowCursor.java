package io.hudisql.core.parquet;

/** Walks over {@link Entries} by rows: select some rows, use the selection, advance past it. */
final class RowCursor {
  private final Entries source;
  private final boolean constant;
  private int entry;
  private int value;
  private int rowCount;
  private int entryCount;
  private int valueCount;

  RowCursor(Entries source) {
    this(source, false);
  }

  private RowCursor(Entries source, boolean constant) {
    this.source = source;
    this.constant = constant;
  }

  /** Endless rows that all have one value, in a top-level BINARY leaf. */
  static RowCursor constant(Leaf leaf, byte[] value) {
    LeafValues row = new LeafValues(leaf);
    row.addBytes(0, value, 0, value.length);
    return constant(row.entries());
  }

  /** The same for the one value of these entries. */
  static RowCursor constant(Entries one) {
    return new RowCursor(one, true);
  }

  /** Selects every entry, even if the first or the last row continues elsewhere. */
  static RowCursor selectAll(Entries source) {
    RowCursor all = new RowCursor(source);
    all.rowCount = source.levels().rowCount();
    all.entryCount = source.levels().entryCount();
    all.valueCount = source.levels().valueCount();
    return all;
  }

  RowCursor select(int rows) {
    rowCount = rows;
    entryCount = source.levels().entriesInRows(entry, rows);
    valueCount = source.levels().valuesInEntries(entry, entryCount);
    return this;
  }

  void advance() {
    if (!constant) {
      entry += entryCount;
      value += valueCount;
    }
  }

  void skip(int rows) {
    select(rows).advance();
  }

  Entries source() {
    return source;
  }

  boolean isConstant() {
    return constant;
  }

  int entry() {
    return entry;
  }

  int value() {
    return value;
  }

  int rowCount() {
    return rowCount;
  }

  int entryCount() {
    return entryCount;
  }

  int valueCount() {
    return valueCount;
  }

  /** The index in the source's {@link Entries#values()} of one of the selected values. */
  int indexOf(int selected) {
    return constant ? 0 : source.indexOf(value + selected);
  }

  /** The size of the selected values when they are PLAIN. */
  long plainByteSize() {
    PlainValues values = source.values();
    if (constant) {
      return (long) valueCount * values.byteSize(0, 1);
    }
    if (source.dictionary() == null) {
      return values.byteSize(value, valueCount);
    }
    long size = 0;
    for (int i = 0; i < valueCount; i++) {
      size += values.byteSize(indexOf(i), 1);
    }
    return size;
  }

  /** Whether the next row here is, bit for bit, the next row there. Selects both. */
  boolean isNextRowEqual(RowCursor other) {
    select(1);
    other.select(1);
    if (entryCount != other.entryCount) {
      return false;
    }
    for (int i = 0; i < entryCount; i++) {
      if (!source.levels().isEqual(entry + i, other.source.levels(), other.entry + i)) {
        return false;
      }
    }
    for (int i = 0; i < valueCount; i++) {
      if (!source.values().isEqual(indexOf(i), other.source.values(), other.indexOf(i))) {
        return false;
      }
    }
    return true;
  }
}
