package io.hudisql.core.parquet;

/**
 * A growable buffer of one leaf column's entries. Every method but {@link #addNull} adds a value,
 * at the leaf's maximum definition level.
 */
public final class LeafValues {
  private final Leaf leaf;
  private final Entries entries;
  private final Levels levels;
  private final PlainValues values;
  private final ByteSink bytes;

  LeafValues(Leaf leaf) {
    this.leaf = leaf;
    entries = new Entries(leaf, null);
    levels = entries.levels();
    values = entries.values();
    bytes = values.bytes();
  }

  /** Adds an entry without a value: a NULL or an empty collection at some level of nesting. */
  public void addNull(int repetition, int definition) {
    if (definition < 0 || definition >= leaf.maxDefinition) {
      throw new IllegalArgumentException(
          "Column " + leaf + " cannot be NULL at definition level " + definition);
    }
    levels.addNull(repetition, definition);
  }

  /** Adds a BOOLEAN. */
  public void addBoolean(int repetition, boolean value) {
    int offset = reserveBytes(repetition, 1);
    bytes.array()[offset] = (byte) (value ? 1 : 0);
  }

  /** Adds an INT32. */
  public void addInt(int repetition, int value) {
    bytes.putInt(reserveBytes(repetition, Integer.BYTES), value);
  }

  /** Adds an INT64. */
  public void addLong(int repetition, long value) {
    bytes.putLong(reserveBytes(repetition, Long.BYTES), value);
  }

  /** Adds a FLOAT. */
  public void addFloat(int repetition, float value) {
    addInt(repetition, Float.floatToIntBits(value));
  }

  /** Adds a DOUBLE. */
  public void addDouble(int repetition, double value) {
    addLong(repetition, Double.doubleToLongBits(value));
  }

  /** Adds a BINARY, a FIXED_LEN_BYTE_ARRAY or an INT96. */
  public void addBytes(int repetition, byte[] bytes, int offset, int length) {
    int target = reserveBytes(repetition, length);
    System.arraycopy(bytes, offset, bytes(), target, length);
  }

  /** Adds a value and returns its offset in {@link #bytes()}, where the caller then puts it. */
  public int reserveBytes(int repetition, int length) {
    if (leaf.width == Leaf.VARIABLE_WIDTH ? length < 0 : length != leaf.width) {
      throw wrongLength(length);
    }
    levels.addValue(repetition);
    return values.reserve(length);
  }

  /** The array behind the values. Adding one may replace it, so ask after {@link #reserveBytes}. */
  public byte[] bytes() {
    return bytes.array();
  }

  /** Shows each value that has been added, in order. */
  public void forEachValue(ValueSink sink) {
    entries.forEachValue(sink);
  }

  Entries entries() {
    return entries;
  }

  long byteSize() {
    return bytes.size() + levels.memorySize();
  }

  private IllegalArgumentException wrongLength(int length) {
    return new IllegalArgumentException(
        "Column " + leaf + " cannot hold a value of " + length + " bytes: " + leaf.type);
  }
}
