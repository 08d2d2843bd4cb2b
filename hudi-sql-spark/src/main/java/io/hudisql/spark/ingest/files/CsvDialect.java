package io.hudisql.spark.ingest.files;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.csv.CSVExprUtils;
import org.jspecify.annotations.Nullable;

/** How CSV is cut into cells: as the options say, and otherwise as a file's head shows. */
final class CsvDialect implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final char NONE = '\0';
  private static final int MAX_COLUMNS = 20_480;

  private final List<String> separators;
  private final char quote;
  private final char escape;
  private final char comment;
  private final String nullValue;
  private final @Nullable Boolean trimsStart;
  private final @Nullable Boolean trimsEnd;

  CsvDialect(SourceOptions options) {
    separators =
        options
            .take("sep", "delimiter")
            .map(CSVExprUtils::toDelimiterStr)
            .map(Arrays::asList)
            .orElse(Arrays.asList(",", ";", "\t", "|"));
    if (separators.contains("")) {
      throw options.invalid("'sep' is empty");
    }
    quote = character(options, "quote", '"');
    escape = character(options, "escape", NONE);
    comment = character(options, "comment", NONE);
    nullValue = options.take("nullValue").orElse("");
    trimsStart = options.flag("ignoreLeadingWhiteSpace").orElse(null);
    trimsEnd = options.flag("ignoreTrailingWhiteSpace").orElse(null);
  }

  private static char character(SourceOptions options, String name, char byDefault) {
    String given = options.take(name).orElse(String.valueOf(byDefault));
    if (given.length() > 1) {
      throw options.invalid("'" + name + "' must be one character");
    }
    return given.isEmpty() ? NONE : given.charAt(0);
  }

  /** The likeliest first. */
  List<String> separators() {
    return separators;
  }

  boolean isNull(@Nullable String cell) {
    return cell == null || cell.equals(nullValue);
  }

  /** Spreadsheets double a quote within quotes, and Spark puts a backslash before it. */
  CsvParserSettings settings(String head, String separator, CsvSpacing spacing) {
    CsvParserSettings doubling =
        settings(head, separator, spacing, escape == NONE ? quote : escape);
    if (escape != NONE || !(head.contains("\\" + quote) || head.contains("\\\\"))) {
      return doubling;
    }
    CsvParserSettings backslash = settings(head, separator, spacing, '\\');
    long advantage = wholeRecords(head, backslash) - wholeRecords(head, doubling);
    if (advantage == 0
        && !Arrays.deepEquals(
            records(head, backslash, Integer.MAX_VALUE).toArray(),
            records(head, doubling, Integer.MAX_VALUE).toArray())
        && !head.contains("\\" + quote)) {
      throw new Misfit(
          "two backslashes within quotes may stand for one. Set 'escape' to a backslash if Spark wrote the file, or else to the quote");
    }
    return advantage > 0 ? backslash : doubling;
  }

  /** The head's first records, each as it reads if the file is spaced as that record is. */
  List<Candidate> candidates(String head, String separator, int limit) {
    Map<CsvSpacing, CsvParserSettings> settings = new EnumMap<>(CsvSpacing.class);
    Map<CsvSpacing, List<String[]>> records = new EnumMap<>(CsvSpacing.class);
    Function<CsvSpacing, CsvParserSettings> settingsFor =
        spacing -> settings.computeIfAbsent(spacing, unused -> settings(head, separator, spacing));
    Function<CsvSpacing, List<String[]>> recordsFor =
        spacing ->
            records.computeIfAbsent(
                spacing, unused -> records(head, settingsFor.apply(spacing), limit));
    List<Candidate> candidates = new ArrayList<>();
    for (String[] cells : recordsFor.apply(CsvSpacing.NONE)) {
      CsvSpacing spacing = CsvSpacing.of(cells);
      // Blank lines may be records under one spacing and not under another, so they do not count.
      if (!CsvHeader.isBlank(cells)) {
        List<String[]> rows = recordsFor.apply(spacing);
        IntStream.range(0, rows.size())
            .filter(row -> !CsvHeader.isBlank(rows.get(row)))
            .skip(candidates.size())
            .findFirst()
            .ifPresent(
                row ->
                    candidates.add(new Candidate(spacing, settingsFor.apply(spacing), rows, row)));
      }
    }
    return candidates;
  }

  /** A record that is not blank, among those that the same settings give. */
  static final class Candidate {
    final CsvSpacing spacing;
    final CsvParserSettings settings;
    final List<String[]> rows;
    final int index;

    private Candidate(
        CsvSpacing spacing, CsvParserSettings settings, List<String[]> rows, int index) {
      this.spacing = spacing;
      this.settings = settings;
      this.rows = rows;
      this.index = index;
    }

    String[] cells() {
      return rows.get(index);
    }
  }

  static Misfit unclearSeparator() {
    return new Misfit("more than one separator fits its rows. Set 'sep'");
  }

  private CsvParserSettings settings(
      String head, String separator, CsvSpacing spacing, char quoteEscape) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(separator);
    settings.getFormat().setQuote(quote);
    settings.getFormat().setQuoteEscape(quoteEscape);
    settings.getFormat().setComment(comment);
    settings
        .getFormat()
        .setLineSeparator(head.contains("\r") && !head.contains("\n") ? "\r" : "\n");
    settings.setCommentProcessingEnabled(comment != NONE);
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setIgnoreLeadingWhitespaces(
        trimsStart == null ? spacing != CsvSpacing.NONE : trimsStart);
    settings.setIgnoreTrailingWhitespaces(
        trimsEnd == null ? spacing == CsvSpacing.AROUND : trimsEnd);
    settings.setEmptyValue("");
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(MAX_COLUMNS);
    settings.setInputBufferSize(32 << 10);
    settings.setReadInputOnSeparateThread(false);
    settings.setErrorContentLength(0);
    return settings;
  }

  /** The next record, or null. Any line may end in CRLF, whatever the others end in. */
  static String @Nullable [] next(CsvParser parser) {
    String[] cells = parser.parseNext();
    String last = cells == null ? null : cells[cells.length - 1];
    if (cells != null && last != null && last.endsWith("\r")) {
      cells[cells.length - 1] = last.length() == 1 ? null : last.substring(0, last.length() - 1);
    }
    return cells;
  }

  /** How many of the head's records parse and have the commonest number of cells. */
  private static long wholeRecords(String head, CsvParserSettings settings) {
    return records(head + "\n", settings, Integer.MAX_VALUE).stream()
        .filter(
            cells -> Arrays.stream(cells).noneMatch(cell -> cell != null && cell.endsWith("\n")))
        .collect(Collectors.groupingBy(cells -> cells.length, Collectors.counting()))
        .values()
        .stream()
        .reduce(0L, Math::max);
  }

  /** Those of a head, up to any that is malformed. Reading the file will report that one. */
  static List<String[]> records(String head, CsvParserSettings settings, int limit) {
    List<String[]> records = new ArrayList<>();
    CsvParser parser = new CsvParser(settings);
    try {
      parser.beginParsing(new StringReader(head));
      for (String[] cells = next(parser);
          cells != null && records.size() < limit;
          cells = next(parser)) {
        records.add(cells);
      }
      parser.stopParsing();
      return records;
    } catch (TextParsingException malformed) {
      return records;
    }
  }
}
