package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A REPLACE that changes a managed table's key, partitioning or type. */
class ReplacementTest {
  private static final String BY_V = "REPLACE TABLE t USING hudi PARTITIONED BY (v) AS ";

  private final TestDatabase db = new TestDatabase();
  private Path warehouse;

  @BeforeEach
  void createTable() {
    db.sql(
        "CREATE TABLE t (id INT NOT NULL, v INT DEFAULT 7) USING hudi TBLPROPERTIES (primaryKey='id', type='mor', 'hoodie.clean.hours.retained'='720', 'hudi-sql.constraint.c'='v > 0')");
    db.sql("INSERT INTO t VALUES (1, 10)");
    warehouse = db.location("t").getParent();
  }

  @Test
  void earlierVersionsOutliveSeveralReplacesAndARename() {
    String first = db.version("t");
    String definition = db.rows("SHOW CREATE TABLE t").get(0).replace(".t ", ".u ");
    db.sql(BY_V + "SELECT id + 1 AS id, v FROM t");
    String second = db.version("t");
    assertThat(db.error("REVERT COMMIT '" + second + "' ON t")).contains("Use RESTORE");
    db.sql("REPLACE TABLE t (other STRING) USING hudi");
    db.sql("ALTER TABLE t RENAME TO u");
    db.sql("CREATE TABLE t (id INT) USING hudi");

    List<Row> history = db.spark().sql("DESCRIBE HISTORY u").collectAsList();
    assertThat(history)
        .map(row -> row.getString(2))
        .containsExactly("REPLACE TABLE", "REPLACE TABLE AS SELECT", "INSERT");
    assertThat(db.rows("SELECT * FROM u VERSION AS OF " + second)).containsExactly("2|10");
    long millis = history.get(2).getTimestamp(1).getTime();
    assertThat(db.rows("SELECT * FROM u TIMESTAMP AS OF timestamp_millis(" + millis + ")"))
        .containsExactly("1|10");
    assertThat(db.error("SELECT * FROM u VERSION AS OF 1")).contains("left is " + first);

    db.sql("RESTORE TABLE u TO VERSION AS OF " + first);
    assertThat(db.rows("SELECT * FROM u")).containsExactly("1|10");
    assertThat(db.rows("SHOW CREATE TABLE u")).containsExactly(definition);
    assertThat(db.rows("SELECT * FROM u VERSION AS OF " + second)).containsExactly("2|10");

    db.sql("DROP TABLE u");
    assertThat(folders()).containsExactly(db.location("t"));
  }

  @Test
  void aWriterThatItOvertakesFails() {
    Path old = db.location("t");
    Dataset<Row> earlier = db.spark().table("t");
    Race race = new Race(db);

    assertThat(
            Failures.of(
                () ->
                    race.run(
                        "INSERT INTO t VALUES (2, 20)",
                        "REPLACE TABLE t (id INT NOT NULL, v INT DEFAULT 7) USING hudi")))
        .contains("HUDI_CONCURRENT_CHANGE");

    db.sql("INSERT INTO t VALUES (3, 30)");
    assertThat(QueryResult.of(earlier.where("id > 0")).rows()).containsExactly("3|30");
    for (String statement : List.of("SELECT * FROM %s", "INSERT INTO %s VALUES (4, 40)")) {
      assertThat(db.error(statement.formatted("hudi.`" + old + "`"))).contains("was replaced");
    }
  }

  @Test
  void aNameThatWasLeftBehindFollows() {
    CatalogTable entry = HudiEntries.entry(db.spark(), new TableIdentifier("t"));
    db.sql(BY_V + "SELECT 2 AS id, 20 AS v");
    Path replaced = db.location("t");

    // As if the process had been killed before its call to the catalog.
    db.spark().sessionState().catalog().alterTable(entry);

    db.sql("INSERT INTO t VALUES (2, 20)");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|20", "2|20");
    assertThat(db.location("t")).isEqualTo(replaced);
  }

  @Test
  void vacuumDeletesEarlierFoldersOnceTheyExpire() throws IOException {
    String first = db.version("t");
    Path old = db.location("t");
    db.sql(BY_V + "SELECT 2 AS id, 20 AS v");
    Path copy = old.resolveSibling("copy");
    FileUtils.copyDirectory(db.location("t").toFile(), copy.toFile());

    db.sql("VACUUM t");
    db.sql("VACUUM hudi.`" + copy + "` RETAIN 0 HOURS");
    assertThat(db.rows("VACUUM t RETAIN 0 HOURS DRY RUN"))
        .anyMatch(file -> file.contains(old + "/"));
    assertThat(db.rows("SELECT * FROM t VERSION AS OF " + first)).containsExactly("1|10");

    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(old).doesNotExist();
    assertThat(db.error("SELECT * FROM t VERSION AS OF " + first)).contains("NOT_FOUND");
  }

  @Test
  @Tag("long")
  void automaticCleaningDeletesThemToo() {
    Path old = db.location("t");
    db.sql(
        "REPLACE TABLE t USING hudi TBLPROPERTIES ('hoodie.clean.commits.retained'='1') AS SELECT 1 AS id");
    assertThat(old).exists();
    db.sql("INSERT INTO t VALUES (2)");
    assertThat(old).doesNotExist();
  }

