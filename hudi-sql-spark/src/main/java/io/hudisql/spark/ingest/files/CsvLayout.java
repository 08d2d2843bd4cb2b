package io.hudisql.spark.ingest.files;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One CSV file's way to rows. Blank rows are skipped, and all others must have its width. */
final class CsvLayout implements TextFormat.Layout {
  /** A line put after the text. An open quote swallows it, and the parser would not say so. */
  private static final String END = "\uffff";

  private final CsvHead head;
  private final CsvDialect dialect;
  private final CsvParserSettings settings;
  private final int leadingRows;
  private final List<String> header;
  private final boolean ignoresUnknown;

  /** For each cell of a row, its column or {@link FieldNames#NONE}. */
  private final int[] columns;

  private final List<Function<String, @Nullable Object>> parsers;

  CsvLayout(CsvHead head, CsvDialect dialect, Reading reading, Set<Integer> givenByFolders) {
    this.head = head;
    this.dialect = dialect;
    ignoresUnknown = reading.ignoresUnknown();
    StructType wanted = reading.declared();
    FieldNames names = reading.namesOf(wanted);
    if (dialect.hasHeader && !head.isEmpty()) {
      CsvHead.Row found = head.headerWith(names);
      header = found.names;
      leadingRows = found.rowsAbove + 1;
      columns = names.requireAll(header);
      settings = found.settings;
    } else {
      header = Collections.emptyList();
      leadingRows = 0;
      columns =
          IntStream.range(0, wanted.length())
              .filter(index -> !givenByFolders.contains(index))
              .toArray();
      settings = head.settingsForWidth(columns.length);
    }
    TextValues values =
        head.suggestsDecimalCommas(settings)
            ? reading.values().distrustingPoints()
            : reading.values();
    parsers = Arrays.stream(wanted.fields()).map(values::parser).collect(Collectors.toList());
  }

  @Override
  public boolean hasRecordPerLine() {
    return head.cells(settings, Integer.MAX_VALUE).noneMatch(cell -> cell.contains("\n"));
  }

  @Override
  public char lineEnd() {
    return settings.getFormat().getLineSeparator()[0];
  }

  @Override
  public TextFormat.Records open(Reader text, boolean fromTop, @Nullable Object[] startingRow)
      throws IOException {
    int skipped = fromTop ? head.skippedChars : 0;
    IOUtils.skipFully(text, skipped);
    CsvParser parser = new CsvParser(settings);
    String lineEnd = settings.getFormat().getLineSeparatorString();
    parser.beginParsing(new SequenceReader(text, new StringReader(lineEnd + END + lineEnd)));
    return new TextFormat.Records() {
      private int toSkip = fromTop ? leadingRows : 0;
      private long lastEnd;

      @Override
      public @Nullable Object @Nullable [] next() {
        while (true) {
          lastEnd = end();
          String[] cells = parse(parser);
          if (cells.length == 1 && END.equals(cells[0])) {
            return null;
          }
          if (CsvDialect.isBlank(cells)) {
            continue;
          }
          if (toSkip > 0) {
            toSkip--;
          } else if (!repeatsHeader(cells)) {
            return row(cells, startingRow.clone());
          }
        }
      }

      @Override
      public long line() {
        return parser.getContext().currentLine();
      }

      @Override
      public long end() {
        return skipped + parser.getContext().currentChar();
      }

      @Override
      public long start(Tape tape) throws IOException {
        long start = tape.skip(lastEnd, "\r\n");
        while (dialect.comment != CsvDialect.NONE && tape.charAt(start) == dialect.comment) {
          start = tape.skip(tape.nextLine(start), "\r\n");
        }
        return start;
      }
    };
  }

  private static String[] parse(CsvParser parser) {
    String[] cells;
    try {
      cells = CsvDialect.next(parser);
    } catch (TextParsingException malformed) {
      // With no limit on a value's length, quotes are all that the parser itself objects to.
      throw ExceptionUtils.getRootCause(malformed) instanceof TextParsingException
          ? new IllegalArgumentException(
              "a quoted value holds a quote that is not escaped, or does not end; see the option 'escape'",
              malformed)
          : malformed;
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

  private @Nullable Object[] row(String[] cells, @Nullable Object[] row) {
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
}
