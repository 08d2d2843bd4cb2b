package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test fixes one interleaving of two statements, and expects the result of a serial order. */
class SerializabilityTest {
  private final TestDatabase db = new TestDatabase();
  private final Race race = new Race(db);

  private void create(String properties) {
    db.sql(
        "CREATE TABLE t (id INT, n INT, p STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES ("
            + properties
            + ")");
  }

  private void fill(TableType type) {
    create("primaryKey='id', " + type.property());
    db.sql("INSERT INTO t VALUES (1, 0, 'a'), (2, 0, 'b')");
  }

  private void assertRows(String... rows) {
    assertThat(db.rows("SELECT * FROM t")).containsExactly(rows);
    TableHealth.assertSound(db.location("t"));
  }

  @OnBothTableTypes
  void noUpdateIsLost(TableType type) {
    fill(type);
    String increment = "UPDATE t SET n = n + 1 WHERE id = 1";
    assertThat(race.run(increment, increment)).isEqualTo(2);
    assertRows("1|2|a", "2|0|b");
  }

  @Test
  void oneOfTwoInsertsOfANewKeyFails() {
    fill(TableType.COW);
    assertThat(
            Failures.of(
                () ->
                    race.run(
                        "INSERT INTO t VALUES (3, 1, 'c')", "INSERT INTO t VALUES (3, 2, 'c')")))
        .contains("HUDI_DUPLICATE_KEY");
    assertRows("1|0|a", "2|0|b", "3|2|c");
  }

  @Test
  void twoFirstUpsertsOfAKeyLeaveOneRow() {
    create("primaryKey='id', orderingFields='n', 'hoodie.index.type'='GLOBAL_SIMPLE'");

    race.run("INSERT INTO t VALUES (3, 1, 'c')", "INSERT INTO t VALUES (3, 2, 'd')");

    assertRows("3|2|d");
  }

  @Test
  void aReplacementInAnEmptyTableRemovesWhatCommitsFirst() {
    create("primaryKey='id', orderingFields='n'");

    race.run(
        "INSERT INTO t REPLACE WHERE n > 0 VALUES (1, 1, 'a')",
        "INSERT INTO t REPLACE WHERE n > 0 VALUES (2, 2, 'b')");

    assertRows("1|1|a");
  }

  @Test
  void aGlobalKeyIsCheckedInOtherPartitions() {
    create("primaryKey='id', 'hoodie.index.type'='GLOBAL_SIMPLE'");
    assertThat(
            Failures.of(
                () ->
                    race.run(
                        "INSERT INTO t VALUES (3, 1, 'c')", "INSERT INTO t VALUES (3, 2, 'd')")))
        .contains("HUDI_DUPLICATE_KEY");
    assertRows("3|2|d");
  }

  @Test
  void anOverwriteRemovesWhatWasInsertedBeforeItCommits() {
    fill(TableType.COW);
    race.run(
        "INSERT OVERWRITE t PARTITION (p='c') VALUES (3, 1)", "INSERT INTO t VALUES (4, 2, 'c')");
    assertRows("1|0|a", "2|0|b", "3|1|c");
  }