  @Test
  @Tag("long")
  void twoThatRaceBothCount() {
    Race race = new Race(db);
    List<CompletableFuture<QueryResult>> rival = new ArrayList<>();

    race.run(
        BY_V + "SELECT 2 AS id, 20 AS v",
        attempt -> {
          if (rival.isEmpty()) {
            rival.add(race.start("REPLACE TABLE t USING hudi AS SELECT 3 AS id"));
          }
        });
    rival.get(0).join();

    assertThat(db.rows("SELECT * FROM t")).containsExactly("3");
    assertThat(db.rows("DESCRIBE HISTORY t")).hasSize(3);
  }

  @Test
  @Tag("long")
  void aFollowerIsTold() {
    db.sql("CREATE TABLE copy (id INT, v INT) USING hudi");
    String follow = "INSERT INTO copy SELECT id, v FROM read_new('hudi', map('table', 't'))";
    db.sql(follow);

    db.sql(BY_V + "SELECT 2 AS id, 20 AS v");
    assertThat(db.error(follow)).contains("replaced");
    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(db.error(follow)).contains("replaced");
  }

  @Test
  @Tag("long")
  void restoreBringsBackWhichFilesWereLoaded() throws IOException {
    Path source = ScratchFolders.create("source");
    Files.writeString(source.resolve("a.json"), "{\"id\": 2, \"v\": 20}");
    String load = "COPY INTO t FROM '" + source + "' FILEFORMAT = JSON";
    db.sql(load);
    String loaded = db.version("t");
    db.sql(BY_V + "SELECT 3 AS id, 30 AS v");

    db.sql("RESTORE TABLE t TO VERSION AS OF " + loaded);
    db.sql("VACUUM t RETAIN 0 HOURS");
    db.sql(load);

    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|10", "2|20");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  @Tag("long")
  void hudiItselfIsKeptOutOfTheOldFolder() {
    db.sql("ALTER TABLE t ADD COLUMN w INT");
    db.sql("UPDATE t SET w = 5");
    db.sql("ALTER TABLE t RENAME COLUMN w TO x");
    db.sql("UPDATE t SET v = 11");
    String logged = db.version("t");
    List<Path> old = new ArrayList<>(List.of(db.location("t")));
    db.sql(BY_V + "SELECT 2 AS id, 20 AS v");
    old.add(db.location("t"));
    db.sql("REPLACE TABLE t (id INT) USING hudi");

    StockHudi hudi = StockHudi.current();
    for (Path folder : old) {
      assertThat(Failures.of(() -> hudi.rows(folder, Map.of(), "SELECT count(*) FROM reread")))
          .contains("This_table_was_replaced");
      assertThat(
              Failures.of(
                  () ->
                      hudi.save(
                          "SELECT 3 AS id, 30 AS v", folder, Map.of("hoodie.table.name", "t"))))
          .contains("This_table_was_replaced");
    }
    assertThat(db.rows("SELECT * FROM t VERSION AS OF " + logged + " WHERE v = 11"))
        .containsExactly("1|11|5");
  }

  /** From some change of a file on, storage refuses all, as if the process had been killed. */
  @Test
  @Tag("long")
  void cutShortAnywhereItLeavesOneWholeTable() {
    String rows = "1|10";
    int replaces = 0;
    for (int spared = 0, made = 1; made > spared; spared += 2) {
      int limit = spared;
      AtomicInteger changes = new AtomicInteger();
      String statement =
          "REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='%s') AS SELECT %d AS id, 0 AS v"
              .formatted(replaces % 2 == 0 ? "v" : "id", spared);
      String failure =
          WatchedFiles.watching(
              db.spark(),
              (call, path) -> {
                if ((call == Call.CREATE || call == Call.DELETE)
                    && changes.incrementAndGet() > limit) {
                  throw new IOException("Killed");
                }
              },
              () -> {
                try {
                  db.sql(statement);
                  return "";
                } catch (Exception killed) {
                  return killed.toString();
                }
              });
      made = changes.get() > limit ? Integer.MAX_VALUE : 0;
      boolean unknown = failure.contains("HUDI_COMMIT_UNKNOWN");
      if (unknown) {
        // The next writer publishes what was decided, and must spare the folder that it names.
        db.sql("VACUUM t");
      }
      if (failure.isEmpty() || (unknown && !db.rows("SELECT * FROM t").equals(List.of(rows)))) {
        rows = spared + "|0";
        replaces++;
      }
      assertThat(db.rows("SELECT * FROM t")).containsExactly(rows);
      assertThat(db.rows("DESCRIBE HISTORY t")).hasSize(1 + replaces);
    }
    assertThat(replaces).isPositive();
    db.sql("DROP TABLE t");
    assertThat(folders()).isEmpty();
  }

  private List<Path> folders() {
    return List.of(warehouse.toFile().listFiles()).stream().map(file -> file.toPath()).toList();
  }
}
