package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests to cancel that come when the files are written, and no job runs. */
class CancelBetweenJobsTest {
  private final TestDatabase db = new TestDatabase();
  private final SparkContext spark = db.spark().sparkContext();
  private final String group = UUID.randomUUID().toString();
  private final String tag = UUID.randomUUID().toString();

  @BeforeEach
  void create() {
    db.sql("CREATE TABLE t USING hudi AS SELECT 0 AS n");
    spark.setJobGroup(group, "to be cancelled", false);
    spark.addJobTag(tag);
  }

  @AfterEach
  void leaveTheGroup() {
    spark.clearJobGroup();
    spark.removeJobTag(tag);
  }

  @Test
  void theStatementFailsAndItsThreadGoesOn() {
    assertThat(updateWith(() -> spark.cancelJobGroup(group))).contains("cancelled");
    assertThat(updateWith(() -> spark.cancelJobsWithTag(tag))).contains("cancelled");

    assertThat(Thread.interrupted()).isFalse();
    assertThat(db.rows("SELECT n FROM t")).containsExactly("0");
    TableHealth.assertSound(db.location("t"));
  }

  @Test
  void aRequestForOtherJobsDoesNotCount() {
    assertThat(updateWith(() -> spark.cancelJobGroup(tag))).isEmpty();
    assertThat(updateWith(() -> spark.cancelJobsWithTag(group))).isEmpty();

    assertThat(db.rows("SELECT n FROM t")).containsExactly("2");
  }

  /** The failure's description, which is empty for a success. */
  private String updateWith(Runnable request) {
    Path location = db.location("t");
    int before = new TableFolder(location).baseFiles().size();
    AtomicBoolean sent = new AtomicBoolean();
    Throwable failure =
        WatchedFiles.watching(
            db.spark(),
            (call, path) -> {
              if (call == Call.READ
                  && TaskContext.get() == null
                  && new TableFolder(location).baseFiles().size() > before
                  && !sent.getAndSet(true)) {
                CompletableFuture.runAsync(request).join();
              }
            },
            () -> catchThrowable(() -> db.spark().sql("UPDATE t SET n = n + 1")));
    assertThat(sent).isTrue();
    return failure == null ? "" : Failures.describe(failure);
  }
}
