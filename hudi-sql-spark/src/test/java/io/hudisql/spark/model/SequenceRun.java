package io.hudisql.spark.model;

import static io.hudisql.spark.testing.RowAssertions.assertSameRows;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs statements on a table and on the model, and compares the two after each. */
final class SequenceRun {
  private final TestDatabase database = new TestDatabase();
  private final Path script = database.folder().resolve("sequence.sql");
  private final String title;
  private final TableShape shape;
  private final TableFolder folder;
  private List<Row> stored = List.of();
  private String lastStatement = "";

  SequenceRun(String title, TableShape shape, TableType type) {
    this.title = title;
    this.shape = shape;
    database.sql(recorded(shape.createTable(type)));
    this.folder = new TableFolder(database.location("t"));
  }

  List<Row> stored() {
    return stored;
  }

  TableFolder folder() {
    return folder;
  }

  void check(Statement statement) {
    explaining(
        () -> {
          statement.settings().forEach(setting -> database.sql(recorded(setting)));
          Outcome expected = statement.outcomeOn(shape, stored);
          List<String> commitsBefore = folder.commits();
          String sql = recorded(statement.sql());
          if (expected.errors.isEmpty()) {
            checkCounts(database.rows(sql), expected);
            stored = expected.rows;
          } else {
            assertThat(database.error(sql))
                .containsAnyOf(expected.errors.stream().map(Enum::name).toArray(String[]::new));
          }
          if (!expected.errors.isEmpty() || expected.matchesNothing()) {
            assertThat(folder.commits()).as("commits").isEqualTo(commitsBefore);
          }
          assertSameRows("The table", database.rows("SELECT * FROM t"), printed(stored.stream()));
        });
  }

  /** A filtered read goes through pruning, and so through the statistics that writes left. */
  void checkReadWhere(Expression condition) {
    explaining(
        () ->
            assertSameRows(
                "The result",
                database.rows(recorded("SELECT * FROM t WHERE " + condition.sql())),
                printed(stored.stream().filter(row -> condition.holds(row, Row.ALL_NULL)))));
  }

  void checkStockHudiReadsIt() {
    explaining(() -> StockHudi.current().assertReadsSameRows(database, "t"));
  }

  private static void checkCounts(List<String> result, Outcome expected) {
    assertThat(result).as("result rows").hasSize(1);
    List<Integer> counts = Stream.of(result.get(0).split("\\|")).map(Integer::valueOf).toList();
    int deleted = expected.overwrites ? counts.get(2) : expected.deleted;
    assertThat(counts.subList(0, 4))
        .as("affected, updated, deleted and inserted rows")
        .containsExactly(
            expected.updated + deleted + expected.inserted,
            expected.updated,
            deleted,
            expected.inserted);
    assertThat(counts.get(4))
        .as("skipped rows")
        .isBetween(expected.skipped, expected.skipped + expected.arguablySkipped);
  }

  private static List<String> printed(Stream<Row> rows) {
    return rows.map(Row::printed).toList();
  }

  /** Adds a statement to the script that replays this run. */
  private String recorded(String sql) {
    lastStatement = sql.replaceAll("(?s)SELECT r\\.\\* FROM .*\\}'\\)\\)", "<rows>");
    try {
      Files.writeString(script, sql + ";\n", CREATE, APPEND);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return sql;
  }

  private void explaining(Runnable check) {
    Failures.withContext(
        () -> "%s, recorded in %s, after\n%s".formatted(title, script, lastStatement), check);
  }
}
