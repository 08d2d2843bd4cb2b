package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import io.hudisql.table.lock.TableLock;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holding a table, with a provider on top or without, on any store. */
class LockTest {
  private static final String INSERT = "INSERT INTO t VALUES (1)";

  private final TestDatabase db = new TestDatabase();

  static TableLock lockOf(SparkSession session, String location) throws IOException {
    return StatementRun.transactions(
            session,
            HudiTables.handle(session, "t", new org.apache.hadoop.fs.Path(location), Map.of()))
        .lock();
  }

  /** Takes a table's lock, says so, and keeps it until its input ends. */
  static final class Holder {
    public static void main(String[] location) throws IOException {
      TableHandle table =
          new TableHandle("t", location[0], new Configuration(), Map.of(), Map.of());
      Transactions.lockOf(table.latest()).acquire();
      System.out.println("locked");
      System.in.read();
    }
  }

  @Tag("long")
  @Test
  void aProcessHoldsTheLockUntilItIsKilled() throws IOException, InterruptedException {
    db.sql("CREATE TABLE t (id INT) USING hudi");
    db.sql("SET hoodie.write.lock.wait_time_ms=50");
    Process holder =
        ChildJvm.running(Holder.class, db.location("t").toString())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(holder.inputReader().lines().anyMatch("locked"::equals)).isTrue();
      assertThat(db.error(INSERT)).contains("HUDI_LOCK_TIMEOUT");
      db.sql("SET hoodie.write.lock.wait_time_ms=20000");
      assertThat(db.error(INSERT)).contains("HUDI_LOCK_TIMEOUT");
      db.sql("RESET hoodie.write.lock.wait_time_ms");
    } finally {
      holder.destroyForcibly().waitFor();
    }
    db.sql(INSERT);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1");
  }

  private Path useFileProvider() {
    db.sql("CREATE TABLE t (id INT) USING hudi");
    db.sql("SET hoodie.write.lock.provider=" + FileSystemBasedLockProvider.class.getName());
    return db.location("t").resolve(".hoodie/lock");
  }

  @Test
  void givingUpLeavesTheOtherWritersLockAlone() throws IOException {
    Path lock = Files.createFile(useFileProvider());
    db.sql("SET hoodie.write.lock.wait_time_ms=50");
    assertThat(db.error(INSERT)).contains("HUDI_LOCK_TIMEOUT");
    assertThat(lock).exists();
  }

  @Test
  void anAttemptThatLostItsLockDoesNotCommit() {
    Path lock = useFileProvider();
    Path location = db.location("t");
    List<String> recorded = new ArrayList<>();
    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.READ && path.endsWith("/metadata/.hoodie/timeline")) {
            recorded.add(TableHealth.pending(location).get(0).requestedTime());
            if (recorded.size() == 1) {
              Files.delete(lock);
            }
          }
        },
        () -> db.sql(INSERT));
    assertThat(recorded).hasSize(2);
    assertThat(new TableFolder(db.location("t")).commits()).containsExactly(recorded.get(1));
    TableHealth.assertSound(db.location("t"));
  }

  /** Local files under a scheme of which the product knows nothing. */
  public static final class OtherStore extends FilterFileSystem {
    public OtherStore() {
      super(
          new RawLocalFileSystem() {
            @Override
            public URI getUri() {
              return URI.create("wasb:///");
            }
          });
    }

    @Override
    public String getScheme() {
      return "wasb";
    }
  }

  @Test
  void anotherStoreNeedsNoSetting() {
    db.spark().sparkContext().hadoopConfiguration().set("fs.wasb.impl", OtherStore.class.getName());
    db.sql("CREATE TABLE t (id INT) USING hudi LOCATION 'wasb://" + db.folder() + "/t'");

    db.sql(INSERT);
    db.sql("SET hoodie.write.concurrency.mode=SINGLE_WRITER");
    db.sql(INSERT);

    assertThat(db.rows("SELECT * FROM t")).containsExactly("1", "1");
  }
}
