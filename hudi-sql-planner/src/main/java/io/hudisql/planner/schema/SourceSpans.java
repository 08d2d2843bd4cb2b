package io.hudisql.planner.schema;

import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** What a hidden partition's value says of its source column. */
public final class SourceSpans {
  private final PartitionTransform transform;
  private final DataType type;
  private final int amount;

  public SourceSpans(PartitionTransform transform) {
    this.transform = transform;
    this.type = transform.source().type();
    this.amount = transform.amount();
  }

  /**
   * Two values of the source's type, between which lie all that give this one; none for a bucket.
   * It throws if there are none.
   */
  public List<Object> of(Object value) {
    switch (transform.kind()) {
      case YEARS:
        LocalDate year = LocalDate.of((Integer) value, 1, 1);
        return days(year, year.plusYears(1));
      case MONTHS:
        LocalDate month = LocalDate.parse(value + "-01");
        return days(month, month.plusMonths(1));
      case DAYS:
        LocalDate day = LocalDate.ofEpochDay((Integer) value);
        return days(day, day.plusDays(1));
      case HOURS:
        String text = value.toString();
        int dash = text.lastIndexOf('-');
        long hour =
            LocalDate.parse(text.substring(0, dash)).toEpochDay() * 24
                + Integer.parseInt(text.substring(dash + 1));
        return micros(hour, hour + 1);
      case TRUNCATE:
        return value instanceof UTF8String ? prefixed((UTF8String) value) : numbers(value);
      default:
        return Collections.emptyList();
    }
  }

  private List<Object> days(LocalDate first, LocalDate end) {
    return type instanceof DateType
        ? Arrays.asList(Math.toIntExact(first.toEpochDay()), Math.toIntExact(end.toEpochDay() - 1))
        : micros(first.toEpochDay() * 24, end.toEpochDay() * 24);
  }

  private static List<Object> micros(long firstHour, long endHour) {
    return Arrays.asList(
        Math.multiplyExact(firstHour, PartitionTransform.HOUR_MICROS),
        Math.multiplyExact(endHour, PartitionTransform.HOUR_MICROS) - 1);
  }

  private List<Object> prefixed(UTF8String prefix) {
    if (prefix.numChars() < amount) {
      return Arrays.asList(prefix, prefix);
    }
    byte[] after = prefix.getBytes().clone();
    after[after.length - 1]++;
    return Arrays.asList(prefix, UTF8String.fromBytes(after));
  }

  private List<Object> numbers(Object least) {
    if (least instanceof Decimal) {
      return Arrays.asList(
          least,
          transform.decimal(
              transform.unscaled((Decimal) least).add(BigInteger.valueOf(amount - 1L))));
    }
    long first = ((Number) least).longValue();
    return Arrays.asList(
        integral(first), integral(Math.min(first, Long.MAX_VALUE - amount + 1) + amount - 1));
  }

  /** The nearest value of the source's type. */
  public Object integral(long number) {
    int bytes = type.defaultSize();
    long most = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * bytes);
    long nearest = Math.max(-most - 1, Math.min(most, number));
    switch (bytes) {
      case Byte.BYTES:
        return (byte) nearest;
      case Short.BYTES:
        return (short) nearest;
      case Integer.BYTES:
        return (int) nearest;
      default:
        return nearest;
    }
  }
}
