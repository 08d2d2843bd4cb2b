package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.SqlEngine;
import io.hudisql.table.storage.SmallObjects;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** S3A reads a data file without asking for its status, and a wrong length is noticed even so. */
@Tag("long")
class S3DataFilesTest {
  @Test
  void filesAreFetchedByTheirRecordedLength() throws Exception {
    S3Server.run(Scenario.class);
  }

  static final class Scenario {
    private final S3Server.Address server;
    private final SparkSession spark;
    private final SqlEngine sql;

    private Scenario(S3Server.Address server) {
      this.server = server;
      SparkSession.Builder builder =
          LocalSpark.builder(java.nio.file.Path.of("warehouse").toAbsolutePath());
      builder.config("spark.hadoop.fs.s3a.connection.maximum", 24);
      server.hadoopSettings().forEach((key, value) -> builder.config("spark.hadoop." + key, value));
      spark = builder.withExtensions(new HudiSqlExtension()).getOrCreate();
      sql = OwnJvm.engine(spark);
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            try {
              Scenario scenario = new Scenario(S3Server.Address.of(args));
              scenario.check("small", 100);
              scenario.check("large", 70_000);
            } catch (IOException failure) {
              throw new UncheckedIOException(failure);
            }
          });
    }

    private void check(String table, int rows) throws IOException {
      Path folder = new Path(S3Server.BUCKET, "/" + table);
      sql.sql(
          """
          CREATE TABLE %s USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor',
            'hoodie.parquet.compression.codec'='uncompressed')
          AS SELECT id, repeat(md5(string(id)), 4) AS text FROM range(0, %d, 1, 1)"""
              .formatted(table, folder, rows));
      sql.sql("UPDATE " + table + " SET text = '' WHERE id = 1");
      String query = "SELECT sum(length(text)) FROM " + table;
      String expected = Integer.toString(128 * (rows - 1));
      FileSystem bucket = folder.getFileSystem(spark.sparkContext().hadoopConfiguration());
      FileStatus[] files = bucket.globStatus(new Path(folder, "{*.parquet,*.log.*}"));
      assertThat(files).hasSize(2);
      Runnable forget =
          () ->
              Stream.of(files).forEach(file -> SmallObjects.forget(file.getPath(), file.getLen()));

      forget.run();
      assertThat(server.requestsDuring(() -> assertThat(sql.rows(query)).containsExactly(expected)))
          .filteredOn(
              request ->
                  !request.contains("/.hoodie/") && request.matches(".*(\\.parquet|\\.log\\..*)"))
          .allMatch(request -> request.startsWith("GET "))
          .hasSizeBetween(2, rows == 100 ? 2 : 6);

      for (FileStatus file : files) {
        byte[] whole;
        try (InputStream in = bucket.open(file.getPath())) {
          whole = in.readAllBytes();
        }
        for (int length : new int[] {0, whole.length - 1, whole.length + 1, whole.length}) {
          try (OutputStream out = bucket.create(file.getPath(), true)) {
            out.write(Arrays.copyOf(whole, length));
          }
          if (length != whole.length) {
            forget.run();
            assertThat(sql.error(query))
                .contains(
                    "HUDI_FILE_DAMAGED", file.getPath().getName(), "it has " + length + " bytes");
          }
        }
      }
    }
  }
}
