package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.greatest;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.SparkAdapter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;

/** A value of a database's rising column, and the conditions that compare rows with it. */
final class HighMark implements Comparable<HighMark> {
  private static final int SUMMER_TIME_SECONDS = 3600;

  private final Column column;
  private final DataType type;
  private final Object value;
  private final long slackMicros;

  HighMark(SparkSession session, Column column, StructField field, String text) {
    this.column = column;
    type = field.dataType();
    value = Constants.required(type, Exprs.text(text), "a value of " + field.name());
    slackMicros = type instanceof TimestampType ? slackMicros(session, (Long) value) : 0;
  }

  private HighMark(HighMark near, Object value) {
    this.column = near.column;
    this.type = near.type;
    this.value = value;
    this.slackMicros = near.slackMicros;
  }

  /** The greatest value below it. */
  HighMark previous() {
    if (type instanceof DecimalType) {
      BigDecimal exact =
          ((Decimal) value).toJavaBigDecimal().setScale(((DecimalType) type).scale());
      return new HighMark(this, Decimal.apply(exact.subtract(exact.ulp())));
    }
    long below = ((Number) value).longValue() - 1;
    return new HighMark(
        this,
        value instanceof Long
            ? (Object) below
            : value instanceof Integer
                ? (Object) (int) below
                : value instanceof Short ? (Object) (short) below : (Object) (byte) below);
  }

  /** As positions have it. */
  String text() {
    return withZone(plainText(), type);
  }

  /** As Spark spells it in UTC. */
  String plainText() {
    return Exprs.cast(Exprs.literal(value, type), DataTypes.StringType, "UTC", true)
        .eval(InternalRow.empty())
        .toString();
  }

  static String withZone(String plainText, DataType type) {
    return plainText + (type instanceof TimestampType ? "Z" : "");
  }

  @Override
  public int compareTo(HighMark other) {
    return type instanceof DecimalType
        ? ((Decimal) value).compare((Decimal) other.value)
        : Long.compare(((Number) value).longValue(), ((Number) other.value).longValue());
  }

  /** Spark may spell a timestamp in the session's zone, and the database read it in the JVM's. */
  private static long slackMicros(SparkSession session, long micros) {
    java.time.zone.ZoneRules written =
        DateTimeUtils.getZoneId(Sessions.conf(session).sessionLocalTimeZone()).getRules();
    java.time.zone.ZoneRules read = ZoneId.systemDefault().getRules();
    Instant moment = DateTimeUtils.microsToInstant(micros);
    long seconds =
        Math.abs(
            written.getOffset(moment).getTotalSeconds() - read.getOffset(moment).getTotalSeconds());
    boolean fixed = written.isFixedOffset() && read.isFixedOffset();
    return TimeUnit.SECONDS.toMicros(seconds + (fixed ? 0 : SUMMER_TIME_SECONDS));
  }

  /** For the database: it holds for the rows from the mark on, and perhaps for some before. */
  Column roughlyFrom() {
    return column.geq(shifted(-slackMicros));
  }

  Column roughlyUpTo() {
    return column.leq(shifted(slackMicros));
  }

  /** For the database too: it holds for no row up to the mark, and perhaps not for some above. */
  Column surelyAbove() {
    return column.gt(shifted(slackMicros));
  }

  Column surelyUpTo() {
    return column.leq(shifted(-slackMicros));
  }

  /** Whether the database compares rows with it just as Spark does. */
  boolean isExact() {
    return slackMicros == 0;
  }

  /** For Spark, as is the next. */
  Column isAt() {
    return unpushed().equalTo(shifted(0));
  }

  Column isAbove() {
    return unpushed().gt(shifted(0));
  }

  private Column unpushed() {
    return greatest(column, column);
  }

  /** A typed literal, which Spark's dialect writes into the query. */
  private Column shifted(long micros) {
    return SparkAdapter.LINE.column(
        Exprs.literal(micros == 0 ? value : (Object) ((Long) value + micros), type));
  }
}
