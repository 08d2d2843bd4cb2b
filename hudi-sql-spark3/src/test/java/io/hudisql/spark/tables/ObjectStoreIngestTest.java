package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ObjectStoreIngestTest {
  @Test
  void changedObjectsAndFollowersAreKnown() throws Exception {
    S3Server.run(Scenario.class);
  }

  static final class Scenario {
    private static final String COPY =
        "COPY INTO t FROM '" + S3Server.BUCKET + "/in' FILEFORMAT = CSV";

    private final S3Server.Address server;
    private final SparkSession spark;
    private final SqlEngine sql;

    private Scenario(S3Server.Address server) {
      this.server = server;
      spark = OwnJvm.spark(server.hadoopSettings());
      sql = OwnJvm.engine(spark);
      sql.sql("CREATE TABLE t (id INT) USING hudi LOCATION '" + S3Server.BUCKET + "/t'");
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            Scenario scenario = new Scenario(S3Server.Address.of(args));
            scenario.objectIsReadAgainOnlyIfItsTagHasChanged();
            scenario.followerOnAnotherStoreIsKnownByItsRecord();
          });
    }

    private void objectIsReadAgainOnlyIfItsTagHasChanged() {
      upload("1");
      sql.sql(COPY);
      upload("1");
      assertThat(server.requestsDuring(() -> sql.sql(COPY)))
          .isNotEmpty()
          .noneMatch(request -> request.contains("/in/rows.csv"));
      upload("2");
      assertThat(sql.error(COPY)).contains("rows.csv has changed");
    }

    private void followerOnAnotherStoreIsKnownByItsRecord() {
      String follow =
          "INSERT INTO copy SELECT id, _change_type FROM read_new('hudi', map('table', 't'))";
      sql.sql("CREATE TABLE copy (id INT, change STRING) USING hudi");
      List<String> requests = server.requestsDuring(() -> sql.sql(follow));
      assertThat(requests)
          .anyMatch(request -> request.matches("PUT .*/followers/.*"))
          .noneMatch(request -> request.startsWith("COPY"));
      sql.sql("DELETE FROM t");
      assertThat(erase()).contains("follower default.copy");
      sql.sql(follow);
      assertThat(sql.rows("SELECT * FROM copy")).containsExactly("1|delete", "1|insert");
      assertThat(erase()).endsWith("|NULL");

      sql.sql("INSERT INTO t VALUES (3)");
      assertThat(erase()).contains("follower default.copy");
      String position = sql.rows("SHOW POSITIONS ON copy").get(0).split("\\|", -1)[0];
      sql.sql("RESET POSITION '" + position + "' ON copy");
      assertThat(erase()).endsWith("|NULL");
    }

    private String erase() {
      return sql.rows("VACUUM t RETAIN 0 HOURS").get(0);
    }

    private void upload(String middle) {
      Path file = new Path(S3Server.BUCKET + "/in/rows.csv");
      String blank = "\n".repeat(100_000);
      try (OutputStream out =
          file.getFileSystem(spark.sparkContext().hadoopConfiguration()).create(file)) {
        out.write(("id" + blank + middle + blank).getBytes(StandardCharsets.UTF_8));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
