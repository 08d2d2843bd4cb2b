package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Thrift server, Spark Connect and Scala notebooks cancel by interrupting the thread. */
class InterruptionTest {
  private static final String CREATE =
      "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id') AS SELECT id, 0 AS n, id % 2 AS p FROM range(4)";
  private static final String INCREMENT = "UPDATE t SET n = n + 1";

  private final TestDatabase db = new TestDatabase();

  @Test
  void itRollsBackUpToTheCommitPoint() {
    db.sql(CREATE);
    Path location = db.location("t");

    Throwable failure =
        interrupted(
            INCREMENT,
            (call, path) ->
                call == Call.READ
                    && path.endsWith("/.hoodie/timeline")
                    && hasWrittenFiles(location));
    assertThat(failure).hasMessageContaining("HUDI_WRITE_FAILED");
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("0");
    TableHealth.assertSound(db.location("t"));
  }

  private static boolean hasWrittenFiles(Path location) {
    return new TableFolder(location).baseFiles().size() == 4;
  }

  @Test
  void afterTheCommitPointTheStatementFinishes() {
    db.sql(CREATE);
    db.sql("CACHE TABLE t");
    Path location = db.location("t");

    Throwable failure =
        interrupted(
            INCREMENT,
            (call, path) ->
                call == Call.RENAMED && path.endsWith(".proposal") && hasWrittenFiles(location));

    assertThat(failure).isNull();
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("4");
    db.sql("UNCACHE TABLE t");
  }

  @Test
  void itsRunningJobIsCancelled() {
    db.sql(CREATE);
    Thread statement = Thread.currentThread();
    CompletableFuture<Boolean> killed = new CompletableFuture<>();

    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.WRITE && path.contains("/p=0/") && path.endsWith(".parquet")) {
            statement.interrupt();
            killed.complete(awaitKill(TaskContext.get()));
          }
        },
        () -> db.error(INCREMENT));

    assertThat(killed.join()).isTrue();
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("0");
    assertThat(TableHealth.pending(db.location("t"))).isEmpty();
  }

  @Test
  void aTaskThatOutlivesItsCreateTableDoesNotBlockTheNext() {
    Thread statement = Thread.currentThread();
    AtomicBoolean first = new AtomicBoolean(true);
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    Path location = db.folder().resolve("t");
    String create = CREATE.replace(" AS SELECT", " LOCATION '" + location + "' AS SELECT");

    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.CREATE
              && path.contains("/.temp/")
              && TaskContext.get() != null
              && first.getAndSet(false)) {
            statement.interrupt();
            awaitKill(TaskContext.get());
            // The watcher is told only after Hadoop has made the marker's folders.
            Files.createDirectories(Path.of(path).getParent());
            TaskContext.get()
                .addTaskCompletionListener(
                    (org.apache.spark.util.TaskCompletionListener) task -> ended.complete(true));
          }
        },
        () -> db.error(create));
    ended.join();
    assertThat(location).isNotEmptyDirectory();

    db.sql(create);
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("4");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void atEachCallOfAnUpdate(String type) {
    db.sql(CREATE.replace("primaryKey", "type='" + type + "', primaryKey"));
    long[] sum = {0};
    sweep(
        INCREMENT,
        failure -> {
          sum[0] += failure.isEmpty() || failure.contains("HUDI_COMMITTED_WITH_ERROR") ? 4 : 0;
          assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly(Long.toString(sum[0]));
          assertThat(TableHealth.pending(db.location("t"))).isEmpty();
        });
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Tag("long")
  @Test
  void atEachCallOfACreateTable() {
    sweep(
        CREATE,
        failure -> {
          assertThat(db.rows("SHOW TABLES")).hasSize(failure.isEmpty() ? 1 : 0);
          if (!failure.isEmpty()) {
            db.sql(CREATE);
          }
          assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("4");
          db.sql("DROP TABLE t");
        });
  }

  /** Hands the check each failure's description, which is empty for a success. */
  private void sweep(String sql, Consumer<String> check) {
    for (int number = 0; ; number++) {
      AtomicInteger callsLeft = new AtomicInteger(number);
      Throwable failure =
          interrupted(sql, (call, path) -> call != Call.READ && callsLeft.getAndDecrement() == 0);
      String described = failure == null ? "" : Failures.describe(failure);
      String context = "At call " + number + ": " + described;
      Failures.withContext(() -> context, () -> check.accept(described));
      if (callsLeft.get() >= 0) {
        assertThat(number).as("the statement's calls").isPositive();
        return;
      }
    }
  }

  /** Null if the statement succeeds. */
  private Throwable interrupted(String sql, BiPredicate<Call, String> when) {
    Thread statement = Thread.currentThread();
    try {
      return WatchedFiles.watching(
          db.spark(),
          (call, path) -> {
            if (when.test(call, path)) {
              statement.interrupt();
            }
          },
          () -> catchThrowable(() -> db.spark().sql(sql)));
    } finally {
      Thread.interrupted();
    }
  }

  private static boolean awaitKill(TaskContext task) {
    for (int looks = 0; looks < 6000 && !task.isInterrupted(); looks++) {
      LockSupport.parkNanos(10_000_000);
    }
    return task.isInterrupted();
  }
}
