package io.hudisql.planner.stage;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/** Numbers that a task sends to the driver, all of which are dropped once they pass a limit. */
final class CappedBytes implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final byte[] NONE = {};

  private final int limit;
  private byte[] bytes = NONE;
  private long length;

  CappedBytes(int limit) {
    this.limit = limit;
  }

  void addLong(long value) {
    if (grow(Long.BYTES)) {
      Platform.putLong(bytes, Platform.BYTE_ARRAY_OFFSET + length - Long.BYTES, value);
    }
  }

  void addInt(int value) {
    if (grow(Integer.BYTES)) {
      Platform.putInt(bytes, Platform.BYTE_ARRAY_OFFSET + length - Integer.BYTES, value);
    }
  }

  private boolean grow(int size) {
    length += size;
    if (!isWhole()) {
      bytes = NONE;
    } else if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, (int) Math.min(limit, 2 * length + 64));
    }
    return isWhole();
  }

  /** Counts the dropped bytes too. */
  long length() {
    return length;
  }

  boolean isWhole() {
    return length <= limit;
  }

  /** Only if it {@link #isWhole}. */
  ByteBuffer content() {
    return ByteBuffer.wrap(bytes, 0, (int) length).order(ByteOrder.nativeOrder());
  }

  /** Spark sends a result of over a megabyte by a slower way, so the spare room stays behind. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    bytes = Arrays.copyOf(bytes, (int) Math.min(length, bytes.length));
    out.defaultWriteObject();
  }
}
