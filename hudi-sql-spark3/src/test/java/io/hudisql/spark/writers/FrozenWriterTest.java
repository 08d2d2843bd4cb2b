package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import io.hudisql.table.protocol.Entry;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sparkproject.guava.util.concurrent.Uninterruptibles;

/**
 * A writer freezes, or its upload arrives late, while another process goes on. The other reaches
 * the table through a link, and so shares nothing that this process remembers.
 */
class FrozenWriterTest {
  private static final String INCREMENT = "UPDATE t SET n = n + 1";
  static final String TIDYING =
      "'hoodie.clean.commits.retained'='1', 'hoodie.metadata.compact.max.delta.commits'='2',"
          + " 'hoodie.keep.min.commits'='2', 'hoodie.keep.max.commits'='3'";

  private final TestDatabase db = new TestDatabase();
  private final SparkSession otherSession = db.spark().newSession();
  private Path location;
  private Path link;

  private void create(String properties) throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', %s) AS SELECT 1 AS id, 0 AS n"
            .formatted(properties));
    location = db.location("t");
    link = Files.createSymbolicLink(db.folder().resolve("link"), location);
    // It waits two seconds for a holder.
    otherSession.conf().set("hoodie.client.heartbeat.interval_in_ms", 8000);
  }

  private void otherIncrements() {
    CompletableFuture.runAsync(
            () -> {
              SparkSession.setActiveSession(otherSession);
              otherSession.sql("UPDATE hudi.`" + link + "` SET n = n + 1");
            },
            work -> new Thread(work).start())
        .join();
  }

  private void assertSoundAt(int n) {
    assertThat(db.rows("SELECT n FROM t")).containsExactly(Integer.toString(n));
    TableHealth.assertSound(location);
  }

  @Test
  void anotherCompletesItsCommitAndBothCount() throws IOException {
    create("type='cow'");
    AtomicBoolean first = new AtomicBoolean(true);

    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.RENAME && path.endsWith(".commit") && first.getAndSet(false)) {
            otherIncrements();
          }
        },
        () -> db.sql(INCREMENT));

    assertThat(first).isFalse();
    assertSoundAt(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProposalThatTimedOutCountsOnlyIfItsStatementSaysSo(boolean arrivesAtOnce)
      throws IOException {
    create("type='cow'");
    Map<Path, byte[]> onItsWay = new ConcurrentHashMap<>();

    Throwable failure =
        WatchedFiles.watching(
            db.spark(),
            (call, path) -> {
              if (call == Call.RENAME
                  && path.endsWith(".proposal")
                  && new TableFolder(location).baseFiles().size() == 2
                  && onItsWay.isEmpty()) {
                onItsWay.put(Path.of(path), draftBeside(Path.of(path)));
                if (arrivesAtOnce) {
                  deliver(onItsWay);
                }
                throw new SocketTimeoutException();
              }
            },
            () -> catchThrowable(() -> db.sql(INCREMENT)));
    deliver(onItsWay);
    otherIncrements();

    assertThat(onItsWay).hasSize(1);
    assertThat(failure == null).isEqualTo(arrivesAtOnce);
    assertSoundAt(arrivesAtOnce ? 2 : 1);
  }

  private static byte[] draftBeside(Path file) throws IOException {
    try (Stream<Path> files = Files.list(file.getParent())) {
      return Files.readAllBytes(
          files.filter(each -> each.toString().endsWith(".draft")).findAny().orElseThrow());
    }
  }

  private static void deliver(Map<Path, byte[]> uploads) throws IOException {
    for (Map.Entry<Path, byte[]> upload : uploads.entrySet()) {
      Files.write(upload.getKey(), upload.getValue());
    }
  }

  @Test
  void aCommitThatArrivesAgainAfterArchivingHidesNothing() throws IOException {
    create(TIDYING);
    Path first;
    try (Stream<Path> timeline = Files.list(location.resolve(".hoodie/timeline"))) {
      first = timeline.filter(file -> file.toString().endsWith(".commit")).findAny().orElseThrow();
    }
    Map<Path, byte[]> upload = Map.of(first, Files.readAllBytes(first));
    db.sql("SET hoodie.parquet.small.file.limit=0");
    for (int id = 2; id <= 7; id++) {
      db.sql("INSERT INTO t VALUES (" + id + ", 0)");
    }
    assertThat(first).doesNotExist();

    deliver(upload);

    assertThat(db.rows("SELECT count(DISTINCT id) FROM hudi.`" + link + "`")).containsExactly("7");
    db.sql("DELETE FROM t WHERE id = 7");
    assertThat(first).doesNotExist();
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void aPendingFileThatArrivesAfterArchivingHidesNothing() throws IOException {
    create(TIDYING);
    Path inflight =
        location.resolve(
            ".hoodie/timeline/" + new TableFolder(location).commits().get(0) + ".inflight");
    Map<Path, byte[]> upload = Map.of(inflight, Files.readAllBytes(inflight));
    db.sql("SET hoodie.parquet.small.file.limit=0");
    for (int id = 2; id <= 7; id++) {
      db.sql("INSERT INTO t VALUES (" + id + ", 0)");
    }
    assertThat(inflight).doesNotExist();

    deliver(upload);

    assertThat(db.rows("SELECT count(DISTINCT id) FROM hudi.`" + link + "`")).containsExactly("7");
    db.sql("DELETE FROM t WHERE id = 7");
    assertThat(inflight).doesNotExist();
  }

  @Test
  void aCleanThatDiedDoesNotTakeARefilledPartitionLater() {
    db.sql("CREATE TABLE t USING hudi PARTITIONED BY (p) AS SELECT id, id AS p FROM range(2)");
    db.sql("ALTER TABLE t DROP PARTITION (p = 1)");
    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.RENAME && path.contains(".clean.inflight")) {
            throw new IOException("Injected failure");
          }
        },
        () -> db.error("VACUUM t RETAIN 0 HOURS"));
    assertThat(TableHealth.pending(db.location("t"))).hasSize(1);

    db.sql("INSERT INTO t VALUES (5, 1)");
    db.sql("VACUUM t RETAIN 0 HOURS");

    assertThat(db.rows("SELECT * FROM t")).containsExactly("0|0", "5|1");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void aWriterThatIsAlwaysOutrunHoldsTheTable() throws IOException {
    create("type='cow'");
    OtherProcess quick = new OtherProcess(location, new Configuration());
    AtomicInteger outrun = new AtomicInteger();

    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (path.endsWith("/metadata/.hoodie/timeline")
              && quick.log.append(undisturbed -> new Entry(), Long.MIN_VALUE)) {
            outrun.incrementAndGet();
          }
        },
        () -> db.sql(INCREMENT));

    assertThat(outrun).hasValue(3);
    assertSoundAt(1);
  }

  @Test
  void aWriteWhoseHeartbeatLapsedIsNotCommitted() throws IOException {
    create("type='cow'");
    db.sql("SET hoodie.client.heartbeat.interval_in_ms=1000");
    AtomicReference<String> lapsed = new AtomicReference<>();
    CountDownLatch missed = new CountDownLatch(8);

    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.RENAMED && path.contains("/.heartbeat/")) {
            lapsed.compareAndSet(null, Path.of(path).getFileName().toString());
          } else if (call == Call.CREATE && path.endsWith("/.heartbeat/" + lapsed.get())) {
            missed.countDown();
            throw new IOException("Injected failure");
          } else if (call == Call.CREATE && path.endsWith(".parquet")) {
            Uninterruptibles.awaitUninterruptibly(missed);
          }
        },
        () -> db.sql(INCREMENT));

    assertThat(new TableFolder(location).commits()).hasSize(2).doesNotContain(lapsed.get());
    assertSoundAt(1);
  }

  @Test
  void noFileOfADeadWriterGoesBeforeTheRollbackIsPublished() throws IOException {
    create("type='cow'");
    AtomicBoolean dead = new AtomicBoolean();
    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          dead.compareAndSet(false, path.endsWith("/metadata/.hoodie/timeline"));
          if (dead.get()) {
            throw new IOException("Injected failure");
          }
        },
        () -> db.error(INCREMENT));
    TableHealth.ageHeartbeats(location);

    String error =
        WatchedFiles.watching(
            db.spark(),
            (call, path) -> {
              if (call == Call.CREATE && path.contains(".rollback.requested")) {
                throw new IOException("Injected failure");
              }
            },
            () -> db.error(INCREMENT));

    assertThat(error).contains("HUDI_WRITE_FAILED", "Could not roll back");
    assertThat(new TableFolder(location).baseFiles()).hasSize(2);
    db.sql(INCREMENT);
    assertSoundAt(1);
  }
}
