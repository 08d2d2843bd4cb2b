package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.jspecify.annotations.Nullable;

/** Reads numbers with a decimal point or comma, and with or without groups of thousands. */
final class NumberText implements Serializable {
  static final NumberText PLAIN = new NumberText(Optional.of('.'), false);

  private static final long serialVersionUID = 1L;
  private static final char UNSTATED = 0;
  private static final char MINUS_SIGN = '\u2212';
  private static final int MAX_LENGTH = 400;
  private static final int MAX_DIGITS = 38;
  private static final Pattern EITHER_WAY = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([., '\u2019\u202f])\\d{3}(\\1\\d{3})*");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[+-]?[\\d.]+,\\d+");

  private final char separator;
  private final boolean pointMayGroup;

  NumberText(SourceOptions options) {
    this(stated(options), false);
  }

  private NumberText(Optional<Character> separator, boolean pointMayGroup) {
    this.separator = separator.orElse(UNSTATED);
    this.pointMayGroup = pointMayGroup;
  }

  private static Optional<Character> stated(SourceOptions options) {
    Optional<String> given = options.take("decimalSeparator");
    if (given.isPresent() && !given.get().matches("[.,]")) {
      throw options.invalid("'decimalSeparator' must be '.' or ','");
    }
    return given.map(text -> text.charAt(0));
  }

  /** Whether the text can only be a number with a decimal comma. */
  static boolean hasDecimalComma(@Nullable String text) {
    return text != null
        && DECIMAL_COMMA.matcher(text).matches()
        && !EITHER_WAY.matcher(text).matches();
  }

  NumberText distrustingPoints() {
    return separator == UNSTATED ? new NumberText(Optional.empty(), true) : this;
  }

  /**
   * It throws an {@link IllegalArgumentException} or {@link ArithmeticException} for other text.
   */
  Function<String, Object> parser(DataType type) {
    Function<String, Object> parser = ofHyphenated(type);
    return text -> parser.apply(text.replace(MINUS_SIGN, '-'));
  }

  private Function<String, Object> ofHyphenated(DataType type) {
    if (type instanceof DecimalType) {
      DecimalType decimal = (DecimalType) type;
      return text -> {
        BigDecimal value = exact(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        require(value.precision() <= decimal.precision());
        return Decimal.apply(value, decimal.precision(), decimal.scale());
      };
    }
    if (type instanceof DoubleType) {
      return text -> approximate(text, Double::parseDouble);
    }
    if (type instanceof FloatType) {
      return text -> (float) approximate(text, Float::parseFloat);
    }
    if (type instanceof LongType) {
      return this::whole;
    }
    return text -> {
      int value = Math.toIntExact(whole(text));
      if (type instanceof IntegerType) {
        return value;
      }
      require(value == (type instanceof ShortType ? (short) value : (byte) value));
      return type instanceof ShortType ? (Object) (short) value : (Object) (byte) value;
    };
  }

  private long whole(String text) {
    if (consistsOf(text, "+-")) {
      return Long.parseLong(text);
    }

    // 1.000 is a whole number in both readings, so no error would show the wrong one.
    return distrustingPoints().exact(text).longValueExact();
  }

  private BigDecimal exact(String text) {
    BigDecimal value = new BigDecimal(withPoint(text));
    if (this != PLAIN && value.scale() < 0 && text.contains("E+")) {
      throw new Misfit(
          text,
          "is how a spreadsheet shows a number that it has rounded: its last digits are missing");
    }
    // An exponent could ask for any number of digits.
    require(value.scale() < MAX_LENGTH && (long) value.precision() - value.scale() <= MAX_DIGITS);
    return value;
  }

  private double approximate(String text, ToDoubleFunction<String> parser) {
    if (Character.isLetter(text.charAt(text.length() - 1))) {
      Object notFinite = Cast.processFloatingPointSpecialLiterals(text, false);
      require(notFinite != null);
      return (Double) notFinite;
    }
    String plain = withPoint(text);
    require(consistsOf(plain, "+-.eE"));
    double value = parser.applyAsDouble(plain);
    require(!Double.isInfinite(value));
    return value;
  }

  /** The number as Java spells it. */
  private String withPoint(String text) {
    require(text.length() <= MAX_LENGTH);
    if (separator != ','
        && !pointMayGroup
        && consistsOf(text, "+-.eE")
        && text.indexOf('.') == text.lastIndexOf('.')) {
      return text;
    }
    if (separator == UNSTATED && EITHER_WAY.matcher(text).matches()) {
      throw new Misfit(
          text, "may be a fraction or thousands. Set 'decimalSeparator' to '.' or ','");
    }
    int last = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
    boolean hasFraction =
        last >= 0
            && (separator == UNSTATED
                ? text.indexOf(text.charAt(last)) == last
                : text.charAt(last) == separator);
    String whole = hasFraction ? text.substring(0, last) : text;
    if (!consistsOf(whole, "+-eE")) {
      Matcher groups = GROUPED.matcher(whole);
      require(groups.matches() && groups.group(1).charAt(0) != separator);
      whole = whole.replace(groups.group(1), "");
    }
    return hasFraction ? whole + "." + text.substring(last + 1) : whole;
  }

  private static boolean consistsOf(String text, String besideDigits) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if ((next < '0' || next > '9') && besideDigits.indexOf(next) < 0) {
        return false;
      }
    }
    return true;
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new NumberFormatException();
    }
  }
}
