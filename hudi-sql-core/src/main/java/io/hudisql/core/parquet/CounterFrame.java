package io.hudisql.core.parquet;

/**
 * Compresses a PLAIN page of values that count up, such as ids and sequence numbers, to a Zstandard
 * frame of RFC 8878. Each value is an earlier one with one byte changed, and a block can say that
 * of thousands at once. Zstandard's own search misses this, and takes 4 to 15 times the space.
 *
 * <p>Parquet's delta encodings would do as well, but Flink's reader and Spark's before 3.3 lack
 * them.
 */
final class CounterFrame {
  /** How many values back one that differs in a single byte may be, the cheapest first. */
  private static final int[] STEPS_OF_TEXT = {10_000, 1000, 100, 10, 1};

  private static final int[] STEPS_OF_NUMBERS = {256, 1};

  /** The lengths of value whose matches take no bits. */
  private static final int SHORTEST_VALUE = 4;

  private static final int LONGEST_VALUE = 35;

  /** Keeps a block's content within 128 KiB, and its count within 12 bits. */
  private static final int MOST_BLOCK_VALUES = 3600;

  /** The window that every decoder must allow. */
  private static final int MOST_PAGE_BYTES = 8 << 20;

  /** Below this many, equal literals do not earn a block of their own. */
  private static final int FEWEST_EQUAL_LITERALS = 16;

  private static final int MOST_RAW_BYTES = 4 * LONGEST_VALUE;

  /** Zstandard's search gets no fewer bytes than this share of the values. */
  private static final int VALUES_PER_BYTE = 3;

  private static final int MAGIC = 0xFD2FB528;
  private static final int ONE_SEGMENT_WITH_SIZE = 0xA0;
  private static final int RAW_BLOCK = 0;
  private static final int COMPRESSED_BLOCK = 2;
  private static final int BLOCK_HEADER_BYTES = 3;
  private static final int ONE_CODE_OF_EACH_KIND = 0x54;
  private static final int REPEATED_OFFSET = 1;

  private final ByteSink page;
  private final ByteSink out;
  private int written;
  private int lastBlock;
  private int lastDistance;

  CounterFrame(ByteSink page, ByteSink out) {
    this.page = page;
    this.out = out;
  }

  /**
   * Replaces the output with the frame, or returns false if the values do not count up.
   *
   * @param values those with which the page ends
   */
  boolean write(PlainValues values) {
    int mostBytes = values.count() / VALUES_PER_BYTE;
    int start = page.size() - values.bytes().size();
    int[] steps = values.isVariableWidth() ? STEPS_OF_TEXT : STEPS_OF_NUMBERS;
    out.clear();
    out.writeInt(MAGIC);
    out.write(ONE_SEGMENT_WITH_SIZE);
    out.writeInt(page.size());
    for (int position = start, value = 0; position < page.size(); ) {
      if (position - written > MOST_RAW_BYTES
          || out.size() > mostBytes
          || page.size() > MOST_PAGE_BYTES) {
        return false;
      }
      while (start + values.byteSize(0, value + 1) <= position) {
        value++;
      }
      position = writeRun(position, values.byteSize(value, 1), steps) ? written : position + 1;
    }
    if (out.size() > mostBytes || lastBlock == 0) {
      return false;
    }
    writeRawUpTo(page.size());
    out.array()[lastBlock] |= 1;
    return true;
  }

  /** Writes the values that follow one pattern, if the byte that changes in them is here. */
  private boolean writeRun(int position, int length, int[] steps) {
    if (length < SHORTEST_VALUE || length > LONGEST_VALUE) {
      return false;
    }
    for (int step : steps) {
      int distance = step * length;
      if (distance > position || !changesFirstByte(position, length, distance)) {
        continue;
      }
      int count = runLength(position, length, distance, true);
      boolean equalLiterals = count >= FEWEST_EQUAL_LITERALS;
      count = equalLiterals ? count : runLength(position, length, distance, false);
      writeRawUpTo(position);
      if (distance != lastDistance) {
        // The first three offset values stand for recent offsets.
        writeSequences(1, length, distance + 3, true);
        lastDistance = distance;
        count--;
      }
      if (count > 0) {
        writeSequences(count, length, REPEATED_OFFSET, equalLiterals);
      }
      return true;
    }
    return false;
  }

  private int runLength(int start, int length, int distance, boolean equalLiterals) {
    byte[] bytes = page.array();
    int count = 1;
    for (int position = start + length;
        count < MOST_BLOCK_VALUES
            && changesFirstByte(position, length, distance)
            && (!equalLiterals || bytes[position] == bytes[start]);
        position += length) {
      count++;
    }
    return count;
  }

  /** Whether these bytes differ from those at the distance in the first, and in no other. */
  private boolean changesFirstByte(int position, int length, int distance) {
    int end = position + length;
    if (end > page.size() || page.array()[position] == page.array()[position - distance]) {
      return false;
    }
    long difference = 0;
    for (int at = position + 1; at < end; at += Long.BYTES) {
      difference |= page.wordAt(at, end - at) ^ page.wordAt(at - distance, end - at);
    }
    return difference == 0;
  }

  /** A block of sequences that each have one literal and a match of the rest. */
  private void writeSequences(int count, int length, int offsetValue, boolean equalLiterals) {
    lastBlock = out.reserve(BLOCK_HEADER_BYTES);
    // The literals: their count in 12 bits, and whether one stands for all.
    writeNumber(count << 4 | 0b0100 | (equalLiterals ? 1 : 0), 2);
    for (int i = 0; i < (equalLiterals ? 1 : count); i++) {
      out.write(page.array()[written + i * length]);
    }
    if (count >= 0x80) {
      out.write(0x80 | count >>> Byte.SIZE);
    }
    out.write(count);
    int offsetBits = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(offsetValue);
    out.write(ONE_CODE_OF_EACH_KIND);
    out.write(1);
    out.write(offsetBits);
    out.write(length - SHORTEST_VALUE);
    // Only an offset has bits in the stream, and its leading one marks the stream's end.
    writeNumber(offsetValue, offsetBits / Byte.SIZE + 1);
    endBlock(COMPRESSED_BLOCK);
    written += count * length;
  }

  private void writeRawUpTo(int position) {
    if (position > written) {
      lastBlock = out.reserve(BLOCK_HEADER_BYTES);
      out.write(page.array(), written, position - written);
      endBlock(RAW_BLOCK);
      written = position;
    }
  }

  private void endBlock(int type) {
    int end = out.size();
    out.truncate(lastBlock);
    writeNumber((end - lastBlock - BLOCK_HEADER_BYTES) << 3 | type << 1, BLOCK_HEADER_BYTES);
    out.truncate(end);
  }

  private void writeNumber(int number, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.write(number >>> (i * Byte.SIZE));
    }
  }
}
