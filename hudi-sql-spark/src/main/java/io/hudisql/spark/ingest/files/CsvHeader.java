package io.hudisql.spark.ingest.files;

import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The row of a CSV file that names its columns, below any title, and the separator that shows it.
 */
final class CsvHeader {
  static final int ROWS_SEARCHED = 30;

  final CsvParserSettings settings;

  /** The records up to and including the header. */
  final int records;

  final List<String> names;

  private CsvHeader(CsvDialect.Candidate row) {
    this.settings = row.settings;
    this.records = row.index + 1;
    this.names =
        Arrays.stream(row.cells())
            .map(cell -> cell == null ? "" : TextValues.trim(cell))
            .collect(Collectors.toList());
  }

  /** The first of the rows with the most cells that are names; nothing if there is no such cell. */
  static Optional<CsvHeader> find(String head, CsvDialect dialect, Predicate<String> isName) {
    CsvHeader best = null;
    long mostNames = 0;
    for (String separator : dialect.separators()) {
      long widestAbove = 0;
      for (CsvDialect.Candidate row : dialect.candidates(head, separator, ROWS_SEARCHED)) {
        long names = filled(row.cells()).filter(isName).count();
        long width = filled(row.cells()).count();
        // Unless this one is surely the header, a row as wide as it may be data and not a title.
        if (names > mostNames && (names > 1 || widestAbove < width || widestAbove <= 1)) {
          best = new CsvHeader(row);
          mostNames = names;
        }
        widestAbove = Math.max(widestAbove, width);
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * With no names to go by: the first row of several cells that is as wide as most after it, or
   * else the first that is not empty.
   */
  static Optional<CsvHeader> guess(String head, CsvDialect dialect) {
    List<CsvHeader> even = new ArrayList<>();
    Optional<CsvHeader> first = Optional.empty();
    for (String separator : dialect.separators()) {
      for (CsvDialect.Candidate candidate : dialect.candidates(head, separator, ROWS_SEARCHED)) {
        List<String[]> rows = candidate.rows;
        int i = candidate.index;
        String[] cells = candidate.cells();
        CsvHeader header = new CsvHeader(candidate);
        first = first.isPresent() ? first : Optional.of(header);
        // A title has one cell, though a spreadsheet pads it with empty ones.
        if (filled(cells).count() > 1
            && (i == 0 || i + 1 < rows.size())
            && 2
                    * rows.stream()
                        .skip(i)
                        .filter(row -> row.length == cells.length || isBlank(row))
                        .count()
                > rows.size() - i) {
          even.add(header);
        }
      }
    }
    Optional<CsvHeader> earliest =
        even.stream().min(Comparator.comparingInt(header -> header.records));
    if (even.stream().filter(header -> header.records == earliest.get().records).count() > 1) {
      throw CsvDialect.unclearSeparator();
    }
    return earliest.isPresent() ? earliest : first;
  }

  static boolean isBlank(String[] cells) {
    for (String cell : cells) {
      if (cell != null && !TextValues.trim(cell).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private static Stream<String> filled(String[] cells) {
    return Arrays.stream(cells).filter(cell -> cell != null && !TextValues.trim(cell).isEmpty());
  }
}
