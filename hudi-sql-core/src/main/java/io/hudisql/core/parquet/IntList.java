package io.hudisql.core.parquet;

import java.util.Arrays;

/** A growable list of unboxed ints. */
final class IntList {
  private static final int[] EMPTY = {};

  private int[] array = EMPTY;
  private int size;

  int[] array() {
    return array;
  }

  int size() {
    return size;
  }

  int get(int index) {
    return array[index];
  }

  void truncate(int newSize) {
    size = newSize;
  }

  void clear() {
    size = 0;
  }

  /** Adds elements of unspecified content and returns the first's index. May replace the array. */
  int reserve(int count) {
    int index = size;
    if (count > array.length - index) {
      array =
          Arrays.copyOf(
              array, Math.max(Math.addExact(index, count), Math.max(16, 2 * array.length)));
    }
    size = index + count;
    return index;
  }

  void add(int value) {
    int index = reserve(1);
    array[index] = value;
  }

  void addRepeated(int value, int count) {
    int index = reserve(count);
    Arrays.fill(array, index, index + count, value);
  }

  void addRange(IntList source, int from, int count) {
    int index = reserve(count);
    System.arraycopy(source.array, from, array, index, count);
  }

  /** How many of the elements in the range equal the value. */
  int count(int value, int from, int to) {
    int[] elements = array;
    int count = 0;
    for (int i = from; i < to; i++) {
      int difference = elements[i] ^ value;
      // No branch, since NULLs are often too scattered to predict.
      count += ((difference - 1) & ~difference) >>> 31;
    }
    return count;
  }
}
