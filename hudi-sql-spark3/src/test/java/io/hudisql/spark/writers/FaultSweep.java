package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Runs one statement again and again, with a fault at each of its file-system calls in turn. */
final class FaultSweep {
  private static final String INCREMENT = "UPDATE t SET n = n + 1";

  private final TestDatabase db = new TestDatabase();
  private final Path location;
  private int applied;

  FaultSweep(String properties) {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', "
            + properties
            + ") AS SELECT id, 0 AS n, id % 2 AS p FROM range(4)");
    location = db.location("t");
    db.sql(INCREMENT);
    applied = 1;
  }

  void run(Fault fault, int first, int step) {
    int number = first;
    for (; failsAt(fault, number); number += step) {}
    assertThat(number).as("the statement's calls").isGreaterThan(first);
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  private boolean failsAt(Fault fault, int number) {
    int earlier = applied;
    Fault.Injection injection = fault.new Injection(number);
    Throwable failure =
        WatchedFiles.watching(db.spark(), injection, () -> catchThrowable(() -> db.sql(INCREMENT)));
    String error = failure == null ? "" : Failures.describe(failure);
    Failures.withContext(
        () -> fault + " at call " + number + ", " + injection.start() + ": " + error,
        () -> {
          checkOutcome(error, fault);
          recover(error.contains("HUDI_COMMIT_UNKNOWN") && applied == earlier);
          // Tasks that Spark killed have had the time of the recovery to end.
          assertThat(injection.openFiles()).as("files left open").isEmpty();
        });
    return !injection.start().isEmpty();
  }

  private void checkOutcome(String error, Fault fault) {
    List<String> values = db.rows("SELECT n FROM t");
    List<String> before = Collections.nCopies(4, Integer.toString(applied));
    List<String> after = Collections.nCopies(4, Integer.toString(applied + 1));
    if (error.isEmpty() || error.contains("HUDI_COMMITTED_WITH_ERROR")) {
      assertThat(values).isEqualTo(after);
    } else if (error.contains("HUDI_COMMIT_UNKNOWN")) {
      assertThat(values).isIn(before, after);
    } else {
      assertThat(values).isEqualTo(before);
      // Reads also fail in analysis, before the statement runs.
      if (fault != Fault.READ_ERROR) {
        assertThat(error).contains("HUDI_WRITE_FAILED");
      }
    }
    applied = Integer.parseInt(values.get(0));
  }

  /**
   * @param undecided whether the failed statement may yet be completed by the next writer
   */
  private void recover(boolean undecided) {
    // Any write publishes what was decided, and that may be a beginning with a fresh heartbeat.
    db.sql(
        "ALTER TABLE t SET TBLPROPERTIES ('hoodie.parquet.page.size' = '"
            + (4096 + applied)
            + "')");
    TableHealth.ageHeartbeats(location);
    db.sql(INCREMENT);
    List<String> values = db.rows("SELECT n FROM t");
    applied += undecided && values.contains(Integer.toString(applied + 2)) ? 2 : 1;
    assertThat(values).isEqualTo(Collections.nCopies(4, Integer.toString(applied)));
    TableHealth.assertSound(location);
  }
}
