package io.hudisql.spark.scan;

import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Definition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;

/**
 * What ANALYZE TABLE found of one column, kept among the table's stored settings. It holds no value
 * of any row, so VACUUM need not care.
 */
public final class ColumnCounts {
  /** Unlike the settings that define a table, these do not outlive a REPLACE. */
  private static final String KEY = "hudi-sql-analysis.";

  private static final String BYTES_PER_ROW = "hudi-sql-analysis";
  private static final String FORMAT = "1";

  final long rows;
  final long distinct;
  final long nulls;
  final long meanBytes;
  final long mostBytes;

  private ColumnCounts(long[] numbers) {
    rows = numbers[0];
    distinct = numbers[1];
    nulls = numbers[2];
    meanBytes = numbers[3];
    mostBytes = numbers[4];
  }

  static Optional<ColumnCounts> of(Definition table, String column) {
    return read(table, KEY + AvroNames.of(column), 5).map(ColumnCounts::new);
  }

  /** How many rows files of this size had when the table was analysed. */
  static OptionalLong rowsIn(Definition table, long fileBytes) {
    return read(table, BYTES_PER_ROW, 2)
        .filter(then -> then[1] > 0)
        .map(then -> OptionalLong.of(Math.round(then[0] * ((double) fileBytes / then[1]))))
        .orElse(OptionalLong.empty());
  }

  public static Map<String, String> settingsFor(
      long rows, long fileBytes, Map<Attribute, ColumnStat> columns) {
    Map<String, String> settings = new HashMap<>();
    settings.put(BYTES_PER_ROW, text(rows, fileBytes));
    columns.forEach(
        (column, found) ->
            settings.put(
                KEY + AvroNames.of(column.name()),
                text(
                    rows,
                    found.distinctCount().get().longValue(),
                    found.nullCount().get().longValue(),
                    (Long) found.avgLen().get(),
                    (Long) found.maxLen().get())));
    return settings;
  }

  private static String text(long... numbers) {
    return Arrays.stream(numbers)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(",", FORMAT + ",", ""));
  }

  /** They only guide estimates, so those of another format are passed over. */
  private static Optional<long[]> read(Definition table, String key, int count) {
    return table
        .settings()
        .text(key)
        .filter(text -> text.matches(FORMAT + "(,\\d{1,18}){" + count + "}"))
        .map(text -> Stream.of(text.split(",", -1)).skip(1).mapToLong(Long::parseLong).toArray());
  }
}
