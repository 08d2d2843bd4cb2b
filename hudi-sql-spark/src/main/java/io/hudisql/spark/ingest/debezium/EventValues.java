package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.SparkAdapter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of a {@link Message} into Catalyst's. Each fits its column exactly, or is
 * refused.
 */
final class EventValues {
  /** How Debezium writes PostgreSQL's infinite timestamps, in any unit. */
  private static final long INFINITY = 9223372036825200000L;

  private static final long MINUS_INFINITY = -9223372036832400000L;
  private static final int DATE_LENGTH = 10;
  private static final int LONGEST_SHOWN = 100;
  private static final int MOST_DIGITS = 20_000;

  private final ConnectorModes modes;
  private final String column;
  private final DataType type;

  EventValues(ConnectorModes modes, StructField column) {
    this.modes = modes;
    this.column = column.name();
    this.type = column.dataType();
  }

  @Nullable Object of(@Nullable Object value, WireType wire) {
    return convert(value, wire, type);
  }

  private @Nullable Object convert(@Nullable Object value, WireType stated, DataType wanted) {
    if (value == null) {
      return null;
    }
    WireType wire =
        stated.encoding == WireType.Encoding.UNSTATED
            ? modes.assumed(value, column, wanted)
            : stated;
    Object meant = value;
    try {
      meant = meaning(value, wire);
      return fitted(meant, wire, wanted);
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | ClassCastException misfit) {
      String shown =
          meant instanceof byte[]
              ? "a binary value"
              : "'"
                  + org.apache.commons.lang3.StringUtils.abbreviate(meant.toString(), LONGEST_SHOWN)
                  + "'";
      throw new BadEvent(
          "in column "
              + column
              + ", "
              + shown
              + " does not fit "
              + wanted.sql()
              + ". The option 'schema' can give it another type",
          misfit);
    }
  }

  private static Object meaning(Object value, WireType wire) {
    switch (wire.encoding) {
      case BYTES:
        return bytes(value);
      case DECIMAL:
        // Under decimal.format=NUMERIC, the converter writes the number itself.
        return value instanceof String || value instanceof byte[]
            ? new BigDecimal(new BigInteger(bytes(value)), wire.scale)
            : value;
      case SCALED_DECIMAL:
        Map<?, ?> parts = (Map<?, ?>) value;
        return new BigDecimal(
            new BigInteger(bytes(parts.get("value"))), Math.toIntExact(whole(parts.get("scale"))));
      case DAYS:
        return LocalDate.ofEpochDay(whole(value));
      case TIMESTAMP:
        long count = whole(value);
        return Instant.EPOCH.plus(
            count == INFINITY || count == MINUS_INFINITY ? count : micros(count, wire.unit),
            ChronoUnit.MICROS);
      case TIME:
        return value instanceof String
            ? micros(
                LocalTime.parse((String) value, DateTimeFormatter.ISO_TIME).toNanoOfDay(),
                TimeUnit.NANOSECONDS)
            : micros(whole(value), wire.unit);
      default:
        return value;
    }
  }

  private static long micros(long count, TimeUnit unit) {
    return unit == TimeUnit.NANOSECONDS
        ? Math.floorDiv(count, 1000L)
        : Math.multiplyExact(count, unit.toMicros(1));
  }

  private static byte[] bytes(@Nullable Object value) {
    // Java would read base64 without its padding, and so make a number of 'n/a'.
    require(value instanceof String ? ((String) value).length() % 4 == 0 : value != null);
    return value instanceof String
        ? Base64.getDecoder().decode((String) value)
        : (byte[]) Objects.requireNonNull(value);
  }

  private Object fitted(Object value, WireType wire, DataType wanted) {
    if (wanted instanceof NumericType) {
      return number(value, wanted);
    }
    if (wanted instanceof StringType
        || wanted instanceof VarcharType
        || wanted instanceof CharType) {
      return text(value, wanted);
    }
    if (wanted instanceof TimestampType || wanted instanceof TimestampNTZType) {
      return timestamp(value);
    }
    if (wanted instanceof DateType) {
      return days(value, wire);
    }
    if (wanted instanceof BooleanType) {
      // MySQL's BOOLEAN is a TINYINT.
      require(value instanceof Boolean || whole(value) == 0 || whole(value) == 1);
      return value instanceof Boolean ? value : whole(value) == 1;
    }
    if (wanted instanceof BinaryType) {
      return value instanceof String ? modes.bytes((String) value, column) : (byte[]) value;
    }
    if (wanted instanceof ArrayType) {
      return array((List<?>) value, wire.element(), ((ArrayType) wanted).elementType());
    }
    if (wanted instanceof MapType) {
      return map(value, wire, (MapType) wanted);
    }
    if (wanted instanceof StructType) {
      return struct((Map<?, ?>) value, wire, (StructType) wanted);
    }
    require(StorableTypes.isVariant(wanted));
    return SparkAdapter.LINE.variantOf((String) value);
  }

