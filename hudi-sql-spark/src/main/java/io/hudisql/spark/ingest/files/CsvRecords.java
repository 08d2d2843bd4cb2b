package io.hudisql.spark.ingest.files;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one CSV text. Empty rows are skipped, and all others must have the header's width.
 */
final class CsvRecords implements TextFormat.Records {
  /** A line put after the text. An open quote swallows it, and the parser would not say so. */
  private static final String END = "\uffff";

  private final CsvParser parser;
  private final CsvDialect dialect;
  private final List<String> header;
  private final int[] columns;
  private final List<Function<String, @Nullable Object>> parsers = new ArrayList<>();
  private final @Nullable Object[] startingRow;
  private final boolean ignoresUnknown;
  private int toSkip;

  /**
   * @param columns for each cell of a row, its column or {@link FieldNames#NONE}
   */
  CsvRecords(
      Reader text,
      CsvParserSettings settings,
      CsvDialect dialect,
      int toSkip,
      List<String> header,
      int[] columns,
      Reading reading,
      TextValues values,
      @Nullable Object[] startingRow) {
    this.dialect = dialect;
    this.toSkip = toSkip;
    this.header = header;
    this.columns = columns;
    this.startingRow = startingRow;
    this.ignoresUnknown = reading.ignoresUnknown();
    Arrays.stream(reading.declared().fields())
        .forEach(column -> parsers.add(values.parser(column)));
    parser = new CsvParser(settings);
    String lineEnd = settings.getFormat().getLineSeparatorString();
    parser.beginParsing(new SequenceReader(text, new StringReader(lineEnd + END + lineEnd)));
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    while (true) {
      String[] cells = parse();
      if (cells.length == 1 && END.equals(cells[0])) {
        return null;
      }
      if (toSkip > 0) {
        toSkip--;
      } else if (!CsvHeader.isBlank(cells) && !repeatsHeader(cells)) {
        return row(cells);
      }
    }
  }

  private String[] parse() {
    String[] cells;
    try {
      cells = CsvDialect.next(parser);
    } catch (TextParsingException malformed) {
      if (String.valueOf(malformed.getMessage()).startsWith("Unescaped quote")) {
        throw new IllegalArgumentException(
            "a quoted value holds a quote that is not escaped, or does not end; see the option 'escape'",
            malformed);
      }
      throw malformed;
    }
    String last = cells == null ? null : cells[cells.length - 1];
    if (cells == null || (last != null && !last.equals(END) && last.contains(END))) {
      throw new IllegalArgumentException("a quoted value does not end");
    }
    return cells;
  }

  /** As in files that were joined end to end. */
  private boolean repeatsHeader(String[] cells) {
    for (int i = 0; i < cells.length; i++) {
      if (cells.length != header.size() || !header.get(i).equalsIgnoreCase(asName(cells[i]))) {
        return false;
      }
    }
    return cells.length > 1;
  }

  /** After a byte-order mark in the middle of a file, quotes are not taken for quotes. */
  private static String asName(@Nullable String cell) {
    String name = cell == null ? "" : TextValues.trim(cell);
    return name.startsWith("\ufeff") ? name.substring(1).replace("\"", "") : name;
  }

  private @Nullable Object[] row(String[] cells) {
    @Nullable Object[] row = startingRow.clone();
    for (int i = 0; i < columns.length; i++) {
      boolean named = header.isEmpty() || !header.get(i).isEmpty();
      // A separator that only trails the header shifts nothing. One more in a row may be within a
      // value.
      if (cells.length > columns.length || (named && i >= cells.length)) {
        throw new Misfit(
            "the row has "
                + cells.length
                + " values for "
                + columns.length
                + " columns: "
                + Misfit.quoted(Arrays.toString(cells)));
      }
      if (!named && !ignoresUnknown && i < cells.length && !asName(cells[i]).isEmpty()) {
        throw new Misfit(
            cells[i],
            "stands in a column without a name. To leave that out, set 'ignoreUnknownColumns' to true");
      }
      if (columns[i] != FieldNames.NONE) {
        row[columns[i]] = dialect.isNull(cells[i]) ? null : parsers.get(columns[i]).apply(cells[i]);
      }
    }
    return row;
  }

  @Override
  public long line() {
    return parser.getContext().currentLine();
  }
}
