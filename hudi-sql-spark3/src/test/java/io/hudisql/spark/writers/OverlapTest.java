package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** What small statements on an object store do at the same time, or only once. */
class OverlapTest {
  private static final Semaphore BEGUN = new Semaphore(0);

  private final TestDatabase db = new TestDatabase();
  private final Path folder = db.folder().resolve("t");
  private volatile WatchedStore.Watcher watcher = (method, path) -> {};
  private final String location =
      WatchedStore.locate(db.spark(), folder, (method, path) -> watcher.on(method, path));

  private void create(String query) {
    db.sql(
        "CREATE TABLE t USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id') AS %s"
            .formatted(location, query));
  }

  private String inAnotherProcess() {
    return "hudi.`" + WatchedStore.locate(db.spark(), folder, (method, path) -> {}) + "`";
  }

  private static boolean isReached(CountDownLatch latch) throws InterruptedIOException {
    try {
      return latch.await(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private static boolean awaitBeginning() throws InterruptedException {
    return BEGUN.tryAcquire(1, TimeUnit.MINUTES);
  }

  @Test
  void aCommitBeginsWhileItsRowsAreComputed() throws IOException {
    watcher =
        (method, path) -> {
          if (method.equals("PUT") && path.matches(".*/t/.hoodie/timeline/\\d+.inflight")) {
            BEGUN.release();
          }
        };
    UDF0<Boolean> begun = OverlapTest::awaitBeginning;
    db.spark()
        .udf()
        .register("begun", functions.udf(begun, DataTypes.BooleanType).asNondeterministic());
    create("SELECT 1 AS id, begun() AS early");
    Background.finish(new org.apache.hadoop.fs.Path(location));
    db.sql("INSERT INTO t SELECT 2, begun()");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|true", "2|true");
    TableHealth.assertSound(folder);
  }

  @Test
  void aBeginningThatWasNotNeededIsTakenBack() {
    create("SELECT id FROM range(3) WHERE id > 5");
    assertThat(TableHealth.pending(folder)).isEmpty();
    db.sql("INSERT INTO t VALUES (1)");
    assertThatThrownBy(() -> db.sql("INSERT INTO t VALUES (1)"))
        .hasMessageContaining("HUDI_DUPLICATE_KEY");
    assertThat(new TableFolder(folder).commits()).hasSize(1);
    assertThat(folder.resolve(".hoodie/.heartbeat").toFile().list()).hasSize(1);
    TableHealth.assertSound(folder);
  }

  @Test
  void anInsertThatBeginsEarlySeesWhatAnotherProcessCommitsMeanwhile() throws IOException {
    create("SELECT 1 AS id");
    Background.finish(new org.apache.hadoop.fs.Path(location));
    String other = inAnotherProcess();
    AtomicBoolean first = new AtomicBoolean(true);
    watcher =
        (method, path) -> {
          if (method.equals("PUT") && path.endsWith(".proposal") && first.getAndSet(false)) {
            db.sql("INSERT INTO " + other + " VALUES (2)");
          }
        };
    assertThatThrownBy(() -> db.sql("INSERT INTO t VALUES (2)"))
        .hasMessageContaining("HUDI_DUPLICATE_KEY");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1", "2");
    TableHealth.assertSound(folder);
  }

  @Test
  void creatingATableDoesNotWaitForItsRelease() throws IOException {
    Semaphore release = new Semaphore(0);
    watcher =
        (method, path) -> {
          if (method.equals("PUT") && path.contains("/log-000000000004-")) {
            release.acquireUninterruptibly();
          }
        };
    create("SELECT 1 AS id");
    release.release();
    // A hold that was never released would keep the other waiting for longer than this.
    db.sql("SET hoodie.client.heartbeat.interval_in_ms = 4000000");
    db.sql("SET hoodie.write.lock.wait_time_ms = 60000");
    db.sql("INSERT INTO " + inAnotherProcess() + " VALUES (2)");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1", "2");
  }

  @Test
  void aQueryLooksOnceAndOneThatRunsLaterLooksAgain() {
    create("SELECT 1 AS id");
    AtomicInteger looks = new AtomicInteger();
    watcher =
        (method, path) -> {
          if (method.equals("LIST") && path.endsWith("/t/.hoodie/timeline")) {
            looks.incrementAndGet();
            Interrupts.pause(40);
          }
        };
    // On a busy machine, much time can pass between analysing a query and running it.
    for (int tries = 0; tries < 100 && looks.get() != 1; tries++) {
      looks.set(0);
      db.sql("SELECT * FROM t");
    }
    assertThat(looks).hasValue(1);

    String other = WatchedStore.locate(db.spark(), folder, (method, path) -> Interrupts.pause(15));
    Dataset<Row> later = db.spark().sql("SELECT * FROM t");
    db.sql("INSERT INTO hudi.`" + other + "` VALUES (2)");
    assertThat(later.collectAsList()).hasSize(2);
  }

  @Test
  void aQueryLooksAtItsTablesTogether() {
    create("SELECT 1 AS id");
    CountDownLatch both = new CountDownLatch(2);
    AtomicBoolean running = new AtomicBoolean();
    watcher =
        (method, path) -> {
          if (running.get() && method.equals("LIST") && path.endsWith("/t/.hoodie/timeline")) {
            both.countDown();
            assertThat(isReached(both)).isTrue();
          }
        };
    String twin = WatchedStore.locate(db.spark(), folder, watcher);
    Dataset<Row> joined = db.spark().sql("SELECT * FROM t JOIN hudi.`" + twin + "` USING (id)");
    List.of(location, twin)
        .forEach(table -> MetaFiles.distrust(new org.apache.hadoop.fs.Path(table)));
    running.set(true);
    assertThat(joined.collectAsList()).hasSize(1);
    assertThat(both.getCount()).isZero();
  }
}
