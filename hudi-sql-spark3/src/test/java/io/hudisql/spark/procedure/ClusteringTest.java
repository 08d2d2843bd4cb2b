package io.hudisql.spark.procedure;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans pass between us and stock Hudi in both directions. */
@Tag("long")
class ClusteringTest {
  private static final String ROWS = "SELECT _hoodie_commit_time, * FROM t ORDER BY id";
  private static final String FILES = "SELECT count(DISTINCT _hoodie_file_name) FROM t";

  private final TestDatabase database = new TestDatabase();

  private void create(int version, String type) {
    database.sql(
        "CREATE TABLE t (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='%s', 'hoodie.write.table.version'='%d', 'hoodie.parquet.small.file.limit'='0')"
            .formatted(type, version));
    database.sql("INSERT INTO t VALUES (1, 9, 'x'), (2, 8, 'y,z')");
    database.sql("INSERT INTO t VALUES (3, 7, 'x'), (4, 6, 'y,z')");
    database.sql("UPDATE t SET v = 0 WHERE id = 3");
  }

  private String schedule(String more) {
    return database
        .spark()
        .sql("CALL run_clustering('t', op => 'schedule'" + more + ")")
        .first()
        .getString(0);
  }

  @ParameterizedTest
  @CsvSource({"9, mor", "9, cow", "6, mor"})
  void aPlanRunsUnderItsOwnInstantAfterLaterCommits(int version, String type) {
    create(version, type);
    String plan = schedule(", order => 'v', predicate => \"p > 'x'\"");
    assertThat(database.error("DELETE FROM t WHERE id = 2")).contains("pending clustering " + plan);
    database.sql("INSERT INTO t VALUES (5, 100, 'y,z')");
    database.sql("ALTER TABLE t ADD COLUMN w INT");
    List<String> before = database.rows(ROWS);

    assertThat(
            database.rows(
                "CALL run_clustering('t', op => 'execute', show_involved_partition => true)"))
        .containsExactly(plan + "|1|COMPLETED|p=y,z,p=y,z");

    assertThat(database.rows(ROWS)).isEqualTo(before);
    assertThat(
            database.sql("SELECT id FROM t WHERE _hoodie_file_name LIKE '%" + plan + "%'").rows())
        .containsExactly("4", "2");
    database.sql("UPDATE t SET w = 1 WHERE id = 2");
    for (String condition : List.of("true", "v = 100", "v = 6")) {
      StockHudi.current().assertReadsSameRows(database, "t", condition);
    }
  }

