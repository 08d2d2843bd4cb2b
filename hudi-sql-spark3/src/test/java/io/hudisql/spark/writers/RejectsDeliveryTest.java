package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Each record of a load ends in one of its two tables, once, whatever comes between their commits.
 */
@Tag("long")
class RejectsDeliveryTest {
  /** Every how many calls a load is killed. */
  private static final int STEP = Integer.getInteger("hudisql.faults.step", 1);

  private final TestDatabase db = new TestDatabase();
  private final String plainCopy = "COPY INTO t FROM '" + db.folder() + "' FILEFORMAT = CSV";
  private final String copy = plainCopy + " COPY_OPTIONS (rejectsTable = 'r')";
  private int files;

  @BeforeEach
  void createTable() {
    db.sql("CREATE TABLE t (id INT) USING hudi");
  }

  @Test
  void killedFromTheWritingOfItsRejectsOn() throws IOException {
    addFile();
    db.sql(copy);
    Set<String> outcomes = new HashSet<>();
    for (int number = 0; ; number += STEP) {
      addFile();
      Fault.Injection death = Fault.DEATH.new Injection(number);
      Throwable failure = loadDyingFrom(Call.CREATE, RejectsDeliveryTest::isOutbox, death);
      String loaded = db.rows("SELECT count(*) = " + files + " FROM t").get(0);
      String delivered = db.rows("SELECT count(*) = " + files + " FROM r").get(0);
      outcomes.add(loaded + " " + delivered);
      Failures.withContext(
          () ->
              "Killed at "
                  + death.start()
                  + ": "
                  + (failure == null ? "" : Failures.describe(failure)),
          () -> {
            if (loaded.equals("true") && delivered.equals("false")) {
              assertThat(failure)
                  .hasMessageContaining("HUDI_COMMITTED_WITH_ERROR")
                  .hasMessageContaining("the next load");
            }
            TableHealth.ageHeartbeats(db.location("t"));
            TableHealth.ageHeartbeats(db.location("r"));
            // Any load delivers them, with the option or without.
            db.sql(loaded.equals("true") ? plainCopy : copy);
            assertEachOnce();
          });
      if (death.start().isEmpty()) {
        break;
      }
    }
    assertThat(outcomes).containsExactlyInAnyOrder("false false", "true false", "true true");
    StockHudi.current().assertReadsSameRows(db, "r");
  }

  @Test
  void killedWhileItMakesTheRejectsTable() throws IOException {
    // Others wait a quarter of this for a dead holder of the folder.
    db.spark().conf().set("hoodie.client.heartbeat.interval_in_ms", "4000");
    addFile();
    loadDyingFrom(
        Call.RENAMED, path -> path.contains("/r/.hoodie/metadata/"), Fault.DEATH.new Injection(0));
    assertThat(db.rows("SHOW TABLES")).hasSize(1);

    db.sql(copy);
    assertEachOnce();
    TableHealth.assertSound(db.location("r"));
  }

  /** Returns the load's failure, if it has one. */
  private @Nullable Throwable loadDyingFrom(
      Call first, Predicate<String> place, Fault.Injection death) {
    AtomicBoolean counts = new AtomicBoolean();
    return WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (counts.get() || (call == first && place.test(path))) {
            counts.set(true);
            death.on(call, path);
          }
        },
        () -> catchThrowable(() -> db.sql(copy)));
  }

  @Test
  void aRivalComesBeforeTheFirstCommitOrTheSecond() throws IOException {
    Race race = new Race(db);
    for (Call moment : List.of(Call.CREATE, Call.READ)) {
      addFile();
      AtomicBoolean first = new AtomicBoolean(true);
      WatchedFiles.watching(
          db.spark(),
          (call, path) -> {
            if (call == moment && isOutbox(path) && first.getAndSet(false)) {
              race.rival(copy);
              addFile();
              race.rival(copy);
            }
          },
          () -> db.sql(copy));
      assertThat(first).isFalse();
      assertEachOnce();
    }
  }

  private static boolean isOutbox(String path) {
    return path.contains("/hudi-sql/rejects/");
  }

  private void addFile() throws IOException {
    files++;
    Files.writeString(
        db.folder().resolve(files + ".csv"), "id\n" + files + "\nbad " + files + "\n");
  }

  private void assertEachOnce() {
    List<String> all = IntStream.rangeClosed(1, files).mapToObj(Integer::toString).toList();
    assertThat(db.rows("SELECT id FROM t")).containsExactlyInAnyOrderElementsOf(all);
    // A reject names the version that loaded the rest of its file.
    assertThat(
            db.rows(
                "SELECT id FROM r LEFT JOIN (SELECT id, _hoodie_commit_time AS version FROM t) t ON record = concat('bad ', id) AND r.version = t.version"))
        .containsExactlyInAnyOrderElementsOf(all);
    assertThat(db.location("t").resolve(".hoodie/hudi-sql/rejects")).isEmptyDirectory();
  }
}
