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
import java.util.List;
import java.util.stream.Collectors;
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
  private final boolean trimsStart;
  private final boolean trimsEnd;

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
    trimsStart = options.flag("ignoreLeadingWhiteSpace", false);
    trimsEnd = options.flag("ignoreTrailingWhiteSpace", false);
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
  CsvParserSettings settings(String head, String separator) {
    CsvParserSettings doubling = settings(head, separator, escape == NONE ? quote : escape);
    if (escape != NONE || !(head.contains("\\" + quote) || head.contains("\\\\"))) {
      return doubling;
    }
    CsvParserSettings backslash = settings(head, separator, '\\');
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

  static Misfit unclearSeparator() {
    return new Misfit("more than one separator fits its rows. Set 'sep'");
  }

  private CsvParserSettings settings(String head, String separator, char quoteEscape) {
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
    settings.setIgnoreLeadingWhitespaces(trimsStart);
    settings.setIgnoreTrailingWhitespaces(trimsEnd);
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
