package io.hudisql.spark.scan;

import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.spark.compat.Constants;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.time.Instant;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** From the ways to name a point in a table's history to the table at that point. */
public final class TimeTravel {
  private TimeTravel() {}

  public static HudiTable toVersion(HudiTable table, String version) {
    return table.asOf(generationsOf(table).named(version).snapshot());
  }

  public static HudiTable toTimestamp(HudiTable table, long micros) {
    return table.asOf(
        generationsOf(table).asOf(versions -> instantOf(versions, micros)).snapshot());
  }

  public static HudiTable toTime(HudiTable table, Expression time) {
    return table.asOf(generationsOf(table).asOf(versions -> instantOf(versions, time)).snapshot());
  }

  private static Generations generationsOf(HudiTable table) {
    return new Generations(new Versions(table.snapshot()));
  }

  /** The options of {@code spark.read...table}, which Spark 3.5 itself would ignore. */
  public static Optional<HudiTable> byOption(HudiTable table, CaseInsensitiveStringMap options) {
    String version = options.get(Setting.VERSION_AS_OF.key());
    String time = options.get(Setting.TIMESTAMP_AS_OF.key());
    if (version != null && time != null) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "time travel", "give versionAsOf or timestampAsOf, not both");
    }
    return version != null
        ? Optional.of(toVersion(table, version))
        : Optional.ofNullable(time).map(given -> toTime(table, Exprs.text(given)));
  }

  /** Whether the value is one of Hudi's own spellings of a time, which are all digits. */
  public static boolean isInDigits(Expression time) {
    return (time.dataType() instanceof StringType || time.dataType() instanceof IntegralType)
        && time.foldable()
        && Constants.as(DataTypes.StringType, time, "a time")
            .filter(text -> text.toString().matches("\\d{10}|\\d{13,14}|\\d{17}"))
            .isPresent();
  }

  /** An instant, seconds or milliseconds since 1970, or whatever Spark takes for a timestamp. */
  public static String instantOf(Versions versions, Expression time) {
    if (!isInDigits(time)) {
      return instantOf(versions, Constants.timestamp(time));
    }
    String digits = Constants.text(time, "a time");
    if (digits.length() <= 13) {
      return versions.spell(
          Instant.ofEpochMilli(Long.parseLong(digits) * (digits.length() == 10 ? 1000 : 1)));
    }
    if (!versions.find(digits).isPresent() && !versions.momentOf(digits).isPresent()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "a time", digits + " is not of the form yyyyMMddHHmmssSSS");
    }
    return digits;
  }

  private static String instantOf(Versions versions, long micros) {
    return versions.spell(Instant.ofEpochMilli(Math.floorDiv(micros, 1000L)));
  }
}
