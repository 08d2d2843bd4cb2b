package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.lock.TableLock;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The default lock on HDFS, against a real NameNode. */
@Tag("long")
class HdfsTest {
  private static final long HOUR = TimeUnit.HOURS.toMillis(1);

  private final TestDatabase db = new TestDatabase();

  @Test
  void theLeaseOrdersWritersAndOutlivesNone() throws IOException {
    Configuration conf = new Configuration();
    try (MiniDFSCluster cluster = new MiniDFSCluster.Builder(conf, db.folder().toFile()).build()) {
      String location = cluster.getURI() + "/t";
      db.sql(
          "CREATE TABLE t USING hudi LOCATION '"
              + location
              + "' TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT 1 AS id, 0 AS n");
      String increment = "UPDATE t SET n = n + 1";
      CompletableFuture<QueryResult> rival = new Race(db).start(increment);
      db.sql(increment);
      rival.join();

      Path lockFile = new Path(location, ".hoodie/hudi-sql/lock");
      DistributedFileSystem other =
          (DistributedFileSystem) FileSystem.newInstance(cluster.getURI(), conf);
      TableLock lock = LockTest.lockOf(db.spark(), location);
      lock.holding(
          () -> {
            assertThat(lock.isStillHeld()).isTrue();
            assertThat(other.recoverLease(lockFile)).isTrue();
            other.append(lockFile);
            return assertThat(lock.isStillHeld()).isFalse();
          });

      db.sql("SET hoodie.write.lock.wait_time_ms=200");
      assertThat(db.error(increment)).contains("HUDI_LOCK_TIMEOUT");

      // The other client renews twice a minute, so to a NameNode this impatient it is dead.
      cluster.setLeasePeriod(100, HOUR);
      lock.holding(
          () -> {
            cluster.setLeasePeriod(HOUR, HOUR);
            return lock;
          });
      db.sql(increment);
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1|3");
      TableHealth.assertSound(location);
    }
  }
}
