package io.hudisql.planner.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.Year;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;

/** Expressions of one field whose range follows from the field's. */
final class RisingExpressions {
  /** No change of a zone's offset has moved its clocks further. */
  private static final long SHIFT_MICROS = TimeUnit.DAYS.toMicros(2);

  private RisingExpressions() {}

  /** Whether the expression never falls as its field rises, apart from where clocks are set. */
  static boolean keepsOrder(Expression expression) {
    if (expression instanceof BoundReference) {
      return true;
    }
    boolean rises = expression instanceof Year;
    if (expression instanceof Cast) {
      DataType from = expression.children().head().dataType();
      DataType to = expression.dataType();
      rises =
          (isTime(from) && isTime(to))
              || (from instanceof IntegralType
                  && to instanceof IntegralType
                  && from.defaultSize() <= to.defaultSize())
              || (to instanceof DecimalType && ((DecimalType) to).isWiderThan(from));
    }
    return (rises || expression instanceof TruncDate || expression instanceof TruncTimestamp)
        && Scala.stream(expression.children())
            .allMatch(
                part ->
                    !Exprs.contains(part, BoundReference.class::isInstance)
                        || (!(part.dataType() instanceof StringType) && keepsOrder(part)));
  }

  private static boolean isTime(DataType type) {
    return type.typeName().matches("date|timestamp(_ntz)?");
  }

  /** The least and the greatest value of such an expression over a span, on rows of that width. */
  static List<Object> ends(Expression side, List<Object> span, int width) {
    List<Object> ends = new ArrayList<>(span);
    if (!span.isEmpty()
        && span.get(0) instanceof Long
        && Exprs.contains(side, part -> setsClocksNear(part, span))) {
      ends.set(0, Math.subtractExact((Long) span.get(0), SHIFT_MICROS));
      ends.set(1, Math.addExact((Long) span.get(1), SHIFT_MICROS));
    }
    ends.replaceAll(
        end ->
            Objects.requireNonNull(
                side.eval(new GenericInternalRow(Collections.nCopies(width, end).toArray()))));
    return ends;
  }

  private static boolean setsClocksNear(Expression part, List<Object> span) {
    if (!(part instanceof TimeZoneAwareExpression) || !isTime(part.dataType())) {
      return false;
    }
    ZoneOffsetTransition next =
        ZoneId.of(((TimeZoneAwareExpression) part).timeZoneId().get(), ZoneId.SHORT_IDS)
            .getRules()
            .nextTransition(Instant.ofEpochMilli(((Long) span.get(0) - SHIFT_MICROS) / 1000));
    return next != null
        && next.getInstant().toEpochMilli() <= ((Long) span.get(1) + SHIFT_MICROS) / 1000;
  }
}
