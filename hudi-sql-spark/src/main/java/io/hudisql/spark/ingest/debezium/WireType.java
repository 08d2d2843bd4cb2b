package io.hudisql.spark.ingest.debezium;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/** What a schema of Kafka Connect says of a value: how it is encoded, and which type suits it. */
final class WireType {
  /** The encodings that a value does not show by itself. */
  enum Encoding {
    /** No schema says. */
    UNSTATED,
    PLAIN,
    /** In JSON, as base64. */
    BYTES,
    /** The bytes of the unscaled number. */
    DECIMAL,
    /** A struct of those bytes and the scale. */
    SCALED_DECIMAL,
    DAYS,
    /** Units since 1970, in UTC. */
    TIMESTAMP,
    /** Units since midnight, or ISO text. */
    TIME
  }

  static final WireType UNKNOWN = new WireType(Encoding.UNSTATED, DataTypes.StringType);
  static final WireType TEXT = plain(DataTypes.StringType);

  /** For a NUMERIC that declares no scale, as in Spark's JDBC source. */
  static final WireType SCALED_DECIMAL =
      new WireType(Encoding.SCALED_DECIMAL, DataTypes.createDecimalType(38, 18));

  private static final String DEBEZIUM = "io.debezium.time.";
  private static final String CONNECT = "org.apache.kafka.connect.data.";
  private static final String ELEMENT = "element";
  private static final String KEY = "key";

  final Encoding encoding;
  final DataType column;
  final int scale;
  final TimeUnit unit;
  private final Map<String, WireType> parts;

  private WireType(
      Encoding encoding, DataType column, int scale, TimeUnit unit, Map<String, WireType> parts) {
    this.encoding = encoding;
    this.column = column;
    this.scale = scale;
    this.unit = unit;
    this.parts = parts;
  }

  private WireType(Encoding encoding, DataType column) {
    this(encoding, column, 0, TimeUnit.MICROSECONDS, Collections.emptyMap());
  }

  private static WireType plain(DataType column) {
    return new WireType(Encoding.PLAIN, column);
  }

  private static WireType nested(DataType column, Map<String, WireType> parts) {
    return new WireType(Encoding.PLAIN, column, 0, TimeUnit.MICROSECONDS, parts);
  }

  static WireType array(WireType element) {
    return nested(
        DataTypes.createArrayType(element.column), Collections.singletonMap(ELEMENT, element));
  }

  static WireType map(WireType key, WireType value) {
    Map<String, WireType> parts = new HashMap<>();
    parts.put(KEY, key);
    parts.put(ELEMENT, value);
    return nested(DataTypes.createMapType(key.column, value.column), parts);
  }

  static WireType struct(String name, Map<String, WireType> fields) {
    if (name.equals("io.debezium.data.VariableScaleDecimal")) {
      return SCALED_DECIMAL;
    }
    List<StructField> columns = new ArrayList<>();
    fields.forEach(
        (field, type) -> columns.add(DataTypes.createStructField(field, type.column, true)));
    return nested(DataTypes.createStructType(columns), fields);
  }

  /**
   * @param type as Kafka Connect or Avro names it
   * @param name of its logical type, or empty
   */
  static WireType scalar(String type, String name, Map<?, ?> parameters) {
    switch (name) {
      case CONNECT + "Decimal":
        return decimal(parameters);
      case CONNECT + "Date":
      case DEBEZIUM + "Date":
        return new WireType(Encoding.DAYS, DataTypes.DateType);
      case DEBEZIUM + "IsoDate":
        return plain(DataTypes.DateType);
      case CONNECT + "Timestamp":
      case DEBEZIUM + "Timestamp":
        return timestamp(TimeUnit.MILLISECONDS);
      case DEBEZIUM + "MicroTimestamp":
        return timestamp(TimeUnit.MICROSECONDS);
      case DEBEZIUM + "NanoTimestamp":
        return timestamp(TimeUnit.NANOSECONDS);
      case DEBEZIUM + "IsoTimestamp":
        return plain(DataTypes.TimestampNTZType);
      case DEBEZIUM + "ZonedTimestamp":
        return plain(DataTypes.TimestampType);
      case CONNECT + "Time":
      case DEBEZIUM + "Time":
        return time(TimeUnit.MILLISECONDS);
      case DEBEZIUM + "MicroTime":
      case DEBEZIUM + "IsoTime":
        return time(TimeUnit.MICROSECONDS);
      case DEBEZIUM + "NanoTime":
        return time(TimeUnit.NANOSECONDS);
      default:
        return primitive(type);
    }
  }

  private static WireType primitive(String type) {
    switch (type) {
      case "boolean":
        return plain(DataTypes.BooleanType);
      case "int8":
      case "int16":
        return plain(DataTypes.ShortType);
      case "int":
      case "int32":
        return plain(DataTypes.IntegerType);
      case "long":
      case "int64":
        return plain(DataTypes.LongType);
      case "float":
        return plain(DataTypes.FloatType);
      case "double":
        return plain(DataTypes.DoubleType);
      case "bytes":
      case "fixed":
        return new WireType(Encoding.BYTES, DataTypes.BinaryType);
      case "string":
      case "enum":
        return TEXT;
      default:
        return UNKNOWN;
    }
  }

  private static WireType decimal(Map<?, ?> parameters) {
    int most = DecimalType.MAX_PRECISION();
    try {
      int scale = Integer.parseInt(String.valueOf(parameters.get("scale")));
      int digits =
          Integer.parseInt(
              Objects.toString(parameters.get("connect.decimal.precision"), "" + most));
      // PostgreSQL's scale may be below zero, or above the precision.
      int precision = Math.min(most, Math.max(1, Math.max(scale, digits - Math.min(0, scale))));
      return decimal(
          scale, DataTypes.createDecimalType(precision, Math.max(0, Math.min(scale, precision))));
    } catch (NumberFormatException malformed) {
      throw new BadEvent("its schema has a decimal without a scale", malformed);
    }
  }

  static WireType decimal(int scale, DataType column) {
    return new WireType(
        Encoding.DECIMAL, column, scale, TimeUnit.MICROSECONDS, Collections.emptyMap());
  }

  static WireType timestamp(TimeUnit unit) {
    return new WireType(
        Encoding.TIMESTAMP, DataTypes.TimestampNTZType, 0, unit, Collections.emptyMap());
  }

  /** Hudi has no column for a time of day, so it is a count of microseconds. */
  static WireType time(TimeUnit unit) {
    return new WireType(Encoding.TIME, DataTypes.LongType, 0, unit, Collections.emptyMap());
  }

  WireType field(String name) {
    return parts.getOrDefault(name, UNKNOWN);
  }

  /** Of an array's elements, or a map's values. */
  WireType element() {
    return field(ELEMENT);
  }

  WireType key() {
    return field(KEY);
  }
}
