package io.hudisql.spark.read;

import io.hudisql.core.parquet.ColumnValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column of scalars or structs as our decoder leaves it. Its rows can be replaced or dropped. */
final class DecodedVector extends ColumnVector {
  final ColumnValues values;
  private final DecodedVector[] fields;
  private final long[] numbers;
  private final byte[] missing;

  DecodedVector(DataType type, int capacity, DecodedVector... fields) {
    super(type);
    this.fields = fields;
    values = new ColumnValues(capacity, holdsBytes(type));
    numbers = values.numbers;
    missing = values.missing;
  }

  static boolean holdsBytes(DataType type) {
    return type instanceof StringType
        || type instanceof BinaryType
        || DecimalType.isByteArrayDecimalType(type);
  }

  void set(int row, DecodedVector source, int sourceRow) {
    values.set(row, source.values, sourceRow);
    for (int i = 0; i < fields.length; i++) {
      fields[i].set(row, source.fields[i], sourceRow);
    }
  }

  /** Moves these rows, which ascend, to the front. */
  void keep(int[] rows, int count) {
    values.keep(rows, count);
    for (DecodedVector field : fields) {
      field.keep(rows, count);
    }
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return values.mayHaveNulls();
  }

  @Override
  public int numNulls() {
    throw new UnsupportedOperationException("This vector does not count its NULLs");
  }

  @Override
  public boolean isNullAt(int row) {
    return missing[row] != 0;
  }

  @Override
  public boolean getBoolean(int row) {
    return numbers[row] != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) numbers[row];
  }

  @Override
  public short getShort(int row) {
    return (short) numbers[row];
  }

  @Override
  public int getInt(int row) {
    return (int) numbers[row];
  }

  @Override
  public long getLong(int row) {
    return numbers[row];
  }

  @Override
  public float getFloat(int row) {
    return Float.intBitsToFloat((int) numbers[row]);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(numbers[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return precision <= Decimal.MAX_LONG_DIGITS()
        ? Decimal.createUnsafe(numbers[row], precision, scale)
        : Decimal.apply(new BigDecimal(new BigInteger(bytes(row)), scale), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row)
        ? null
        : UTF8String.fromBytes(values.arrays[row], values.offset(row), values.length(row));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return isNullAt(row) ? null : bytes(row);
  }

  private byte[] bytes(int row) {
    int offset = values.offset(row);
    return Arrays.copyOfRange(values.arrays[row], offset, offset + values.length(row));
  }

  @Override
  public DecodedVector getChild(int ordinal) {
    return fields[ordinal];
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw new UnsupportedOperationException("Spark's reader decodes arrays");
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw new UnsupportedOperationException("Spark's reader decodes maps");
  }
}
