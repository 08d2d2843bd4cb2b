package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * How the connector writes values, where events do not say. Nothing is guessed: 1234 is also
 * base64, and no number shows its unit.
 */
final class ConnectorModes implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String DECIMALS = "decimal.handling.mode";
  private static final String BINARIES = "binary.handling.mode";
  private static final String UNITS = "timeUnit";

  private static final List<String> NOT_FINITE = Arrays.asList("NaN", "Infinity", "-Infinity");

  /** How one mode or another writes a decimal: in digits, or in base64 with its padding. */
  private static final Pattern DECIMAL_TEXT =
      Pattern.compile("[+-]?\\d*\\.?\\d+([eE][+-]?\\d+)?|(?=(?:....)++$)[A-Za-z0-9+/]+={0,2}");

  private static final String ANY_COLUMN = "";

  private final Map<String, String> decimals;
  private final Map<String, String> binaries;
  private final Map<String, String> units;

  /**
   * @param declared the option 'schema', without which the events' own schemas say all this
   */
  ConnectorModes(SourceOptions options, Optional<StructType> declared) {
    decimals = byColumn(options, declared, DECIMALS, "precise", "string", "double");
    binaries = byColumn(options, declared, BINARIES, "bytes", "base64", "base64-url-safe", "hex");
    units = byColumn(options, declared, UNITS, "milliseconds", "microseconds", "nanoseconds");
  }

  /** Columns may differ: MySQL's BIT and BIGINT UNSIGNED ignore the connector's modes. */
  private static Map<String, String> byColumn(
      SourceOptions options, Optional<StructType> declared, String option, String... choices) {
    Optional<String> listed = options.take(option);
    if (listed.isPresent() && !declared.isPresent()) {
      throw options.invalid("'" + option + "' counts only with 'schema'");
    }
    Map<String, String> modes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String entry : listed.map(text -> text.split(",", -1)).orElse(new String[0])) {
      int split = entry.lastIndexOf('=');
      String column = split < 0 ? ANY_COLUMN : entry.substring(0, split).trim();
      String mode = entry.substring(split + 1).trim().toLowerCase(Locale.ROOT);
      if (!Arrays.asList(choices).contains(mode)
          || (split >= 0 && FieldPath.indexOf(declared.get(), column) < 0)
          || modes.put(column, mode) != null) {
        throw options.invalid(
            "'"
                + option
                + "' cannot have '"
                + entry.trim()
                + "'. It lists one of "
                + String.join(", ", choices)
                + ", once for all columns and as column=value for those that differ");
      }
    }
    return modes;
  }

  /** Empty if the option does not say. */
  private static String modeOf(Map<String, String> modes, String column) {
    return modes.getOrDefault(column, modes.getOrDefault(ANY_COLUMN, ""));
  }

  private static TimeUnit unit(String name) {
    return TimeUnit.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** The type of a value that came without a schema. */
  WireType assumed(Object value, String column, DataType wanted) {
    if (wanted instanceof DecimalType && value instanceof Map) {
      return WireType.SCALED_DECIMAL;
    }
    if (wanted instanceof NumericType && value instanceof String && !NOT_FINITE.contains(value)) {
      String mode = modeOf(decimals, column);
      if (mode.equals("precise") && wanted instanceof DecimalType) {
        return WireType.decimal(((DecimalType) wanted).scale(), wanted);
      }
      // Any other text is the event's fault, as no option would make a number of it.
      if (!mode.equals("string") && DECIMAL_TEXT.matcher((String) value).matches()) {
        require(
            !mode.isEmpty(),
            column,
            "a number as text",
            DECIMALS,
            "the connector's, which is 'precise' by default");
        require(
            !mode.equals("precise"),
            column,
            "a decimal without its scale",
            "schema",
            "have its DECIMAL type in the database");
      }
    }
    if (value instanceof Number
        && (wanted instanceof TimestampType || wanted instanceof TimestampNTZType)) {
      String unit = modeOf(units, column);
      require(
          !unit.isEmpty(),
          column,
          "a time without its unit",
          UNITS,
          "milliseconds, microseconds or nanoseconds");
      return WireType.timestamp(unit(unit));
    }
    String named = wanted instanceof LongType ? units.get(column) : null;
    return named == null ? WireType.UNKNOWN : WireType.time(unit(named));
  }

  /** The bytes that the connector has written as text. */
  byte[] bytes(String text, String column) {
    String mode = modeOf(binaries, column);
    require(
        !mode.isEmpty(),
        column,
        "bytes as text",
        BINARIES,
        "the connector's, which is 'bytes' by default");
    return mode.equals("hex")
        ? fromHex(text)
        : (mode.endsWith("url-safe") ? Base64.getUrlDecoder() : Base64.getDecoder()).decode(text);
  }

  static byte[] fromHex(String text) {
    try {
      return org.apache.commons.codec.binary.Hex.decodeHex(text);
    } catch (org.apache.commons.codec.DecoderException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** The statement is at fault here, and not the event. */
  private static void require(
      boolean isKnown, String column, String found, String option, String value) {
    if (!isKnown) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          ReadNew.NAME,
          "an event has " + found + " in column " + column + ". Set '" + option + "' to " + value);
    }
  }
}
