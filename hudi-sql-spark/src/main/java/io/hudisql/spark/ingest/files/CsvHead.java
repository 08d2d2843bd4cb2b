package io.hudisql.spark.ingest.files;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import io.hudisql.spark.ingest.files.CsvDialect.Spacing;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The first characters of a CSV file, which show its header, separator, spacing and escape.
 * Univocity's own detection knows no titles, and guesses where we must refuse.
 */
final class CsvHead {
  private static final int ROWS_SEARCHED = 30;
  private static final int ROWS_JUDGED = 200;

  /** The length of the lines that the options say to skip. */
  final int skippedChars;

  private final String text;
  private final CsvDialect dialect;
  private final String lineEnd;

  /** One of the first rows that are not blank, as it reads if the file is spaced as it is. */
  static final class Row {
    final Spacing spacing;
    final CsvParserSettings settings;
    final int rowsAbove;
    final List<String> names;

    /** Whether more than half of the rows from here on are as wide. */
    private final boolean isTypical;

    private Row(Spacing spacing, CsvParserSettings settings, List<String[]> rows, int index) {
      this.spacing = spacing;
      this.settings = settings;
      rowsAbove = index;
      names =
          Arrays.stream(rows.get(index))
              .map(cell -> cell == null ? "" : TextValues.trim(cell))
              .collect(Collectors.toList());
      long asWide = rows.stream().skip(index).filter(row -> row.length == names.size()).count();
      isTypical = 2 * asWide > rows.size() - index;
    }

    private long count(Predicate<String> test) {
      return names.stream().filter(name -> !name.isEmpty() && test.test(name)).count();
    }
  }

  CsvHead(String whole, CsvDialect dialect) {
    String[] parts = whole.split("\\r\\n?|\\n", dialect.skippedRows + 1);
    text = parts.length > dialect.skippedRows ? parts[dialect.skippedRows] : "";
    skippedChars = whole.length() - text.length();
    this.dialect = dialect;
    lineEnd = text.contains("\r") && !text.contains("\n") ? "\r" : "\n";
  }

  boolean isEmpty() {
    return text.matches("[\\s,;]*");
  }

  /** The first of the rows with the most cells that name columns. */
  Row headerWith(FieldNames columns) {
    Row best = null;
    long mostNames = 0;
    for (String separator : dialect.separators) {
      long widestAbove = 0;
      for (Row row : firstRows(separator)) {
        long names = row.count(name -> columns.find(name) >= 0);
        long width = row.count(any -> true);
        // Unless this one is surely the header, a row as wide as it may be data and not a title.
        if (names > mostNames && (names > 1 || widestAbove < width || widestAbove <= 1)) {
          best = row;
          mostNames = names;
        }
        widestAbove = Math.max(widestAbove, width);
      }
    }
    if (best == null) {
      throw new Misfit(
          "no header with any of the columns "
              + columns
              + " was found. It begins "
              + Misfit.quoted(text.trim().split("[\\r\\n]", 2)[0])
              + ". For another separator set 'sep'; for a title, 'skipRows'; for a file in the columns' order, set 'header' to false");
    }
    return best;
  }

  /** With no names to go by: the first typical row of several cells, or else the first row. */
  Optional<Row> likeliestHeader() {
    List<Row> rows = new ArrayList<>();
    dialect.separators.forEach(separator -> rows.addAll(firstRows(separator)));
    // A title has one cell, though a spreadsheet pads it with empty ones.
    TreeMap<Integer, List<Row>> typical =
        rows.stream()
            .filter(row -> row.isTypical && row.count(any -> true) > 1 && !isStray(row))
            .collect(
                Collectors.groupingBy(row -> row.rowsAbove, TreeMap::new, Collectors.toList()));
    return typical.isEmpty()
        ? rows.stream().findFirst()
        : Optional.of(only(typical.firstEntry().getValue()));
  }

  /** Below a row of one cell, a lone wider one may be a value. Blank rows show the width too. */
  private boolean isStray(Row row) {
    return row.rowsAbove > 0
        && rows(text, row.settings, 2, cells -> cells.length == row.names.size()).size() < 2;
  }

  /** For a file without a header: by the separator that gives the first row so many cells. */
  CsvParserSettings settingsForWidth(int width) {
    for (String separator : dialect.separators) {
      if (StringUtils.containsOnly(text, separator + " \r\n")) {
        return settings(separator, Spacing.NONE);
      }
    }
    List<CsvParserSettings> all =
        dialect.separators.stream().map(this::withoutHeader).collect(Collectors.toList());
    List<CsvParserSettings> fitting = new ArrayList<>(all);
    fitting.removeIf(settings -> rows(settings, 1).stream().noneMatch(row -> row.length == width));
    return fitting.isEmpty() ? all.get(0) : width == 1 ? fitting.get(0) : only(fitting);
  }

