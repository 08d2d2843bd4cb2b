package io.hudisql.spark.ingest.files;

import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.time.DateTimeException;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.StringUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads values as people write them. Spark's readers would take 1,5 for 15, round what is too long
 * and guess at dates; here a value is read exactly or is a {@link Misfit}.
 */
final class TextValues implements Serializable {
  private static final long serialVersionUID = 1L;

  private final NumberText numbers;
  private final TimeText times;

  TextValues(SourceOptions options, String sessionZone) {
    this(new NumberText(options), new TimeText(options, sessionZone));
  }

  private TextValues(NumberText numbers, TimeText times) {
    this.numbers = numbers;
    this.times = times;
  }

  /** For a file whose separator suggests that its numbers have decimal commas. */
  TextValues distrustingPoints() {
    return new TextValues(numbers.distrustingPoints(), times);
  }

  /** For text that a program made of a typed value, whatever the options say. */
  TextValues plain() {
    return new TextValues(NumberText.PLAIN, times.plain());
  }

  String zone() {
    return times.zone();
  }

  /** Gives Catalyst's value. For other types than text, blank is NULL. */
  Function<String, @Nullable Object> parser(StructField column) {
    Function<String, @Nullable Object> parser = parser(column.dataType());
    return text -> {
      try {
        return parser.apply(text);
      } catch (Misfit misfit) {
        throw misfit.inColumn(column.name());
      }
    };
  }

  Function<String, @Nullable Object> parser(DataType type) {
    if (type instanceof VarcharType || type instanceof CharType) {
      int length =
          type instanceof CharType ? ((CharType) type).length() : ((VarcharType) type).length();
      return text -> withinLength(text, length, type);
    }
    if (type instanceof StringType) {
      return UTF8String::fromString;
    }
    Function<String, Object> parser = ofTrimmed(type);
    return text -> {
      String trimmed = trim(text);
      try {
        return trimmed.isEmpty() ? null : parser.apply(trimmed);
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException invalid) {
        throw notA(type, text);
      }
    };
  }

  private Function<String, Object> ofTrimmed(DataType type) {
    if (type instanceof NumericType) {
      return numbers.parser(type);
    }
    if (StorableTypes.isVariant(type)) {
      return SparkAdapter.LINE::variantOf;
    }
    if (type instanceof DatetimeType) {
      return times.parser(type);
    }
    return text -> {
      UTF8String word = UTF8String.fromString(text);
      boolean isTrue = StringUtils.isTrueString(word);
      if (type instanceof BooleanType && (isTrue || StringUtils.isFalseString(word))) {
        return isTrue;
      }
      throw notA(type, text);
    };
  }

  private static UTF8String withinLength(String text, int length, DataType type) {
    UTF8String value = UTF8String.fromString(text);
    if (text.length() > length && value.trimRight().numChars() > length) {
      throw notA(type, text);
    }
    return value;
  }

  static Misfit notA(DataType type, String text) {
    return new Misfit(text, "does not fit " + type.sql());
  }

  static String trim(String text) {
    return text.replace('\u00a0', ' ').trim();
  }
}
