package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A statement may write many times as much as its heap holds. */
@Tag("long")
class SmallHeapTest {
  @Test
  void aMergeMakesEveryValueLong() throws IOException, InterruptedException {
    Path log = ScratchFolders.create("small-heap").resolve("output.log");
    ProcessBuilder child = ChildJvm.running(Scenario.class);
    child.command().replaceAll(option -> option.startsWith("-Xmx") ? "-Xmx1g" : option);
    Process process =
        child
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  static final class Scenario {
    private Scenario() {}

    public static void main(String[] args) {
      TestDatabase db = new TestDatabase();
      try {
        db.sql(
            "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT id, '' AS s FROM range(2000000)");
        db.sql(
            "MERGE INTO t USING (SELECT id FROM range(2000000)) u ON t.id = u.id WHEN MATCHED THEN UPDATE SET s = concat(t.id, repeat(md5(string(t.id)), 160))");
        assertThat(db.rows("SELECT count(*), min(length(s)) FROM t"))
            .containsExactly("2000000|5121");
      } finally {
        db.spark().stop();
      }
      System.exit(0);
    }
  }
}
