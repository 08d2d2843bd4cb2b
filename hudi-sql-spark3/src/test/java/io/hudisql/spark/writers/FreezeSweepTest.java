package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer freezes at each of its changes to a file in turn, while another process writes. */
@Tag("long")
class FreezeSweepTest {
  private static final int STEP = Integer.getInteger("hudisql.faults.step", 1);

  private final TestDatabase db = new TestDatabase();

  /** Adds one to a table for each line of its input, and answers when it has. */
  static final class Rival {
    public static void main(String[] location) throws IOException {
      SparkSession spark =
          LocalSpark.builder(Path.of(location[0]).resolveSibling("rival"))
              .withExtensions(new HudiSqlExtension())
              .getOrCreate();
      // It waits two seconds for a holder.
      spark.conf().set("hoodie.client.heartbeat.interval_in_ms", 8000);
      BufferedReader in =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      try {
        while (in.readLine() != null) {
          spark.sql("UPDATE hudi.`" + location[0] + "` SET n = n + 1");
          System.out.println("done");
        }
      } finally {
        spark.stop();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type='cow'",
        "type='mor', 'hoodie.compact.inline.max.delta.commits'='1'",
        "type='cow', " + FrozenWriterTest.TIDYING,
        "type='mor', 'hoodie.write.table.version'='6'"
      })
  void bothStatementsCountOnce(String properties) throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', %s) AS SELECT 1 AS id, 0 AS n"
            .formatted(properties));
    Path location = db.location("t");
    Process rival =
        ChildJvm.running(Rival.class, location.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    int freezes = 0;
    try {
      while (incrementFrozenAt(freezes * STEP, freezes % 2 == 0, rival, 2 * freezes)) {
        freezes++;
      }
    } finally {
      rival.destroyForcibly();
    }

    assertThat(freezes).isPositive();
    TableHealth.ageHeartbeats(location);
    db.sql("UPDATE t SET n = 0");
    TableHealth.assertSound(location);
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  /** Returns whether the statement came as far as that call. */
  private boolean incrementFrozenAt(int number, boolean takenForDead, Process rival, int before) {
    Path location = db.location("t");
    AtomicInteger callsLeft = new AtomicInteger(number);
    StringBuilder frozenAt = new StringBuilder();
    WatchedFiles.Watcher freezer =
        (call, path) -> {
          // All of its threads stand still.
          synchronized (frozenAt) {
            if ((call == Call.CREATE || call == Call.RENAME || call == Call.DELETE)
                && !path.endsWith("/holder")
                && callsLeft.getAndDecrement() == 0) {
              frozenAt.append(call).append(' ').append(path);
              if (takenForDead) {
                TableHealth.ageHeartbeats(location);
              }
              rival.getOutputStream().write('\n');
              rival.getOutputStream().flush();
              assertThat(rival.inputReader().lines().anyMatch("done"::equals)).isTrue();
            }
          }
        };
    Throwable failure =
        WatchedFiles.watching(
            db.spark(), freezer, () -> catchThrowable(() -> db.sql("UPDATE t SET n = n + 1")));
    Failures.withContext(
        () -> "Frozen at " + frozenAt + ": " + (failure == null ? "" : Failures.describe(failure)),
        () -> {
          assertThat(failure).isNull();
          assertThat(db.rows("SELECT n FROM t"))
              .containsExactly(Integer.toString(before + (frozenAt.isEmpty() ? 1 : 2)));
        });
    return !frozenAt.isEmpty();
  }
}
