package io.hudisql.spark.read;

import io.hudisql.core.parquet.ColumnValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Values in the form in which they are tested: a {@code Long} wherever one can keep SQL's order,
 * and otherwise a {@code UTF8String} or a {@code BigDecimal}.
 */
public final class ValueKeys {
  static final Long NAN = ofDouble(Double.NaN);

  private ValueKeys() {}

  public static boolean exist(DataType type) {
    return type instanceof IntegralType
        || type instanceof DecimalType
        || isFloating(type)
        || isTimestamp(type)
        || type.equals(DataTypes.DateType)
        || type.equals(DataTypes.BooleanType)
        || type.equals(DataTypes.StringType);
  }

  static boolean isTimestamp(DataType type) {
    return type.equals(DataTypes.TimestampType) || type.equals(DataTypes.TimestampNTZType);
  }

  public static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }

  public static int compare(Object left, Object right) {
    if (left instanceof Long) {
      return ((Long) left).compareTo((Long) right);
    }
    return left instanceof UTF8String
        ? Text.ORDER.compare(left, right)
        : ((BigDecimal) left).compareTo((BigDecimal) right);
  }

  /** The key of one of Catalyst's values. It shares no memory with it. */
  public static Object of(Object value, DataType type) {
    if (value instanceof Decimal) {
      BigDecimal decimal = ((Decimal) value).toJavaBigDecimal();
      return DecodedVector.holdsBytes(type)
          ? decimal
          : decimal.movePointRight(((DecimalType) type).scale()).longValue();
    }
    if (value instanceof Boolean) {
      return (Boolean) value ? 1L : 0L;
    }
    if (value instanceof UTF8String) {
      return ((UTF8String) value).copy();
    }
    return isFloating(type)
        ? ofDouble(((Number) value).doubleValue())
        : ((Number) value).longValue();
  }

  /** The key of a bound in Parquet's statistics, of a column that our decoder reads. */
  static Object ofBound(ByteBuffer bound, PrimitiveTypeName stored, DataType type) {
    ByteBuffer plain = bound.slice().order(ByteOrder.LITTLE_ENDIAN);
    switch (stored) {
      case INT32:
        return (long) plain.getInt();
      case INT64:
        return plain.getLong();
      case FLOAT:
        return ofDouble(plain.getFloat());
      case DOUBLE:
        return ofDouble(plain.getDouble());
      default:
        byte[] bytes = new byte[plain.remaining()];
        plain.get(bytes);
        if (!DecodedVector.holdsBytes(type)) {
          return ColumnValues.unscaled(bytes, 0, bytes.length);
        }
        return type instanceof DecimalType
            ? new BigDecimal(new BigInteger(bytes), ((DecimalType) type).scale())
            : UTF8String.fromBytes(bytes);
    }
  }

  /** The keys of a vector that does not hold bytes. Those of NULLs mean nothing. */
  static long[] numbersOf(DecodedVector vector, int rows) {
    if (!isFloating(vector.dataType())) {
      return vector.values.numbers;
    }
    boolean single = vector.dataType() instanceof FloatType;
    long[] keys = new long[rows];
    for (int row = 0; row < rows; row++) {
      keys[row] = ofDouble(single ? vector.getFloat(row) : vector.getDouble(row));
    }
    return keys;
  }

  /** The key of a row that is not NULL. It is valid as long as the row. */
  static Object at(ColumnVector vector, int row) {
    DataType type = vector.dataType();
    if (type instanceof StringType) {
      return vector.getUTF8String(row);
    }
    if (vector instanceof DecodedVector && !isFloating(type) && !DecodedVector.holdsBytes(type)) {
      return vector.getLong(row);
    }
    if (type instanceof DecimalType) {
      DecimalType decimal = (DecimalType) type;
      return of(vector.getDecimal(row, decimal.precision(), decimal.scale()), type);
    }
    if (isFloating(type)) {
      return ofDouble(type instanceof FloatType ? vector.getFloat(row) : vector.getDouble(row));
    }
    switch (type.defaultSize()) {
      case Long.BYTES:
        return vector.getLong(row);
      case Integer.BYTES:
        return (long) vector.getInt(row);
      case Short.BYTES:
        return (long) vector.getShort(row);
      default:
        return of(
            type instanceof BooleanType ? (Object) vector.getBoolean(row) : vector.getByte(row),
            type);
    }
  }

  /** In SQL the zeros are equal, and so are all NaNs, which come last. */
  private static long ofDouble(double value) {
    long bits = value == 0 ? 0 : Double.doubleToLongBits(value);
    return bits ^ (bits >> 63 & Long.MAX_VALUE);
  }

  /** Spark's lines name the comparison of bytes differently. */
  private static final class Text {
    static final Comparator<Object> ORDER = TypeUtils.getInterpretedOrdering(DataTypes.StringType);
  }
}
