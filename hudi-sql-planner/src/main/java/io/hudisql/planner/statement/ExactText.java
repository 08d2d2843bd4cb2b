package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;

/** Whether text spells a value of a type, so that a cast neither guesses nor drops any of it. */
final class ExactText {
  private static final String DAY = "(\\d{4})-(\\d\\d?)-(\\d\\d?)";
  private static final Pattern DATE = Pattern.compile(DAY + "([ T]00?(:00){1,2}(\\.0+)?)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          DAY + "(?:[ T](\\d\\d?):(\\d\\d)(?::\\d\\d(?:\\.\\d{1,6}0*)?(?<zone> ?[-+A-Z]\\S*)?)?)?");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|[+-]?Infinity");

  private ExactText() {}

  static boolean canSpell(DataType type) {
    return type instanceof NumericType
        || type instanceof BooleanType
        || type instanceof DateType
        || type.typeName().startsWith("timestamp");
  }

  static boolean spells(String text, DataType type, String zone) {
    try {
      Object value = Exprs.cast(Exprs.text(text), type, zone, true).eval(InternalRow.empty());
      return value != null
          && (type instanceof BooleanType
              || (type instanceof NumericType ? isNumber(text, value) : isTime(text, type, zone)));
    } catch (RuntimeException malformed) {
      return false;
    }
  }

  private static boolean isNumber(String text, Object value) {
    if (!NUMBER.matcher(text).matches()) {
      return NOT_FINITE.matcher(text).matches();
    }
    BigDecimal spelled = new BigDecimal(text).stripTrailingZeros();
    // 0.1 has no binary form, so a floating-point number need only give the written digits back.
    BigDecimal stored =
        value instanceof Double || value instanceof Float
            ? new BigDecimal(((Number) value).doubleValue())
                .round(new MathContext(spelled.precision(), RoundingMode.HALF_EVEN))
            : new BigDecimal(value.toString());
    return stored.compareTo(spelled) == 0;
  }

  private static boolean isTime(String text, DataType type, String zone) {
    Matcher parts = (type instanceof DateType ? DATE : TIMESTAMP).matcher(text);
    if (!parts.matches()) {
      return false;
    }
    LocalDate day = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
    if (type instanceof DateType || parts.group(4) == null) {
      return true;
    }
    boolean hasZone = type instanceof TimestampType;
    if (parts.group("zone") != null) {
      return hasZone;
    }
    // Clocks skip an hour when summer time begins.
    LocalDateTime time = day.atTime(number(parts, 4), number(parts, 5));
    return !hasZone
        || !TimeZone.getTimeZone(zone).toZoneId().getRules().getValidOffsets(time).isEmpty();
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}