  /** With no header to show the spacing, all of the first rows must have it. */
  private CsvParserSettings withoutHeader(String separator) {
    return firstRows(separator).stream()
        .min(Comparator.comparing(row -> row.spacing))
        .map(row -> row.settings)
        .orElseGet(() -> settings(separator, Spacing.NONE));
  }

  private static <T> T only(List<T> bySeparator) {
    if (bySeparator.size() > 1) {
      throw new Misfit("more than one separator fits its rows. Set 'sep'");
    }
    return bySeparator.get(0);
  }

  private List<Row> firstRows(String separator) {
    CsvParserSettings plain = settings(separator, Spacing.NONE);
    List<String[]> unspaced = rows(plain, ROWS_SEARCHED);
    List<Row> found = new ArrayList<>();
    IntStream.range(0, unspaced.size())
        .boxed()
        .collect(Collectors.groupingBy(index -> Spacing.of(unspaced.get(index))))
        .forEach(
            (spacing, indexes) -> {
              CsvParserSettings settings =
                  spacing == Spacing.NONE ? plain : settings(separator, spacing);
              List<String[]> rows =
                  spacing == Spacing.NONE ? unspaced : rows(settings, ROWS_SEARCHED);
              indexes.removeIf(index -> index >= rows.size());
              indexes.forEach(index -> found.add(new Row(spacing, settings, rows, index)));
            });
    found.sort(Comparator.comparingInt(row -> row.rowsAbove));
    return found;
  }

  /** Spreadsheets double a quote within quotes, and Spark puts a backslash before it. */
  private CsvParserSettings settings(String separator, Spacing spacing) {
    Function<Character, CsvParserSettings> escaping =
        escape -> dialect.settings(lineEnd, separator, spacing, escape);
    boolean escapesQuote = text.contains("\\" + dialect.quote);
    if (dialect.escape != CsvDialect.NONE || !(escapesQuote || text.contains("\\\\"))) {
      return escaping.apply(dialect.escape == CsvDialect.NONE ? dialect.quote : dialect.escape);
    }
    List<String[]> doubling =
        rows(text + lineEnd, escaping.apply(dialect.quote), Integer.MAX_VALUE, CsvHead::isFilled);
    List<String[]> backslash =
        rows(text + lineEnd, escaping.apply('\\'), Integer.MAX_VALUE, CsvHead::isFilled);
    long advantage = countWhole(backslash) - countWhole(doubling);
    if (advantage == 0
        && !escapesQuote
        && !Arrays.deepEquals(backslash.toArray(), doubling.toArray())) {
      throw new Misfit(
          "two backslashes within quotes may stand for one. Set 'escape' to a backslash if Spark wrote the file, or else to the quote");
    }
    return escaping.apply(advantage > 0 ? '\\' : dialect.quote);
  }

  /** How many of the rows have the commonest number of cells, and no quote that stays open. */
  private static long countWhole(List<String[]> rows) {
    return rows.stream()
        .filter(
            cells -> Arrays.stream(cells).noneMatch(cell -> cell != null && cell.endsWith("\n")))
        .collect(Collectors.groupingBy(cells -> cells.length, Collectors.counting()))
        .values()
        .stream()
        .reduce(0L, Math::max);
  }

  boolean suggestsDecimalCommas(CsvParserSettings settings) {
    return settings.getFormat().getDelimiterString().equals(";")
        || cells(settings, ROWS_JUDGED).anyMatch(NumberText::hasDecimalComma);
  }

  Stream<String> cells(CsvParserSettings settings, int rows) {
    return rows(settings, rows).stream().flatMap(Arrays::stream).filter(Objects::nonNull);
  }

  /** Those that are not blank, up to any that is malformed. Reading the file will report that. */
  List<String[]> rows(CsvParserSettings settings, int limit) {
    return rows(text, settings, limit, CsvHead::isFilled);
  }

  private static boolean isFilled(String[] cells) {
    return !CsvDialect.isBlank(cells);
  }

  private static List<String[]> rows(
      String text, CsvParserSettings settings, int limit, Predicate<String[]> wanted) {
    List<String[]> rows = new ArrayList<>();
    CsvParser parser = new CsvParser(settings);
    try {
      parser.beginParsing(new StringReader(text));
      for (String[] cells = CsvDialect.next(parser);
          cells != null && rows.size() < limit;
          cells = CsvDialect.next(parser)) {
        if (wanted.test(cells)) {
          rows.add(cells);
        }
      }
      return rows;
    } catch (TextParsingException malformed) {
      return rows;
    }
  }
}
