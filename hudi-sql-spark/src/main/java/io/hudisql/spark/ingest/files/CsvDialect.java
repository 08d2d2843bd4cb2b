package io.hudisql.spark.ingest.files;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.csv.CSVExprUtils;
import org.jspecify.annotations.Nullable;

/** What the options say of how CSV is cut into cells. {@link CsvHead} works out the rest. */
final class CsvDialect implements Serializable {
  private static final long serialVersionUID = 1L;
  static final char NONE = '\0';
  private static final int MAX_COLUMNS = 20_480;

  /** The likeliest first. */
  final List<String> separators;

  final char quote;
  final char escape;
  final int skippedRows;
  final boolean hasHeader;
  final char comment;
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
    String skipped = options.take("skipRows").orElse("0").trim();
    if (!skipped.matches("\\d{1,3}")) {
      throw options.invalid("'skipRows' must be from 0 to 999");
    }
    skippedRows = Integer.parseInt(skipped);
    hasHeader = options.flag("header", true);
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

  boolean isNull(@Nullable String cell) {
    return cell == null || cell.equals(nullValue);
  }

  CsvParserSettings settings(String lineEnd, String separator, Spacing spacing, char quoteEscape) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(separator);
    settings.getFormat().setQuote(quote);
    settings.getFormat().setQuoteEscape(quoteEscape);
    settings.getFormat().setComment(comment);
    settings.getFormat().setLineSeparator(lineEnd);
    settings.setCommentProcessingEnabled(comment != NONE);
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setIgnoreLeadingWhitespaces(trimsStart == null ? spacing != Spacing.NONE : trimsStart);
    settings.setIgnoreTrailingWhitespaces(trimsEnd == null ? spacing == Spacing.AROUND : trimsEnd);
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

  static boolean isBlank(String[] cells) {
    for (String cell : cells) {
      if (cell != null && !TextValues.trim(cell).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** The spaces that someone has typed beside each separator, which belong to no value. */
  enum Spacing {
    NONE,
    AFTER,
    AROUND;

    /** Of a row that was cut at its separators alone. One of them may trail it. */
    static Spacing of(String[] cells) {
      int width = cells[cells.length - 1] == null ? cells.length - 1 : cells.length;
      boolean after = width > 1;
      boolean before = true;
      for (int i = 1; i < width; i++) {
        after &= cells[i] != null && cells[i].startsWith(" ");
        before &= cells[i - 1] != null && cells[i - 1].endsWith(" ");
      }
      return !after ? NONE : before ? AROUND : AFTER;
    }
  }
}
