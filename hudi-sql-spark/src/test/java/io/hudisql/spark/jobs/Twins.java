package io.hudisql.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.SqlEngine;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** Runs each write of a job twice: by stock Hudi in one folder, and by us in another. */
final class Twins {
  /** We add the columns, the zone, the folder of the archive as 0.x names it, and the index. */
  private static final String OWN_PROPERTIES =
      "hoodie\\.(table\\.(checksum|create\\.schema|timeline\\.timezone\\.id)=|archivelog|index|bucket).*";

  /** Hudi spells out some values that hold anyway. */
  private static final String DEFAULTS =
      ".*=|.*\\.format=native|.*populate\\.meta\\.fields=true|.*\\.(cdc\\.enabled|formats\\.enable|use\\.base\\.format)=false|.*mode=DATA_BEFORE_AFTER";

  private final TestDatabase db = new TestDatabase();
  private final StockHudi stock = StockHudi.current();
  private final String view = "twins_" + db.name();
  private final String options;
  private Path stocks = db.folder().resolve("stock");
  private Path ours = db.folder().resolve("ours");

  Twins(String options) {
    this.options = options;
  }

  Twins append(String rows, String more) {
    return write("append", rows, more);
  }

  /**
   * @param rows a query, in which {@code stored} is the table as a read by path gives it
   */
  Twins write(String mode, String rows, String more) {
    if (rows.contains("stored")) {
      show(stock, stocks);
      show(db, ours);
    }
    String query = rows.replace("stored", view);
    Map<String, String> all = BriefOptions.of(options + " " + more);
    new HudiJob(query, ours.toString(), mode, all).run(db.spark());
    stock.run(new HudiJob(query, stocks.toString(), mode, all));
    return this;
  }

  private void show(SqlEngine engine, Path table) {
    engine.sql(
        "CREATE OR REPLACE TEMPORARY VIEW %s USING hudi OPTIONS (path '%s')"
            .formatted(view, table));
  }

  /** From here on, each writes to the table that the other has written so far. */
  Twins swap() {
    Path before = ours;
    ours = stocks;
    stocks = before;
    return this;
  }

  /** Stock Hudi finds the same columns, rows, keys and paths in both, and so do we in ours. */
  Twins agree(int count) {
    // The keys that Hudi makes up hold the time.
    String left =
        "_hoodie_(commit_.*|file_name" + (options.contains("key=") ? ")" : "|record_key)");
    show(stock, stocks);
    List<String> types = stock.rows("DESCRIBE " + view);
    String query =
        types.stream()
            .map(line -> line.split("[ |]", -1)[0])
            .filter(name -> !name.matches(left))
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + view));
    List<String> expected = stock.rows(query);
    show(stock, ours);
    assertThat(stock.rows(query)).isEqualTo(expected).hasSize(count);
    assertThat(stock.rows("DESCRIBE " + view)).isEqualTo(types);
    show(db, ours);
    assertThat(db.rows(query)).isEqualTo(expected);
    return this;
  }

  Twins haveOneDefinition() {
    List<String> expected = properties(stocks);
    // Hudi records how times are spelled for only one of the generators that use it.
    assertThat(properties(ours))
        .filteredOn(line -> expected.contains(line) || !line.startsWith("hoodie.keygen."))
        .isEqualTo(expected);
    return this;
  }

  private static List<String> properties(Path table) {
    Properties stored = new Properties();
    try (Reader text = Files.newBufferedReader(table.resolve(".hoodie/hoodie.properties"))) {
      stored.load(text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return stored.stringPropertyNames().stream()
        .map(name -> name + "=" + stored.getProperty(name))
        .filter(line -> !line.matches(OWN_PROPERTIES) && !line.matches(DEFAULTS))
        .sorted()
        .toList();
  }
}
