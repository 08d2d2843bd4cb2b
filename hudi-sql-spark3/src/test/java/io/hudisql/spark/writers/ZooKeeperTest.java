package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.HoldLost;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.hudi.client.transaction.lock.ZookeeperBasedLockProvider;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hudi's ZooKeeper provider, against a real server. */
@Tag("long")
class ZooKeeperTest {
  private static final int ROUNDS = 4;

  private final TestDatabase db = new TestDatabase();
  private final TestingServer server;

  ZooKeeperTest() throws Exception {
    server =
        new TestingServer(
            new InstanceSpec(
                db.folder().toFile(),
                -1,
                -1,
                -1,
                false,
                -1,
                -1,
                -1,
                Map.of("clientPortAddress", "127.0.0.1"),
                "127.0.0.1"),
            true);
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  private String sharedLock() {
    return """
        'hoodie.write.concurrency.mode'='OPTIMISTIC_CONCURRENCY_CONTROL',
        'hoodie.write.lock.provider'='%s',
        'hoodie.write.lock.zookeeper.url'='%s',
        'hoodie.write.lock.zookeeper.base_path'='/locks',
        'hoodie.write.lock.zookeeper.lock_key'='t'
        """
        .formatted(ZookeeperBasedLockProvider.class.getName(), server.getConnectString());
  }

  private void create(TableType type) {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', "
            + type.property()
            + ", "
            + sharedLock()
            + ") AS SELECT id, 0 AS n, id % 2 AS p FROM range(3)");
  }

  /**
   * Stock Hudi gives up when it loses a race; on its own partition it must not. In the shared file
   * each has a row of its own, since stock Hudi reads a row before its check for conflicts begins.
   */
  @OnBothTableTypes
  void stockHudiAndWeLoseNoneOfEachOthersCommits(TableType type) {
    create(type);
    StockHudi stock = StockHudi.current();
    String name = db.name() + ".t";
    stock.sql("CREATE DATABASE " + db.name());
    stock.sql(
        "CREATE TABLE "
            + name
            + " USING hudi LOCATION '"
            + db.location("t")
            + "' TBLPROPERTIES ("
            + sharedLock()
            + ")");
    CompletableFuture<Integer> theirs =
        CompletableFuture.supplyAsync(
            () -> {
              int acknowledged = 0;
              for (int round = 0; round < ROUNDS; round++) {
                String update = "UPDATE " + name + " SET n = n + 1 WHERE id = " + (2 - round % 2);
                Throwable failure = catchThrowable(() -> stock.sql(update));
                if (failure == null) {
                  acknowledged++;
                } else {
                  assertThat(failure).hasMessageContaining("Cannot resolve conflicts");
                }
              }
              return acknowledged;
            },
            work -> new Thread(work).start());
    int ours = 0;
    for (; !theirs.isDone(); ours++) {
      db.sql("UPDATE t SET n = n + 1 WHERE id = 0");
    }
    assertThat(theirs.join()).isGreaterThanOrEqualTo(ROUNDS / 2);
    assertThat(db.rows("SELECT sum(n) FROM t"))
        .containsExactly(Integer.toString(ours + theirs.join()));
    stock.assertReadsSameRows(db, "t");
  }

  /** The old table's lock is held meanwhile, and the new one has the same key. */
  @Test
  void aReplaceInANewFolderKeepsTheLockAndDoesNotWaitForItself() {
    create(TableType.COW);
    db.sql("SET hoodie.write.lock.wait_time_ms=2000");

    db.sql("REPLACE TABLE t USING hudi AS SELECT id FROM t");
    db.sql("DELETE FROM t WHERE id > 0");

    assertThat(db.rows("SELECT * FROM t")).containsExactly("0");
    assertThat(db.rows("SHOW TBLPROPERTIES t"))
        .contains("hoodie.write.lock.provider|" + ZookeeperBasedLockProvider.class.getName());
  }

  @Test
  void waitsForTheHolderAndNoticesWhenItsOwnNodeIsGone() throws Exception {
    create(TableType.COW);
    try (ZooKeeper client = new ZooKeeper(server.getConnectString(), 30_000, event -> {})) {
      TableLock lock = LockTest.lockOf(db.spark(), db.location("t").toString());
      try (TableLock.Held held = lock.acquire()) {
        lock.confirm();
        client.delete("/locks/t/" + client.getChildren("/locks/t", false).get(0), -1);
        client.create(
            "/locks/t/other-lock-",
            new byte[0],
            ZooDefs.Ids.OPEN_ACL_UNSAFE,
            CreateMode.EPHEMERAL_SEQUENTIAL);
        assertThatThrownBy(lock::confirm).isInstanceOf(HoldLost.class);
      }
      db.sql("SET hoodie.write.lock.wait_time_ms=50");
      assertThat(db.error("UPDATE t SET n = 1")).contains("HUDI_LOCK_TIMEOUT");
    }
    db.sql("UPDATE t SET n = 2");
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("6");
  }
}