  @Test
  void anInsertSurvivesAnOverwriteThatCommitsFirst() {
    fill(TableType.MOR);
    race.run(
        "INSERT INTO t VALUES (4, 2, 'a')", "INSERT OVERWRITE t PARTITION (p='a') VALUES (3, 1)");
    assertRows("2|0|b", "3|1|a", "4|2|a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET n = (SELECT max(n) + 1 FROM t WHERE p = 'b') WHERE p = 'a'",
        "UPDATE t SET n = (SELECT max(n) + 1 FROM b) WHERE p = 'a'",
        "MERGE INTO t USING b ON t.p = 'a' WHEN MATCHED THEN UPDATE SET n = b.n + 1"
      })
  void readsOfTheTargetElsewhereInTheStatementCannotSkew(String statement) {
    fill(TableType.COW);
    db.sql("CREATE VIEW b AS SELECT * FROM t WHERE p = 'b'");
    race.run(statement, "UPDATE t SET n = (SELECT max(n) + 1 FROM t WHERE p = 'a') WHERE p = 'b'");
    assertRows("1|2|a", "2|1|b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noUpdateIsLostOnVersion6(boolean metadataTable) {
    create(
        "primaryKey='id', type='mor', 'hoodie.write.table.version'='6', 'hoodie.metadata.enable'='"
            + metadataTable
            + "'");
    db.sql("INSERT INTO t VALUES (1, 0, 'a')");
    race.run("UPDATE t SET n = n + 1", "UPDATE t SET n = n + 10");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|11|a");
  }

  @OnBothTableTypes
  void otherPartitionsDoNotConflict(TableType type) {
    fill(type);
    assertThat(
            race.run(
                "UPDATE t SET n = 1 WHERE p = 'a'",
                "UPDATE t SET n = 2 WHERE p = 'b'",
                "INSERT INTO t VALUES (3, 3, 'c')"))
        .isEqualTo(1);
    assertRows("1|1|a", "2|2|b", "3|3|c");
  }

  @Test
  void aStatementThatKeepsLosingGetsTheTableToItself() {
    fill(TableType.COW);
    race.rival("SET hoodie.write.lock.wait_time_ms=0");
    String brief = "UPDATE t SET n = n + 1 WHERE id = 1";
    int attempts =
        race.run(
            "UPDATE t SET n = n + 10",
            attempt -> {
              if (attempt < 3) {
                race.rival(brief);
              } else {
                assertThat(Failures.of(() -> race.rival(brief))).contains("HUDI_LOCK_TIMEOUT");
              }
            });
    assertThat(attempts).isEqualTo(3);
    assertRows("1|12|a", "2|10|b");
  }

  @OnBothTableTypes
  void readersSeeWholeCommits(TableType type) {
    fill(type);
    List<List<String>> seen = new CopyOnWriteArrayList<>();
    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.RENAMED && TaskContext.get() == null) {
            seen.add(race.rival("SELECT n FROM t").rows());
          }
        },
        () -> db.sql("UPDATE t SET n = 1"));
    assertThat(seen.stream().distinct()).containsExactly(List.of("0", "0"), List.of("1", "1"));
  }

  @Test
  void aPendingFirstWriteIsInvisibleWithoutAMetadataTable() {
    create("'hoodie.metadata.enable'='false'");
    race.run(
        "INSERT INTO t VALUES (1, 0, 'a')",
        attempt -> {
          if (attempt == 1) {
            race.rival("INSERT INTO t VALUES (2, 0, 'a')");

            assertThat(listedAfresh()).containsExactly("2");
          }
        });
    assertThat(db.rows("SELECT id FROM t")).containsExactly("1", "2");
  }

  /** By another path, for which this process remembers no files. */
  private List<String> listedAfresh() {
    try {
      Path alias = Files.createSymbolicLink(db.folder().resolve("alias"), db.location("t"));
      race.rival("CREATE TABLE alias USING hudi LOCATION '" + alias + "'");
      return race.rival("SELECT id FROM alias").rows();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void anOvertakenAppendStaysInThePartitionStatistics() {
    create("type='cow'");
    db.sql("INSERT INTO t VALUES (1, 0, 'a')");
    race.run("INSERT INTO t VALUES (2, 100, 'c')", "INSERT INTO t VALUES (3, 5, 'c')");
    StockHudi stock = StockHudi.current();
    stock.sql("CREATE TABLE overtaken USING hudi LOCATION '" + db.location("t") + "'");
    assertThat(stock.rows("SELECT id FROM overtaken WHERE n = 100")).containsExactly("2");
  }

  @Test
  void aStatementFailsIfTheColumnsChangeUnderIt() {
    fill(TableType.COW);
    IntConsumer replace =
        attempt ->
            db.spark()
                .newSession()
                .sql("SELECT 7 AS id, 'x' AS label, 'a' AS p")
                .write()
                .format("hudi")
                .option("overwriteSchema", true)
                .mode("overwrite")
                .saveAsTable(db.name() + ".t");
    assertThat(Failures.of(() -> race.run("INSERT INTO t VALUES (3, 3, 'c')", replace)))
        .contains("HUDI_CONCURRENT_CHANGE", "columns");
    assertRows("7|x|a");
  }

  @Test
  void aWriterThatWasTakenForDeadRunsAgain() {
    fill(TableType.MOR);
    Path location = db.location("t");
    IntConsumer rollBack =
        attempt -> {
          if (attempt == 1) {
            TableHealth.ageHeartbeats(location);
            race.rival("UPDATE t SET n = 2 WHERE p = 'b'");
          }
        };
    assertThat(race.run("UPDATE t SET n = 1 WHERE p = 'a'", rollBack)).isEqualTo(2);
    assertRows("1|1|a", "2|2|b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "IF NOT EXISTS"})
  void theSecondOfTwoCreatesFindsTheFirst(String ifNotExists) {
    String create =
        "CREATE TABLE " + ifNotExists + " t USING hudi LOCATION '" + db.folder() + "' AS SELECT ";
    List<CompletableFuture<QueryResult>> second = new ArrayList<>();
    race.run(
        create + "1 AS id",
        attempt -> {
          second.add(race.start(create + "2 AS id"));
          awaitThreadIn("ClaimedFolder", second.get(0));
        });
    if (ifNotExists.isEmpty()) {
      assertThat(Failures.of(second.get(0)::join)).contains("TABLE_OR_VIEW_ALREADY_EXISTS");
    } else {
      second.get(0).join();
    }
    assertRows("1");
  }

  private static void awaitThreadIn(String className, Future<?> unlessDone) {
    while (!unlessDone.isDone()
        && Thread.getAllStackTraces().values().stream()
            .flatMap(Arrays::stream)
            .noneMatch(frame -> frame.getClassName().endsWith(className))) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  @Test
  void aCancelledJobGroupRollsBack() {
    fill(TableType.COW);
    SparkContext spark = db.spark().sparkContext();
    CountDownLatch ended = new CountDownLatch(1);
    spark.setJobGroup(db.name(), "to be cancelled", true);
    try {
      String error =
          WatchedFiles.watching(
              db.spark(),
              (call, path) -> {
                if (call == Call.WRITE && path.endsWith(".parquet")) {
                  spark.cancelJobGroup(db.name());
                  awaitInterrupt(ended);
                }
              },
              () -> db.error("UPDATE t SET n = 1 WHERE p = 'a'"));
      assertThat(error).contains("cancelled");
    } finally {
      spark.clearJobGroup();
      ended.countDown();
    }
    assertRows("1|0|a", "2|0|b");
  }

  private static void awaitInterrupt(CountDownLatch orElse) throws InterruptedIOException {
    try {
      orElse.await();
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }
}
