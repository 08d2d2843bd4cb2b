package io.hudisql.core.parquet;

import java.nio.ByteBuffer;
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

  /** How many rows, from these two on and at most so many, have the same values in both. */
  public int agreeing(int row, ColumnValues other, int otherRow, int most) {
    int same = 0;
    if (arrays.length == 0 && !mayHaveNulls && !other.mayHaveNulls) {
      while (same < most && numbers[row + same] == other.numbers[otherRow + same]) {
        same++;
      }
      return same;
    }
    while (same < most && agrees(row + same, other, otherRow + same)) {
      same++;
    }
    return same;
  }

  private boolean agrees(int row, ColumnValues other, int otherRow) {
    if (missing[row] != 0 || other.missing[otherRow] != 0) {
      return missing[row] == other.missing[otherRow];
    }
    return arrays.length == 0
        ? numbers[row] == other.numbers[otherRow]
        : ByteBuffer.wrap(arrays[row], offset(row), length(row))
            .equals(
                ByteBuffer.wrap(
                    other.arrays[otherRow], other.offset(otherRow), other.length(otherRow)));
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
