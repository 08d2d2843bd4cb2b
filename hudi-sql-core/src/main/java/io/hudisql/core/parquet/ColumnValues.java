package io.hudisql.core.parquet;

import java.util.Arrays;

/** Some rows of a column that does not repeat. Text is not copied: it points into its page. */
public final class ColumnValues {
  /** An integer, the bits of a float, or for bytes, their offset and then their length. */
  public final long[] numbers;

  /** For bytes, the array that each row's are in. Otherwise empty. */
  public final byte[][] arrays;

  /** How many definition levels a row lacks: 0 for a value, 1 for NULL, more for a NULL parent. */
  public final byte[] missing;

  private boolean mayHaveNulls;

  public ColumnValues(int capacity, boolean ofBytes) {
    numbers = new long[capacity];
    arrays = new byte[ofBytes ? capacity : 0][];
    missing = new byte[capacity];
  }

  static long place(int offset, int length) {
    return (long) offset << Integer.SIZE | length;
  }

  public int offset(int row) {
    return (int) (numbers[row] >>> Integer.SIZE);
  }

  public int length(int row) {
    return (int) numbers[row];
  }

  public boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  public void setMissing(int row, int levels) {
    missing[row] = (byte) levels;
    mayHaveNulls |= levels != 0;
  }

  public void setAllNull(int rows) {
    Arrays.fill(missing, 0, rows, (byte) 1);
    mayHaveNulls = true;
  }

  public void clearNulls() {
    if (mayHaveNulls) {
      Arrays.fill(missing, (byte) 0);
      mayHaveNulls = false;
    }
  }

  public void set(int row, ColumnValues source, int sourceRow) {
    numbers[row] = source.numbers[sourceRow];
    setMissing(row, source.missing[sourceRow]);
    if (arrays.length > 0) {
      arrays[row] = source.arrays[sourceRow];
    }
  }

  /** Moves these rows, which ascend, to the front. */
  public void keep(int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      numbers[i] = numbers[rows[i]];
    }
    for (int i = 0; mayHaveNulls && i < count; i++) {
      missing[i] = missing[rows[i]];
    }
    for (int i = 0; arrays.length > 0 && i < count; i++) {
      arrays[i] = arrays[rows[i]];
    }
  }

  /** A big-endian integer, as decimals are stored. Only its last eight bytes count. */
  public static long unscaled(byte[] bytes, int offset, int length) {
    long value = length == 0 ? 0 : bytes[offset];
    for (int i = 1; i < length; i++) {
      value = value << Byte.SIZE | (bytes[offset + i] & 0xFF);
    }
    return value;
  }
}
