package io.hudisql.planner.stage;

import java.util.Arrays;
import java.util.Iterator;
import org.apache.spark.unsafe.Platform;

/** Records packed into one array, so that Spark stores and shuffles few large objects. */
public final class Block {
  private static final int FULL_BYTES = 256 << 10;
  private static final int LENGTH_BYTES = 8;

  private byte[] bytes = new byte[0];
  private int size;

  /** Makes room for a record and returns its offset in {@link #bytes()}, for {@link Platform}. */
  public long add(int length) {
    int end = size + LENGTH_BYTES + align(length);
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + Math.min(end, 2 * FULL_BYTES));
    }
    long offset = (long) Platform.BYTE_ARRAY_OFFSET + size;
    Platform.putInt(bytes, offset, length);
    size = end;
    return offset + LENGTH_BYTES;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public boolean isFull() {
    return size >= FULL_BYTES;
  }

  /** The records so far; the block starts again. */
  public byte[] take() {
    byte[] taken = Arrays.copyOf(bytes, size);
    size = 0;
    return taken;
  }

  static int align(int length) {
    return (length + 7) & ~7;
  }

  /** Walks the records of some blocks. */
  public static final class Cursor {
    private final Iterator<byte[]> blocks;
    private byte[] block = new byte[0];
    private int start;
    private int length;

    public Cursor(Iterator<byte[]> blocks) {
      this.blocks = blocks;
    }

    public boolean next() {
      start += align(length);
      length = 0;
      while (start >= block.length) {
        if (!blocks.hasNext()) {
          return false;
        }
        block = blocks.next();
        start = 0;
      }
      length = Platform.getInt(block, (long) Platform.BYTE_ARRAY_OFFSET + start);
      start += LENGTH_BYTES;
      return true;
    }

    public byte[] base() {
      return block;
    }

    public long offset() {
      return (long) Platform.BYTE_ARRAY_OFFSET + start;
    }

    public int length() {
      return length;
    }
  }
}
