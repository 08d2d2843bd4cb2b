package io.hudisql.core.parquet;

import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Values laid out as in a PLAIN page, so that runs of them move with one array copy. */
final class PlainValues {
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final ByteSink bytes = new ByteSink();

  /** For BINARY, where each value's length prefix starts, and then where the last value ends. */
  private final IntList offsets = new IntList();

  private int width;
  private int count;

  PlainValues(int width) {
    reset(width);
  }

  void reset(int newWidth) {
    width = newWidth;
    count = 0;
    bytes.clear();
    offsets.clear();
    offsets.add(0);
  }

  ByteSink bytes() {
    return bytes;
  }

  boolean isVariableWidth() {
    return width == Leaf.VARIABLE_WIDTH;
  }

  int count() {
    return count;
  }

  /** Where the value's own bytes start. */
  int start(int index) {
    return width == Leaf.VARIABLE_WIDTH ? offsets.get(index) + Integer.BYTES : index * width;
  }

  int length(int index) {
    return width == Leaf.VARIABLE_WIDTH
        ? offsets.get(index + 1) - offsets.get(index) - Integer.BYTES
        : width;
  }

  /** The encoded size of a run of values. */
  int byteSize(int from, int valueCount) {
    return width == Leaf.VARIABLE_WIDTH
        ? offsets.get(from + valueCount) - offsets.get(from)
        : valueCount * width;
  }

  byte[] copyOf(int index) {
    int start = start(index);
    return Arrays.copyOfRange(bytes.array(), start, start + length(index));
  }

  /** Adds a value and returns the offset at which the caller must put its bytes. */
  int reserve(int length) {
    count++;
    if (width != Leaf.VARIABLE_WIDTH) {
      return bytes.reserve(width);
    }
    int offset = bytes.reserve(Math.addExact(Integer.BYTES, length));
    bytes.putInt(offset, length);
    offsets.add(bytes.size());
    return offset + Integer.BYTES;
  }

  void addRange(PlainValues source, int from, int valueCount) {
    count += valueCount;
    if (width != Leaf.VARIABLE_WIDTH) {
      bytes.write(source.bytes.array(), from * width, valueCount * width);
      return;
    }
    int[] sourceOffsets = source.offsets.array();
    int start = sourceOffsets[from];
    int shift = bytes.size() - start;
    bytes.write(source.bytes.array(), start, sourceOffsets[from + valueCount] - start);
    int first = offsets.reserve(valueCount);
    int[] target = offsets.array();
    for (int i = 0; i < valueCount; i++) {
      target[first + i] = sourceOffsets[from + 1 + i] + shift;
    }
  }

  /** Adds the PLAIN values that start at the position of a decompressed page. */
  void addEncoded(ByteSink page, int position, int valueCount) {
    long end = position + (long) valueCount * width;
    if (width == Leaf.VARIABLE_WIDTH) {
      int shift = bytes.size() - position;
      int first = offsets.reserve(valueCount);
      int[] target = offsets.array();
      for (int i = 0; i < valueCount && end <= page.size(); i++) {
        end += Integer.BYTES + Integer.toUnsignedLong(page.intAt((int) end));
        target[first + i] = (int) end + shift;
      }
    }
    if (end > page.size()) {
      throw new ParquetDecodingException("A page is too short for its " + valueCount + " values");
    }
    bytes.write(page.array(), position, (int) end - position);
    count += valueCount;
  }

  boolean isEqual(int index, PlainValues other, int otherIndex) {
    return length(index) == other.length(otherIndex)
        && compareUnsigned(index, other, otherIndex) == 0;
  }

  /** Compares byte by byte, as Parquet orders strings. */
  int compareUnsigned(int index, PlainValues other, int otherIndex) {
    int start = start(index);
    int otherStart = other.start(otherIndex);
    int length = length(index);
    int otherLength = other.length(otherIndex);
    int common = Math.min(length, otherLength);
    int same = 0;
    while (same + Long.BYTES < common
        && bytes.longAt(start + same) == other.bytes.longAt(otherStart + same)) {
      same += Long.BYTES;
    }
    long word = bytes.wordAt(start + same, common - same);
    long otherWord = other.bytes.wordAt(otherStart + same, common - same);
    if (word != otherWord) {
      return Long.compareUnsigned(Long.reverseBytes(word), Long.reverseBytes(otherWord));
    }
    return length - otherLength;
  }

  /** Whether no other value of this column has the same {@link #fingerprint} as this one. */
  boolean hasUniqueFingerprint(int index) {
    return width == Long.BYTES || length(index) < Long.BYTES;
  }

  /** A short value itself, or the hash of a long one. */
  long fingerprint(int index) {
    int start = start(index);
    int length = length(index);
    if (width == Long.BYTES) {
      return bytes.longAt(start);
    }
    if (length < Long.BYTES) {
      return bytes.wordAt(start, length) | ((long) length << 56);
    }
    long hash = length;
    int lastWord = start + length - Long.BYTES;
    for (int position = start; position < lastWord; position += Long.BYTES) {
      hash = mix(hash ^ bytes.longAt(position));
    }
    // The sign bit keeps hashes apart from short values.
    return mix(hash ^ bytes.longAt(lastWord)) | Long.MIN_VALUE;
  }

  /** Spreads every bit of the word over the whole result. */
  static long mix(long word) {
    long product = (word ^ (word >>> 32)) * HASH_MULTIPLIER;
    return product ^ (product >>> 29);
  }
}
