package io.hudisql.planner.stage;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A view of one staged change: a delete or an update of a stored row, or a new row. */
public final class Change {
  public static final int DELETE = 0;
  public static final int UPDATE = 1;

  /** No change: it only records that a source row had a match. */
  public static final int SKIPPED = 2;

  public static final int INSERT = 3;

  /** An insert whose key must still be looked for in the table. */
  public static final int UNCHECKED_INSERT = 4;

  private static final int ADDRESS = 0;
  private static final int SOURCE_ROW = 8;
  private static final int GROUP = 16;
  private static final int KIND_AND_KEY_LENGTH = 20;
  private static final int KEY = 24;

  private final UnsafeRow row;
  private Object base = new byte[0];
  private long offset;
  private int length;

  public Change(int fields) {
    row = new UnsafeRow(fields);
  }

  /**
   * @param address the slice and position of a stored row, or the hash of a new row's key
   * @param group for a new row, the task's number for its partition or bucket
   */
  static int write(
      Block block,
      int kind,
      long address,
      long sourceRow,
      int group,
      UTF8String key,
      @Nullable UnsafeRow values) {
    int rowStart = KEY + Block.align(key.numBytes());
    int length = rowStart + (values == null ? 0 : values.getSizeInBytes());
    long offset = block.add(length);
    byte[] bytes = block.bytes();
    Platform.putLong(bytes, offset + ADDRESS, address);
    Platform.putLong(bytes, offset + SOURCE_ROW, sourceRow);
    Platform.putInt(bytes, offset + GROUP, group);
    Platform.putInt(bytes, offset + KIND_AND_KEY_LENGTH, key.numBytes() << 3 | kind);
    key.writeToMemory(bytes, offset + KEY);
    if (values != null) {
      values.writeToMemory(bytes, offset + rowStart);
    }
    return length;
  }

  static long address(int slice, long position) {
    return (long) slice << 32 | position;
  }

  public Change at(Block.Cursor record) {
    return at(record.base(), record.offset(), record.length());
  }

  public Change at(Object newBase, long newOffset, int newLength) {
    base = newBase;
    offset = newOffset;
    length = newLength;
    return this;
  }

  /** Copies the change into a block, under another group number. */
  public void copyTo(Block block, int group) {
    long target = block.add(length);
    Platform.copyMemory(base, offset, block.bytes(), target, length);
    Platform.putInt(block.bytes(), target + GROUP, group);
  }

  public int kind() {
    return Platform.getInt(base, offset + KIND_AND_KEY_LENGTH) & 7;
  }

  public boolean isInsert() {
    return kind() >= INSERT;
  }

  public long address() {
    return Platform.getLong(base, offset + ADDRESS);
  }

  public int slice() {
    return (int) (address() >>> 32);
  }

  public long position() {
    return address() & 0xFFFFFFFFL;
  }

  /** The id of the source row behind the change; -1 if there is none. */
  long sourceRow() {
    return Platform.getLong(base, offset + SOURCE_ROW);
  }

  public int group() {
    return Platform.getInt(base, offset + GROUP);
  }

  public byte[] key() {
    return keyIn(new byte[keyLength()]);
  }

  /** The same, in the given array if that is of the key's length. */
  public byte[] keyIn(byte[] spare) {
    byte[] key = spare.length == keyLength() ? spare : new byte[keyLength()];
    Platform.copyMemory(base, offset + KEY, key, Platform.BYTE_ARRAY_OFFSET, key.length);
    return key;
  }

  private int keyLength() {
    return Platform.getInt(base, offset + KIND_AND_KEY_LENGTH) >>> 3;
  }

  /** The payload's row, whose values start at {@link Outcome#FIRST_VALUE}. Not for a delete. */
  public UnsafeRow row() {
    int start = KEY + Block.align(keyLength());
    row.pointTo(base, offset + start, length - start);
    return row;
  }
}
