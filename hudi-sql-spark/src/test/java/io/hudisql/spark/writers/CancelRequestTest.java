package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests to cancel jobs that reach Spark while none of the statement's jobs is running. */
@Isolated // It cancels all jobs.
@Execution(ExecutionMode.SAME_THREAD)
class CancelRequestTest {
  private static final String CREATE =
      "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id, 0 AS n";
  private static final String INCREMENT = "UPDATE t SET n = n + 1";

  /** The words depend on whether the thread was waiting for storage just then. */
  private static final String CANCELLED = "cancelled|Interrupted while waiting";

  private final TestDatabase db = new TestDatabase();
  private final SparkContext spark = db.spark().sparkContext();

  @BeforeEach
  void nameTheJobs() {
    spark.setJobGroup(db.name(), "to be cancelled", false);
    spark.addJobTag(db.name());
  }

  @AfterEach
  void forgetTheNames() {
    spark.clearJobGroup();
    spark.removeJobTag(db.name());
  }

  @ParameterizedTest
  @ValueSource(strings = {"group", "tag", "all"})
  void afterTheLastJobTheStatementRollsBack(String by) {
    db.sql(CREATE);

    String error = requesting(() -> cancel(by, db.name()), written(), () -> db.error(INCREMENT));

    assertThat(error).contains("HUDI_WRITE_FAILED").containsPattern(CANCELLED);
    assertThat(db.rows("SELECT n FROM t")).containsExactly("0");
    assertThat(new TableFolder(db.location("t")).baseFiles()).hasSize(1);
    TableHealth.assertSound(db.location("t"));

    db.sql(INCREMENT);
    assertThat(db.rows("SELECT n FROM t")).containsExactly("1");
  }

  @Test
  void theRequestOutlivesASwallowedInterrupt() {
    db.sql(CREATE);
    Runnable swallowed =
        () -> {
          cancel("group", db.name());
          Thread.interrupted();
        };

    assertThat(requesting(swallowed, written(), () -> db.error(INCREMENT))).contains("cancelled");
    assertThat(db.rows("SELECT n FROM t")).containsExactly("0");
  }

  @Test
  void aCreateTableLeavesNoTable() {
    String error =
        requesting(
            () -> cancel("group", db.name()),
            (call, path) -> call == Call.CREATE,
            () -> db.error(CREATE));

    assertThat(error).containsPattern(CANCELLED);
    assertThat(db.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void aThreadThatBeganDuringAStatementHearsToo() throws Exception {
    db.sql(CREATE);
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      requesting(() -> pool.execute(() -> {}), written(), () -> db.sql(INCREMENT));

      Callable<String> cancelled =
          () -> requesting(() -> cancel("group", db.name()), written(), () -> db.error(INCREMENT));

      assertThat(pool.submit(cancelled).get()).containsPattern(CANCELLED);
      assertThat(db.rows("SELECT n FROM t")).containsExactly("1");
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void requestsForOthersAndLateOnesChangeNothing() {
    db.sql(CREATE);
    requesting(
        () -> {
          cancel("group", "another");
          cancel("tag", "another");
        },
        written(),
        () -> db.sql(INCREMENT));

    BiPredicate<Call, String> hasFiles = hasOneMoreFile();
    requesting(
        () -> cancel("group", db.name()),
        (call, path) ->
            call == Call.RENAMED && path.endsWith(".proposal") && hasFiles.test(call, path),
        () -> db.sql(INCREMENT));

    assertThat(db.rows("SELECT n FROM t")).containsExactly("2");
  }

  private void cancel(String by, String name) {
    switch (by) {
      case "group" -> spark.cancelJobGroup(name);
      case "tag" -> spark.cancelJobsWithTag(name);
      default -> spark.cancelAllJobs();
    }
  }

  private BiPredicate<Call, String> written() {
    return hasOneMoreFile().and((call, path) -> call == Call.READ);
  }

  private BiPredicate<Call, String> hasOneMoreFile() {
    Path location = db.location("t");
    int before = new TableFolder(location).baseFiles().size();
    return (call, path) -> new TableFolder(location).baseFiles().size() > before;
  }

  /** Makes the request once, when no task can be the caller. */
  private <T> T requesting(Runnable request, BiPredicate<Call, String> when, Supplier<T> work) {
    Thread statement = Thread.currentThread();
    AtomicBoolean made = new AtomicBoolean();
    T result =
        WatchedFiles.watching(
            db.spark(),
            (call, path) -> {
              if (Thread.currentThread().equals(statement)
                  && when.test(call, path)
                  && !made.getAndSet(true)) {
                request.run();
              }
            },
            work);
    assertThat(made).as("the request was made, before %s", result).isTrue();
    assertThat(Thread.interrupted()).as("the thread is left interrupted").isFalse();
    return result;
  }
}
