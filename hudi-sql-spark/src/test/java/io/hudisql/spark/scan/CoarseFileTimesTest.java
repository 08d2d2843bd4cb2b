package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** On S3 a commit's file can seem older than the commit. */
class CoarseFileTimesTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void logsOfVersion6StayWithTheirBaseFile() throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor', 'hoodie.write.table.version'='6') AS SELECT 1 AS id");
    Instant beforeTheInsert = Instant.now();
    db.sql("INSERT INTO t VALUES (2)");
    String insert = db.version("t");
    db.sql("DELETE FROM t WHERE id = 1");
    String deletion = db.version("t");
    db.sql("INSERT OVERWRITE t VALUES (3)");

    Files.setLastModifiedTime(
        db.location("t").resolve(".hoodie/" + insert + ".deltacommit"),
        FileTime.from(beforeTheInsert));

    assertThat(db.rows("SELECT id FROM t VERSION AS OF " + deletion)).containsExactly("2");
  }
}