  @Test
  void weRunHudisPlanAndHudiRunsOurs() {
    create(9, "mor");
    database.sql("CREATE INDEX record_index ON t (id)");
    String call =
        "CALL run_clustering(path => '" + database.location("t") + "', op => '%s', order => 'v')";
    StockHudi.current().sql(call.formatted("schedule"));
    assertThat(database.rows("CALL show_inflight_commits('t')"))
        .singleElement()
        .asString()
        .endsWith("|clustering|REQUESTED");
    database.sql("CALL run_clustering('t', op => 'execute')");
    assertThat(database.rows(FILES)).containsExactly("2");
    StockHudi.current().assertReadsSameRows(database, "t", "id = 3");

    database.sql("INSERT INTO t VALUES (5, 5, 'x')");
    String plan = schedule("");
    List<String> before = database.rows(ROWS);
    assertThat(StockHudi.current().rows(call.formatted("execute")))
        .containsExactly(plan + "|1|COMPLETED|*");
    assertThat(database.rows(ROWS)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void oneThatHasBegunWaitsForItsHeartbeatOrARollback(int version) throws IOException {
    create(version, "cow");
    List<String> before = database.rows(ROWS);
    String plan = schedule(", selected_partitions => 'p=x'");
    begin(plan);
    String execute = "CALL run_clustering('t', instants => '%s')";
    assertThat(database.error(execute.formatted(plan))).contains("running elsewhere");
    assertThat(database.rows("CALL run_clustering('t', op => 'execute')")).isEmpty();
    database.sql(
        "CALL run_rollback_inflight_tableservice('t', pending_instant => '%s', delete_request_instant_file => true)"
            .formatted(plan));
    assertThat(database.rows("CALL show_clustering('t')")).isEmpty();

    plan = schedule("");
    begin(plan);
    Path heartbeat =
        Files.createDirectories(database.location("t").resolve(".hoodie/.heartbeat")).resolve(plan);
    Files.setLastModifiedTime(Files.createFile(heartbeat), FileTime.fromMillis(0));
    assertThat(database.rows(execute.formatted(plan))).containsExactly(plan + "|2|COMPLETED|*");
    assertThat(database.rows(ROWS)).isEqualTo(before);
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  /** As a job does that dies before its first file. */
  private void begin(String plan) throws IOException {
    Path meta = database.location("t").resolve(".hoodie");
    try (Stream<Path> files = Files.walk(meta, 2)) {
      Path request =
          files
              .filter(file -> file.getFileName().toString().matches(plan + ".*requested"))
              .findAny()
              .orElseThrow();
      Files.createFile(Path.of(request.toString().replace(".requested", ".inflight")));
    }
    Path markers = Files.createDirectories(meta.resolve(".temp").resolve(plan));
    Files.writeString(markers.resolve("MARKERS.type"), "TIMELINE_SERVER_BASED");
  }

  @Test
  void aFailedRunLeavesThePlanToBeRunAgain() throws IOException {
    create(9, "cow");
    List<String> before = database.rows(ROWS);
    List<Path> files = new TableFolder(database.location("t")).baseFiles();
    String plan = schedule("");
    Path hidden = Files.move(files.get(files.size() - 1), database.folder().resolve("hidden"));
    database.error("CALL run_clustering('t', op => 'execute')");
    Files.move(hidden, files.get(files.size() - 1));

    assertThat(database.rows("CALL show_clustering('t')")).containsExactly(plan + "|2|REQUESTED|*");
    assertThat(new TableFolder(database.location("t")).baseFiles()).isEqualTo(files);
    database.sql("CALL run_clustering('t', op => 'execute')");
    assertThat(database.rows(FILES)).containsExactly("2");
    assertThat(database.rows(ROWS)).isEqualTo(before);
  }

  @Test
  void aPlanIsNotRunAfterAnotherWriterRenamedAColumn() throws IOException {
    create(9, "cow");
    List<String> before = database.rows(ROWS);
    String plan = schedule("");
    // Our own rename would run the plan first.
    Path request =
        database.location("t").resolve(".hoodie/timeline/" + plan + ".clustering.requested");
    Path hidden = Files.move(request, database.folder().resolve("hidden"));
    database.sql("ALTER TABLE t RENAME COLUMN v TO w");
    Files.move(hidden, request);

    assertThat(database.error("CALL run_clustering('t')")).contains("columns changed");
    database.sql(
        "CALL run_rollback_inflight_tableservice('t', pending_instant => '%s', delete_request_instant_file => true)"
            .formatted(plan));
    database.sql("CALL run_clustering('t')");
    assertThat(database.rows(FILES)).containsExactly("2");
    assertThat(database.rows(ROWS)).isEqualTo(before);
  }

  /** A grid of 64 by 64, in four files. */
  @ParameterizedTest
  @CsvSource({"linear, 64", "z-order, 32", "hilbert, 32"})
  void thePlanKeepsItsCurveAndNumberOfFiles(String curve, int side) throws IOException {
    database.sql(
        "CREATE TABLE t USING hudi AS SELECT id % 64 AS a, id DIV 64 AS b FROM range(0, 4096, 1, 1)");
    long bytes = Files.size(new TableFolder(database.location("t")).baseFiles().get(0));
    schedule(
        ", order => 'a,b', order_strategy => '%s', options => 'hoodie.clustering.plan.strategy.target.file.max.bytes=%d'"
            .formatted(curve, bytes / 4 + 1));
    database.sql("CALL run_clustering('t', op => 'execute')");

    // The files' bounds come from a sample, so a few rows may stray.
    assertThat(
            database.rows(
                "SELECT round((percentile(b, 0.9) - percentile(b, 0.1)) / 0.8 / 32) * 32 FROM t GROUP BY _hoodie_file_name"))
        .hasSize(4)
        .containsOnly(side + ".0");
  }
}
