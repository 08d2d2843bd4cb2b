package io.hudisql.core.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Parquet's hybrid of run-length encoding and bit packing, on whole arrays. Parquet's own classes
 * take a call per value and allocate per run.
 */
final class RunLengthEncoding {
  private static final int GROUP = 8;

  /** The most values in a packed run whose header is one byte, and the most parquet-mr writes. */
  private static final int MAX_PACKED = 63 * GROUP;

  private RunLengthEncoding() {}

  static void encode(IntList list, int bitWidth, ByteSink out) {
    int[] values = list.array();
    int count = list.size();
    int packedFrom = 0;
    int position = 0;
    while (position + GROUP <= count) {
      if (isUniformGroup(values, position)) {
        int end = position + GROUP;
        while (end < count && values[end] == values[position]) {
          end++;
        }
        pack(values, packedFrom, position, bitWidth, out);
        encodeRun(values[position], end - position, bitWidth, out);
        position = end;
        packedFrom = end;
      } else {
        position += GROUP;
      }
    }
    pack(values, packedFrom, count, bitWidth, out);
  }

  static void encodeRun(int value, int count, int bitWidth, ByteSink out) {
    int header = count << 1;
    for (; (header & ~0x7F) != 0; header >>>= 7) {
      out.write(header | 0x80);
    }
    out.write(header);
    for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
      out.write(value >>> shift);
    }
  }

  /** Appends {@code count} values, read from the position on, to the list. */
  static void decode(ByteSink in, int from, int bitWidth, int count, IntList list) {
    int next = list.reserve(count);
    int end = next + count;
    int[] values = list.array();
    byte[] bytes = in.array();
    int position = from;
    while (next < end) {
      if (position >= in.size()) {
        throw new ParquetDecodingException("A page is too short for its " + count + " entries");
      }
      int header = 0;
      int shift = 0;
      do {
        header |= (bytes[position] & 0x7F) << shift;
        shift += 7;
      } while (bytes[position++] < 0);
      int length = header >>> 1;
      if ((header & 1) == 0) {
        int valueBytes = BytesUtils.paddedByteCountFromBits(bitWidth);
        int taken = Math.min(length, end - next);
        Arrays.fill(values, next, next + taken, (int) in.wordAt(position, valueBytes));
        position += valueBytes;
        next += taken;
      } else {
        int taken = (int) Math.min((long) length * GROUP, end - next);
        unpack(in, position, bitWidth, values, next, next + taken);
        position += length * bitWidth;
        next += taken;
      }
    }
  }

  private static boolean isUniformGroup(int[] values, int from) {
    int difference = 0;
    for (int i = 1; i < GROUP; i++) {
      difference |= values[from] ^ values[from + i];
    }
    return difference == 0;
  }

  private static void pack(int[] values, int from, int to, int bitWidth, ByteSink out) {
    for (int start = from; start < to; start += MAX_PACKED) {
      int end = Math.min(to, start + MAX_PACKED);
      int groups = (end - start + GROUP - 1) / GROUP;
      out.write((groups << 1) | 1);
      int position = out.reserve(groups * bitWidth);
      long buffer = 0;
      int bits = 0;
      for (int i = start; i < end; i++) {
        buffer |= (long) values[i] << bits;
        bits += bitWidth;
        if (bits >= Integer.SIZE) {
          out.putInt(position, (int) buffer);
          position += Integer.BYTES;
          buffer >>>= Integer.SIZE;
          bits -= Integer.SIZE;
        }
      }
      // Also zeroes the padding, which would otherwise keep bytes of an earlier page.
      for (; position < out.size(); position++) {
        out.array()[position] = (byte) buffer;
        buffer >>>= Byte.SIZE;
      }
    }
  }

  private static void unpack(ByteSink in, int start, int bitWidth, int[] values, int from, int to) {
    long mask = (1L << bitWidth) - 1;
    int position = start;
    long buffer = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      if (bits < bitWidth) {
        buffer |= Integer.toUnsignedLong(in.intAt(position)) << bits;
        position += Integer.BYTES;
        bits += Integer.SIZE;
      }
      values[i] = (int) (buffer & mask);
      buffer >>>= bitWidth;
      bits -= bitWidth;
    }
  }
}
