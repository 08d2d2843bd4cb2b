package io.hudisql.core.parquet;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growable byte array, from any position of which a whole little-endian word can be read. */
final class ByteSink extends OutputStream {
  private static final int SLACK = Long.BYTES;
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;

  private byte[] array = new byte[64];
  private ByteBuffer words = littleEndian(array);
  private int size;

  byte[] array() {
    return array;
  }

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  void clear() {
    size = 0;
  }

  /** Adds bytes of unspecified content and returns their offset. May replace {@link #array()}. */
  int reserve(int length) {
    int offset = size;
    if (length > array.length - SLACK - offset) {
      grow(length);
    }
    size = offset + length;
    return offset;
  }

  @Override
  public void write(int value) {
    int offset = reserve(1);
    array[offset] = (byte) value;
  }

  @Override
  public void write(byte[] source, int from, int length) {
    int offset = reserve(length);
    System.arraycopy(source, from, array, offset, length);
  }

  void writeInt(int value) {
    putInt(reserve(Integer.BYTES), value);
  }

  void putInt(int offset, int value) {
    words.putInt(offset, value);
  }

  void putLong(int offset, long value) {
    words.putLong(offset, value);
  }

  int intAt(int offset) {
    return words.getInt(offset);
  }

  long longAt(int offset) {
    return words.getLong(offset);
  }

  /** The word at the offset, with the bytes beyond the first {@code length} set to zero. */
  long wordAt(int offset, int length) {
    long word = words.getLong(offset);
    return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
  }

  boolean hasContentOf(ByteSink other) {
    return ByteBuffer.wrap(array, 0, size).equals(ByteBuffer.wrap(other.array, 0, other.size));
  }

  private void grow(int length) {
    long needed = (long) size + length + SLACK;
    if (needed > MAX_CAPACITY) {
      throw new IllegalStateException("Cannot buffer more than 2 GiB of one column");
    }
    array = Arrays.copyOf(array, (int) Math.min(MAX_CAPACITY, Math.max(needed, 2L * array.length)));
    words = littleEndian(array);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
