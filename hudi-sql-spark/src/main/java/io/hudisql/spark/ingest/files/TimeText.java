package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps in the pattern given, or in any spelling that has one meaning. */
final class TimeText implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int DATE_LENGTH = 10;
  private static final String TIME = "(?<time>[T,\\s].*)?";
  private static final List<Pattern> SPELLINGS =
      Stream.of(
              "(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)",
              "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)",
              "(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?(?<year>\\d{4})",
              "(?<day>\\d\\d?)[- ](?<month>[A-Za-z]{3,9})[- ,]+(?<year>\\d{4})",
              "(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})")
          .map(date -> Pattern.compile(date + TIME))
          .collect(Collectors.toList());
  private static final Pattern EITHER_ORDER =
      Pattern.compile("(\\d\\d?)[-/](\\d\\d?)[-/](?<year>\\d{4})" + TIME);
  private static final Pattern HALF_DAY =
      Pattern.compile("(?i)(0?[1-9]|1[0-2])(:[\\d:.]+)\\h*([AP])M");

  private final @Nullable String datePattern;
  private final @Nullable String timestampPattern;
  private final Locale locale;
  private final ZoneId zone;

  TimeText(SourceOptions options, String sessionZone) {
    datePattern = options.take("dateFormat").orElse(null);
    timestampPattern = options.take("timestampFormat", "timestampNTZFormat").orElse(null);
    Optional<String> language = options.take("locale");
    if (language.isPresent() && datePattern == null && timestampPattern == null) {
      throw options.invalid(
          "'locale' counts only for the names in a 'dateFormat' or 'timestampFormat'. For numbers, set 'decimalSeparator'");
    }
    locale =
        language.map(tag -> Locale.forLanguageTag(tag.trim().replace('_', '-'))).orElse(Locale.US);
    try {
      zone = DateTimeUtils.getZoneId(options.take("timeZone").orElse(sessionZone));
      Stream.of(datePattern, timestampPattern).filter(Objects::nonNull).forEach(this::formatter);
    } catch (IllegalArgumentException | DateTimeException invalid) {
      throw options
          .invalid("its time zone or a pattern is wrong: " + invalid.getMessage())
          .causedBy(invalid);
    }
  }

  private TimeText(ZoneId zone) {
    this.datePattern = null;
    this.timestampPattern = null;
    this.locale = Locale.US;
    this.zone = zone;
  }

  TimeText plain() {
    return new TimeText(zone);
  }

  String zone() {
    return zone.getId();
  }

  /** It throws an {@link IllegalArgumentException} or {@link DateTimeException} for other text. */
  Function<String, Object> parser(DataType type) {
    String pattern = type instanceof DateType ? datePattern : timestampPattern;
    DateTimeFormatter formatter = pattern == null ? null : formatter(pattern);
    UnaryOperator<String> toIso =
        formatter == null ? TimeText::iso : text -> iso(formatter.parse(text));
    if (type instanceof DateType) {
      return text -> days(toIso.apply(text));
    }
    return text -> {
      UTF8String iso = UTF8String.fromString(toIso.apply(text));
      return Scala.optional(
              type instanceof TimestampType
                  ? DateTimeUtils.stringToTimestamp(iso, zone)
                  : DateTimeUtils.stringToTimestampWithoutTimeZone(iso, false))
          .orElseThrow(IllegalArgumentException::new);
    };
  }

  private DateTimeFormatter formatter(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(locale)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** A time of day would be lost, so only midnight may follow the date. */
  private static int days(String iso) {
    if (iso.length() > DATE_LENGTH
        && !iso.substring(DATE_LENGTH).matches("[T ]0+(:00)*(\\.0+)?Z?")) {
      throw new IllegalArgumentException();
    }
    return (int)
        LocalDate.of(
                Integer.parseInt(iso.substring(0, 4)),
                Integer.parseInt(iso.substring(5, 7)),
                Integer.parseInt(iso.substring(8, DATE_LENGTH)))
            .toEpochDay();
  }

  private static String iso(TemporalAccessor parsed) {
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId stated = parsed.query(TemporalQueries.zone());
    if (time == null
        && (parsed.isSupported(ChronoField.HOUR_OF_AMPM)
            || parsed.isSupported(ChronoField.MINUTE_OF_HOUR))) {
      throw new Misfit("the pattern does not give the hour of the day: write H, or h with a");
    }
    return LocalDate.from(parsed)
        + (time == null
            ? ""
            : " "
                + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                + (stated == null ? "" : stated.getId()));
  }

  private static String iso(String text) {
    if (text.length() >= DATE_LENGTH
        && text.charAt(4) == '-'
        && text.charAt(7) == '-'
        && Character.isDigit(text.charAt(9))
        && Character.toUpperCase(text.charAt(text.length() - 1)) != 'M') {
      return text;
    }
    for (Pattern spelling : SPELLINGS) {
      Matcher date = spelling.matcher(text);
      if (date.matches()) {
        return iso(date, month(date.group("month")), Integer.parseInt(date.group("day")));
      }
    }

    Matcher date = EITHER_ORDER.matcher(text);
    if (!date.matches()) {
      throw new Misfit(
          text, "is no date of a known spelling. Set 'dateFormat' or 'timestampFormat'");
    }
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(2));
    if (first != second && Math.max(first, second) <= Month.DECEMBER.getValue()) {
      throw new Misfit(
          text, "may have the day or the month first. Set 'dateFormat' or 'timestampFormat'");
    }
    return iso(date, Math.min(first, second), Math.max(first, second));
  }

  private static String iso(Matcher date, int month, int day) {
    String time = date.group("time") == null ? "" : date.group("time").substring(1).trim();
    Matcher half = HALF_DAY.matcher(time);
    if (half.matches()) {
      time =
          (Integer.parseInt(half.group(1)) % 12 + (half.group(3).equalsIgnoreCase("P") ? 12 : 0))
              + half.group(2);
    }
    return LocalDate.of(Integer.parseInt(date.group("year")), month, day)
        + (time.isEmpty() ? "" : " " + time);
  }

  private static int month(String text) {
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .map(Month::getValue)
        .findAny()
        .orElseGet(() -> Integer.parseInt(text));
  }
}