  private static Object number(Object value, DataType wanted) {
    if (wanted instanceof DecimalType) {
      DecimalType type = (DecimalType) wanted;
      BigDecimal number = exact(value).setScale(type.scale(), RoundingMode.UNNECESSARY);
      require(number.precision() <= type.precision());
      return Decimal.apply(number, type.precision(), type.scale());
    }
    if (wanted instanceof DoubleType) {
      return value instanceof Double ? value : Double.valueOf(value.toString());
    }
    if (wanted instanceof FloatType) {
      Float number = Float.valueOf(value.toString());
      require(!number.isInfinite() || value.toString().endsWith("Infinity"));
      return number;
    }
    long number = whole(value);
    if (wanted instanceof LongType) {
      return number;
    }
    if (wanted instanceof IntegerType) {
      return Math.toIntExact(number);
    }
    require(number == (wanted instanceof ShortType ? (short) number : (byte) number));
    return wanted instanceof ShortType ? (Object) (short) number : (Object) (byte) number;
  }

  private static long whole(@Nullable Object value) {
    return value instanceof Long || value instanceof Integer
        ? ((Number) value).longValue()
        : exact(value).longValueExact();
  }

  private static BigDecimal exact(@Nullable Object value) {
    BigDecimal number =
        value instanceof BigDecimal ? (BigDecimal) value : new BigDecimal(String.valueOf(value));
    // An exponent could ask for any number of digits.
    require(Math.abs((long) number.scale()) < MOST_DIGITS);
    return number;
  }

  private static UTF8String text(Object value, DataType wanted) {
    require(!(value instanceof Map || value instanceof List || value instanceof byte[]));
    UTF8String text =
        UTF8String.fromString(
            value instanceof BigDecimal ? exact(value).toPlainString() : value.toString());
    if (wanted instanceof VarcharType || wanted instanceof CharType) {
      require(
          text.trimRight().numChars()
              <= (wanted instanceof CharType
                  ? ((CharType) wanted).length()
                  : ((VarcharType) wanted).length()));
    }
    return text;
  }

  private static long timestamp(Object value) {
    if (value instanceof Instant) {
      return DateTimeUtils.instantToMicros((Instant) value);
    }
    String text = (String) value;
    if (text.equals("infinity") || text.equals("-infinity")) {
      return text.equals("infinity") ? INFINITY : MINUS_INFINITY;
    }
    if (text.indexOf('T') != DATE_LENGTH || !text.endsWith("Z")) {
      return DateTimeUtils.instantToMicros(OffsetDateTime.parse(text).toInstant());
    }
    // The usual spelling, which Spark reads several times faster.
    UTF8String inUtc = UTF8String.fromString(text.substring(0, text.length() - 1));
    return (Long)
        Scala.optional(DateTimeUtils.stringToTimestampWithoutTimeZone(inUtc, false))
            .orElseThrow(IllegalArgumentException::new);
  }

  /** Whichever mode writes a date as a number counts days. */
  private static int days(Object value, WireType wire) {
    if (value instanceof Number && wire.encoding == WireType.Encoding.UNSTATED) {
      return Math.toIntExact(whole(value));
    }
    LocalDate date =
        value instanceof String
            ? LocalDate.parse((String) value, DateTimeFormatter.ISO_DATE)
            : (LocalDate) value;
    return Math.toIntExact(date.toEpochDay());
  }

  private GenericArrayData array(Collection<?> elements, WireType wire, DataType wanted) {
    return new GenericArrayData(
        elements.stream().map(element -> convert(element, wire, wanted)).toArray());
  }

  /** In JSON, a map whose keys are not text is a list of pairs. */
  private Object map(Object value, WireType wire, MapType wanted) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    if (value instanceof Map) {
      entries.putAll((Map<?, ?>) value);
    } else {
      for (Object entry : (List<?>) value) {
        List<?> pair = (List<?>) entry;
        require(pair != null && pair.size() == 2 && pair.get(0) != null);
        entries.put(pair.get(0), pair.get(1));
      }
    }
    return new ArrayBasedMapData(
        array(entries.keySet(), wire.key(), wanted.keyType()),
        array(entries.values(), wire.element(), wanted.valueType()));
  }

  private Object struct(Map<?, ?> fields, WireType wire, StructType wanted) {
    @Nullable Object[] values = new Object[wanted.length()];
    fields.forEach(
        (name, value) -> {
          int index = FieldPath.indexOf(wanted, name.toString());
          require(index >= 0);
          values[index] =
              convert(value, wire.field(name.toString()), wanted.fields()[index].dataType());
        });
    return new GenericInternalRow(values);
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException();
    }
  }
}
