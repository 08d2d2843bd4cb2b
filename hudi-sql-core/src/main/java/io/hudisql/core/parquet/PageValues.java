package io.hudisql.core.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The values of one decompressed page, any of which can be taken without decoding the others. */
final class PageValues {
  private final ColumnDescriptor column;
  private final Leaf leaf;
  private final PrimitiveTypeName type;
  private final boolean ofBytes;

  /** A dictionary page's ids, or where each BINARY value starts. */
  private final IntList entries = new IntList();

  private ByteSink bytes = new ByteSink();
  private int start;
  private @Nullable ColumnValues dictionary;

  /**
   * @param ofBytes false to take binary values as the integers that they spell
   */
  PageValues(ColumnDescriptor column, boolean ofBytes) {
    this.column = column;
    this.ofBytes = ofBytes;
    leaf = new Leaf(column);
    type = leaf.type.getPrimitiveTypeName();
  }

  /** Takes a page of ids. */
  void resetToIds(ByteSink page, int position, int count, ColumnValues words) {
    dictionary = words;
    entries.clear();
    RunLengthEncoding.decode(page, position + 1, page.array()[position], count, entries);
  }

  void reset(ByteSink page, int position, int count, Encoding encoding) throws IOException {
    boolean plain = encoding == Encoding.PLAIN && !leaf.isBoolean();
    dictionary = null;
    bytes = plain ? page : spellOut(page, position, count, encoding);
    start = plain ? position : 0;
    long end = start + (long) count * leaf.width;
    if (leaf.width == Leaf.VARIABLE_WIDTH) {
      entries.clear();
      entries.reserve(count);
      int[] offsets = entries.array();
      for (int i = 0; i < count && end <= bytes.size(); i++) {
        offsets[i] = (int) end + Integer.BYTES;
        end += Integer.BYTES + Integer.toUnsignedLong(bytes.intAt((int) end));
      }
    }
    if (end > bytes.size()) {
      throw new ParquetDecodingException("A page is too short for its " + count + " values");
    }
  }

  /** Lays out any other encoding as PLAIN, with a byte for each boolean. */
  private ByteSink spellOut(ByteSink page, int position, int count, Encoding encoding)
      throws IOException {
    ValuesReader reader = encoding.getValuesReader(column, ValuesType.VALUES);
    reader.initFromPage(
        count,
        ByteBufferInputStream.wrap(
            ByteBuffer.wrap(page.array(), position, page.size() - position)));
    ByteSink plain = new ByteSink();
    for (int i = 0; i < count; i++) {
      switch (type) {
        case BOOLEAN:
          plain.write(reader.readBoolean() ? 1 : 0);
          break;
        case INT32:
          plain.writeInt(reader.readInteger());
          break;
        case FLOAT:
          plain.writeInt(Float.floatToRawIntBits(reader.readFloat()));
          break;
        case INT64:
          plain.putLong(plain.reserve(Long.BYTES), reader.readLong());
          break;
        case DOUBLE:
          plain.putLong(plain.reserve(Long.BYTES), Double.doubleToRawLongBits(reader.readDouble()));
          break;
        default:
          Binary value = reader.readBytes();
          if (leaf.width == Leaf.VARIABLE_WIDTH) {
            plain.writeInt(value.length());
          }
          value.writeTo(plain);
      }
    }
    return plain;
  }

  /** For each {@code i} in the range, makes value {@code at[i] + shift} row {@code i}. */
  void take(int[] at, int shift, int from, int to, ColumnValues out) {
    if (dictionary != null) {
      lookUp(dictionary, at, shift, from, to, out);
    } else if (ofBytes) {
      takeBytes(at, shift, from, to, out);
    } else if (type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE) {
      takeLongs(at, start + shift * Long.BYTES, from, to, out.numbers);
    } else if (type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.FLOAT) {
      takeInts(at, start + shift * Integer.BYTES, from, to, out.numbers);
    } else if (leaf.width != Leaf.VARIABLE_WIDTH && leaf.width <= Long.BYTES) {
      takeBigEndian(at, start + shift * leaf.width, from, to, out.numbers);
    } else {
      for (int i = from; i < to; i++) {
        int offset = offsetOf(at[i] + shift);
        out.numbers[i] = ColumnValues.unscaled(bytes.array(), offset, lengthAt(offset));
      }
    }
  }

  private void lookUp(ColumnValues words, int[] at, int shift, int from, int to, ColumnValues out) {
    int[] ids = entries.array();
    long[] source = words.numbers;
    long[] target = out.numbers;
    for (int i = from; i < to; i++) {
      target[i] = source[ids[at[i] + shift]];
    }
    if (ofBytes) {
      Arrays.fill(out.arrays, from, to, words.arrays[0]);
    }
  }

  private void takeBytes(int[] at, int shift, int from, int to, ColumnValues out) {
    for (int i = from; i < to; i++) {
      int offset = offsetOf(at[i] + shift);
      out.numbers[i] = ColumnValues.place(offset, lengthAt(offset));
    }
    Arrays.fill(out.arrays, from, to, bytes.array());
  }

  private void takeLongs(int[] at, int first, int from, int to, long[] out) {
    ByteSink page = bytes;
    for (int i = from; i < to; i++) {
      out[i] = page.longAt(first + at[i] * Long.BYTES);
    }
  }

  private void takeInts(int[] at, int first, int from, int to, long[] out) {
    ByteSink page = bytes;
    for (int i = from; i < to; i++) {
      out[i] = page.intAt(first + at[i] * Integer.BYTES);
    }
  }

  private void takeBigEndian(int[] at, int first, int from, int to, long[] out) {
    ByteSink page = bytes;
    int width = leaf.width;
    int excess = Long.SIZE - width * Byte.SIZE;
    for (int i = from; i < to; i++) {
      out[i] = Long.reverseBytes(page.longAt(first + at[i] * width)) >> excess;
    }
  }

  private int offsetOf(int value) {
    return leaf.width == Leaf.VARIABLE_WIDTH ? entries.get(value) : start + value * leaf.width;
  }

  private int lengthAt(int offset) {
    return leaf.width == Leaf.VARIABLE_WIDTH ? bytes.intAt(offset - Integer.BYTES) : leaf.width;
  }
}
