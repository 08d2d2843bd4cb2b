package io.hudisql.planner.scan;

import io.hudisql.planner.compat.Exprs;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value of a column in some files, in Catalyst's types. */
public final class Bounds {
  private final Object min;
  private final Object max;
  private final Comparator<Object> order;

  private Bounds(Object min, Object max, Comparator<Object> order) {
    this.min = min;
    this.max = max;
    this.order = order;
  }

  public static Optional<Bounds> of(
      @Nullable Object least, @Nullable Object greatest, DataType type) {
    Object min = toCatalyst(least, type);
    Object max = toCatalyst(greatest, type);
    return min == null || max == null
        ? Optional.empty()
        : Optional.of(new Bounds(min, max, TypeUtils.getInterpretedOrdering(type)));
  }

  /**
   * Null where the statistic cannot be trusted: floats hide NaN, and old indexes blur time units.
   */
  private static @Nullable Object toCatalyst(@Nullable Object value, DataType type) {
    if (value == null) {
      return null;
    }
    if (type instanceof IntegralType && (value instanceof Integer || value instanceof Long)) {
      return (value instanceof Long) == type.equals(DataTypes.LongType) && type.defaultSize() > 2
          ? value
          : Exprs.cast(Exprs.literal(value), type, "UTC", false).eval(InternalRow.empty());
    }
    if (type instanceof StringType && value instanceof CharSequence) {
      // Hudi merges ranges in UTF-16 order, which departs from Spark's at the surrogates.
      return value.toString().chars().allMatch(c -> c < Character.MIN_SURROGATE)
          ? UTF8String.fromString(value.toString())
          : null;
    }
    boolean exact =
        (type instanceof DecimalType && value instanceof BigDecimal)
            || (type instanceof BooleanType && value instanceof Boolean)
            || (type instanceof DateType && value instanceof LocalDate)
            || (type instanceof TimestampType && value instanceof Instant);
    return exact ? Exprs.literal(value).value() : null;
  }

  public Object min() {
    return min;
  }

  public Object max() {
    return max;
  }

  public int minVersus(Object value) {
    return Integer.signum(order.compare(min, value));
  }

  public int maxVersus(Object value) {
    return Integer.signum(order.compare(max, value));
  }

  public boolean mayHold(@Nullable Object value) {
    return value != null && minVersus(value) <= 0 && maxVersus(value) >= 0;
  }
}
