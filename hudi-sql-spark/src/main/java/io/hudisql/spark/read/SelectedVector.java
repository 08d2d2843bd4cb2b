package io.hudisql.spark.read;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** A view that takes each row from one of several vectors. */
final class SelectedVector extends ColumnVector {
  private final ColumnVector[] vectors;
  private final int[] sources;
  private final int[] rows;
  private final Map<Integer, ColumnVector> children = new HashMap<>();

  SelectedVector(DataType type, ColumnVector[] vectors, int[] sources, int[] rows) {
    super(type);
    this.vectors = vectors;
    this.sources = sources;
    this.rows = rows;
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return Arrays.stream(vectors).anyMatch(ColumnVector::hasNull);
  }

  @Override
  public int numNulls() {
    throw new UnsupportedOperationException("A view does not count its NULLs");
  }

  @Override
  public boolean isNullAt(int row) {
    return vectors[sources[row]].isNullAt(rows[row]);
  }

  @Override
  public boolean getBoolean(int row) {
    return vectors[sources[row]].getBoolean(rows[row]);
  }

  @Override
  public byte getByte(int row) {
    return vectors[sources[row]].getByte(rows[row]);
  }

  @Override
  public short getShort(int row) {
    return vectors[sources[row]].getShort(rows[row]);
  }

  @Override
  public int getInt(int row) {
    return vectors[sources[row]].getInt(rows[row]);
  }

  @Override
  public long getLong(int row) {
    return vectors[sources[row]].getLong(rows[row]);
  }

  @Override
  public float getFloat(int row) {
    return vectors[sources[row]].getFloat(rows[row]);
  }

  @Override
  public double getDouble(int row) {
    return vectors[sources[row]].getDouble(rows[row]);
  }

  @Override
  public ColumnarArray getArray(int row) {
    return vectors[sources[row]].getArray(rows[row]);
  }

  @Override
  public ColumnarMap getMap(int row) {
    return vectors[sources[row]].getMap(rows[row]);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    return vectors[sources[row]].getUTF8String(rows[row]);
  }

  @Override
  public byte[] getBinary(int row) {
    return vectors[sources[row]].getBinary(rows[row]);
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    return vectors[sources[row]].getDecimal(rows[row], precision, scale);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children.computeIfAbsent(
        ordinal,
        unused ->
            new SelectedVector(
                // The other type with children is VARIANT.
                type instanceof StructType
                    ? ((StructType) type).fields()[ordinal].dataType()
                    : DataTypes.BinaryType,
                Arrays.stream(vectors)
                    .map(vector -> vector.getChild(ordinal))
                    .toArray(ColumnVector[]::new),
                sources,
                rows));
  }
}
