package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.library.Swap;
import io.hudisql.table.protocol.HoldLost;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commit log on HDFS, against a real NameNode. */
@Tag("long")
class HdfsTest {

  private final TestDatabase db = new TestDatabase();

  @Test
  void writersTakeTurnsAndOutlastOneThatFroze() throws IOException {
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

      OtherProcess frozen = new OtherProcess(location, conf);
      frozen.hold();
      db.sql("SET hoodie.write.lock.wait_time_ms=200");
      assertThat(db.error(increment)).contains("HUDI_LOCK_TIMEOUT");
      db.sql("RESET hoodie.write.lock.wait_time_ms");
      db.sql("SET hoodie.client.heartbeat.interval_in_ms=8000");
      db.sql(increment);
      assertThatThrownBy(frozen.log::confirmHold).isInstanceOf(HoldLost.class);
      // This replaces files, which HDFS does not do by a rename.
      db.sql("CREATE INDEX record_index ON t (id)");
      db.sql("VACUUM t RETAIN 0 HOURS");
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1|3");
      TableHealth.assertSound(location);
      aLateSwapHasNoEffect(cluster.getFileSystem());
    }
  }

  private static void aLateSwapHasNoEffect(FileSystem files) throws IOException {
    Path pointer = new Path("/pointer");
    List<Swap> swaps = new ArrayList<>();
    for (byte turn = 0; turn < 3; turn++) {
      swaps.add(
          Libraries.IN_USE.readySwap(files, pointer, new byte[] {turn}, new Path("/drafts"), turn));
    }
    assertThat(swaps.get(0).make()).isTrue();
    assertThat(swaps.get(2).make()).isTrue();
    assertThat(swaps.get(1).make()).isFalse();
    assertThat(HadoopFiles.require(files, pointer)).containsExactly(2);
  }
}
