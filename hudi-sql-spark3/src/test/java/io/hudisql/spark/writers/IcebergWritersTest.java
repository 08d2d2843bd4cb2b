package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import io.hudisql.table.storage.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Iceberg's readers see whole commits, in order, whatever happens to the writers. */
@Tag("long")
class IcebergWritersTest {
  private static final String INCREMENT = "UPDATE t SET n = n + 1";
  private static final List<String> LAST_FILES =
      List.of("-list.avro", ".metadata.json", "version-hint.text");

  private final TestDatabase db = new TestDatabase();
  private Path location;

  @BeforeEach
  void create() {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor', %s) AS SELECT 1 AS id, 0 AS n"
            .formatted(IcebergReader.PROPERTY));
    location = db.location("t");
  }

  private int ours() {
    return Integer.parseInt(db.rows("SELECT n FROM t").get(0));
  }

  private int icebergs() {
    List<String> rows = IcebergReader.rows(location, "SELECT n FROM reread");
    assertThat(rows).hasSize(1);
    return Integer.parseInt(rows.get(0));
  }

  /** Iceberg's library looks past the hint, and other readers do not. */
  private void assertIsCurrent() throws IOException {
    assertThat(icebergs()).isEqualTo(ours());
    int hint = hintIn(location);
    assertThat(location.resolve("metadata/v" + hint + ".metadata.json")).exists();
    assertThat(location.resolve("metadata/v" + (hint + 1) + ".metadata.json")).doesNotExist();
  }

  private static int hintIn(Path folder) throws IOException {
    return Integer.parseInt(Files.readString(folder.resolve("metadata/version-hint.text")));
  }

  private String incrementWatchedBy(WatchedFiles.Watcher watcher) {
    Throwable failure =
        WatchedFiles.watching(db.spark(), watcher, () -> catchThrowable(() -> db.sql(INCREMENT)));
    return failure == null ? "" : Failures.describe(failure);
  }

  @Test
  void aFailureAfterTheCommitSaysSoAndIsMended() throws IOException {
    for (String refused : LAST_FILES) {
      int before = ours();
      String error =
          incrementWatchedBy(
              (call, path) -> {
                if (call == Call.RENAME && path.endsWith(refused)) {
                  throw new IOException("Injected failure");
                }
              });
      assertThat(error).as(refused).contains("HUDI_ICEBERG_BEHIND", "rows are in");
      assertThat(ours()).isEqualTo(before + 1);
      assertThat(icebergs()).isBetween(before, before + 1);
      db.sql("DELETE FROM t WHERE id = 2");
      assertIsCurrent();
    }
  }

  @Test
  void noStatementListsEarlierVersionsOrWaitsForTheirSweep() throws IOException {
    Path six = db.folder().resolve("six");
    AtomicReference<CompletableFuture<Boolean>> mayList =
        new AtomicReference<>(CompletableFuture.completedFuture(true));
    String folder =
        WatchedStore.locate(
            db.spark(),
            six,
            (method, path) -> {
              if (method.equals("LIST") && path.endsWith("six/metadata")) {
                mayList.get().orTimeout(1, TimeUnit.MINUTES).join();
              }
            });
    db.sql(
        "CREATE TABLE six USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor', 'hoodie.write.table.version'='6', %s) AS SELECT * FROM t"
            .formatted(folder, IcebergReader.PROPERTY));
    Path first = ageAndSkipToNinetyNinth(six);
    int last = hintIn(six);

    mayList.set(new CompletableFuture<>());
    db.sql("UPDATE six SET n = 1");
    assertThat(hintIn(six)).isEqualTo(last + 1);
    assertThat(mayList.get().complete(true)).isTrue();
    Background.finish(new org.apache.hadoop.fs.Path(folder));
    assertThat(first).doesNotExist();
  }

  @Test
  void aVersionThatNoCommitBringsIsSweptAfterToo() throws IOException {
    db.sql(INCREMENT);
    Path earlier = ageAndSkipToNinetyNinth(location);
    db.sql("CALL rollback_to_instant('t', '" + db.version("t") + "')");
    assertThat(hintIn(location) % 100).isZero();
    assertThat(earlier).doesNotExist();
    assertIsCurrent();
  }

  /** The next version will be a hundredth, days later. Returns the one that was the newest. */
  private static Path ageAndSkipToNinetyNinth(Path table) throws IOException {
    Path newest = table.resolve("metadata/v" + hintIn(table) + ".metadata.json");
    int last = hintIn(table) / 100 * 100 + 99;
    Files.setLastModifiedTime(
        Files.copy(newest, table.resolve("metadata/v" + last + ".metadata.json")),
        FileTime.from(Instant.now().minus(Duration.ofDays(2))));
    Files.writeString(table.resolve("metadata/version-hint.text"), Integer.toString(last));
    return newest;
  }

  @Test
  void aKilledWriterLeavesNoTornVersion() throws IOException {
    for (String last : LAST_FILES) {
      int before = ours();
      AtomicBoolean dead = new AtomicBoolean();
      String error =
          incrementWatchedBy(
              (call, path) -> {
                dead.compareAndSet(false, call == Call.RENAME && path.endsWith(last));
                if (dead.get() && call != Call.READ) {
                  throw new IOException("Injected death");
                }
              });
      assertThat(error).as(last).isNotEmpty();
      assertThat(icebergs()).isBetween(before, ours());
      TableHealth.ageHeartbeats(location);
      db.sql(INCREMENT);
      assertIsCurrent();
    }
  }

  @Test
  void aFrozenWriterSetsNothingBack() throws IOException {
    Process rival =
        ChildJvm.running(FreezeSweepTest.Rival.class, location.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      for (String late : LAST_FILES.subList(1, 3)) {
        int before = ours();
        AtomicBoolean frozen = new AtomicBoolean();
        List<Integer> hints = new ArrayList<>();
        String error =
            incrementWatchedBy(
                (call, path) -> {
                  if (call == Call.RENAME && path.endsWith(late) && !frozen.getAndSet(true)) {
                    rival.getOutputStream().write('\n');
                    rival.getOutputStream().flush();
                    assertThat(rival.inputReader().lines().anyMatch("done"::equals)).isTrue();
                  }
                  synchronized (hints) {
                    hints.add(hintIn(location));
                  }
                  if (call == Call.RENAMED && path.endsWith(late)) {
                    assertThat(icebergs()).isEqualTo(before + 2);
                  }
                });
        assertThat(error).as(late).isEmpty();
        assertThat(hints).as(late).isSorted();
        assertThat(ours()).isEqualTo(before + 2);
        assertIsCurrent();
      }
    } finally {
      rival.destroyForcibly();
    }
  }

  @Test
  void racingWritersLoseNoRow() {
    Race race = new Race(db);
    IntStream.range(2, 6)
        .mapToObj(id -> race.start("INSERT INTO t VALUES (" + id + ", 0)"))
        .toList()
        .forEach(CompletableFuture::join);
    race.run(INCREMENT, "UPDATE t SET n = 10 WHERE id = 1");
    IcebergReader.assertReadsSameRows(db, "t", "true");
  }

  @Test
  void repairPutsBackWhatWasDeleted() throws IOException {
    db.sql(INCREMENT);
    try (Stream<Path> sidecars = Files.list(location.resolve("metadata/rows"))) {
      for (Path sidecar : sidecars.toList()) {
        Files.delete(sidecar);
      }
    }
    db.sql("MSCK REPAIR TABLE t");
    assertIsCurrent();
  }
}
