package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.greatest;

import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.session.Sessions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampType;

/** A value of a database's rising column, and the conditions that compare rows with it. */
final class HighMark {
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

  /** For Spark, as are the two that follow. */
  Column isAt() {
    return unpushed().equalTo(shifted(0));
  }

  Column isAbove() {
    return unpushed().gt(shifted(0));
  }

  Column isBelow() {
    return unpushed().lt(shifted(0));
  }

  private Column unpushed() {
    return greatest(column, column);
  }

  /** A typed literal, which Spark's dialect writes into the query. */
  private Column shifted(long micros) {
    return SparkAdapter.column(
        Exprs.literal(micros == 0 ? value : (Object) ((Long) value + micros), type));
  }
}
