package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hudisql.HudiSqlExtension;
import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements on {@code s3a://}, against an S3 server that tells what it was asked. */
@Tag("long")
class ObjectStoreTest {
  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void statementsRunAndCopyNothing(String type) throws Exception {
    S3Server.run(Scenario.class, type);
  }

  static final class Scenario {
    private static final String PROVIDERS = "org.apache.hudi.client.transaction.lock.";

    private final S3Server.Address server;
    private final String properties;
    private final SparkSession spark;
    private final SqlEngine sql;
    private final FileSystem bucket;

    /** Each table type gets another kind of catalog, since each moves folders in its own way. */
    private Scenario(S3Server.Address server, String type) throws IOException {
      this.server = server;
      properties = "type='" + type + "'";
      SparkSession.Builder builder =
          type.equals("mor")
              ? new Metastore(server.hadoopSettings()).spark()
              : LocalSpark.builder(java.nio.file.Path.of("warehouse").toAbsolutePath());
      // So few that a statement which leaves connections open soon has none.
      builder.config("spark.hadoop.fs.s3a.connection.maximum", 24);
      server.hadoopSettings().forEach((key, value) -> builder.config("spark.hadoop." + key, value));
      spark = builder.withExtensions(new HudiSqlExtension()).getOrCreate();
      sql = S3Server.inNewDatabase(spark);
      bucket = path("").getFileSystem(spark.sparkContext().hadoopConfiguration());
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            try {
              Scenario scenario = new Scenario(S3Server.Address.of(args), args[2]);
              scenario.aRenameIsSeenAsACopy();
              assertThat(scenario.server.requestsDuring(scenario::everyStatement))
                  .isNotEmpty()
                  .filteredOn(request -> request.startsWith("COPY"))
                  .isEmpty();
              scenario.requestsOfAnUpdate();
              if (args[2].equals("cow")) {
                scenario.lockProviders();
                scenario.rivalCreates();
              }
            } catch (Exception failure) {
              throw new IllegalStateException(failure);
            }
          });
    }

    private static Path path(String key) {
      return new Path(S3Server.BUCKET + "/" + key);
    }

    private void aRenameIsSeenAsACopy() throws IOException {
      bucket.create(path("from")).close();
      Runnable rename =
          () ->
              assertThatCode(() -> bucket.rename(path("from"), path("to")))
                  .doesNotThrowAnyException();
      assertThat(server.requestsDuring(rename)).anyMatch(request -> request.matches("COPY .*from"));
    }

    private void everyStatement() {
      new StatementTour(sql, properties).run(statement -> {});
      assertThat(sql.rows("CHECK TABLE t")).noneMatch(row -> row.contains("|problem|"));
      String before = sql.sql("DESCRIBE HISTORY t").rows().get(1).split("\\|", -1)[0];
      assertThat(sql.rows("SELECT v FROM t VERSION AS OF " + before)).containsExactly("h");
      assertThat(sql.rows("SHOW CREATE EXTERNAL TABLE t FOR ATHENA").get(0))
          .contains("LOCATION 's3://lake/db/t-");

      // The second table cannot have the folder of its name, which the first has kept.
      sql.sql("CREATE TABLE a USING hudi TBLPROPERTIES (" + properties + ") AS SELECT 1 AS n");
      sql.sql("ALTER TABLE a RENAME TO b");
      sql.sql("CREATE TABLE a USING hudi TBLPROPERTIES (" + properties + ") AS SELECT 2 AS n");
      assertThat(sql.error("ALTER TABLE a RENAME TO b")).contains("already exists");
      assertThat(
              sql.error(
                  "CREATE OR REPLACE TABLE b USING hudi TBLPROPERTIES (primaryKey='n', "
                      + properties
                      + ") AS SELECT 1 AS n FROM range(2)"))
          .contains("HUDI_DUPLICATE_KEY");
      assertThat(sql.rows("SELECT a.n, b.n FROM a, b")).containsExactly("2|1");

      // Enough commits for Hudi to compact the logs and the metadata table, and to archive.
      sql.sql(
          "ALTER TABLE t SET TBLPROPERTIES ('hoodie.clean.commits.retained'='1', 'hoodie.metadata.compact.max.delta.commits'='2')");
      for (int i = 0; i < 4; i++) {
        sql.sql("UPDATE t SET v = '" + i + "'");
      }
      sql.sql("OPTIMIZE t");
      sql.sql("CALL archive_commits('t', min_commits => 2, max_commits => 3, retain_commits => 1)");
      assertThat(sql.rows("SELECT v FROM t")).containsExactly("3");

      assertThat(folders()).hasSize(3);
      List.of("t", "a", "b").forEach(name -> sql.sql("DROP TABLE " + name));
      assertThat(folders()).isEmpty();
    }

    private FileStatus[] folders() {
      try {
        return bucket.listStatus(path("db"));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    /** Where ranges of keys cannot find the row. {@link RequestCountTest} has the other case. */
    private void requestsOfAnUpdate() throws IOException {
      for (String finder : List.of("partition", "index")) {
        List<Integer> few = requestsOfUpdates(finder, 2);
        List<Integer> many = requestsOfUpdates(finder, 24);
        System.out.println(
            "Requests of two one-row UPDATEs by " + finder + ": " + few + ", " + many);
        // Hashes decide how many of the metadata table's files are touched. A request for each
        // partition would make 22 more.
        for (int update = 0; update < few.size(); update++) {
          assertThat(many.get(update)).as(finder).isLessThanOrEqualTo(few.get(update) + 16);
        }
      }
    }

    /** On a copy of the table, of which this process remembers nothing. */
    private List<Integer> requestsOfUpdates(String finder, int partitions) throws IOException {
      String name = finder + partitions;
      // Each file's range of keys covers the wanted one.
      String rows =
          "SELECT explode(array(id, id - 1000, id + 9000)) AS id, 0 AS v, id AS p FROM range(%d)";
      String index = finder.equals("index") ? ", 'hoodie.index.type'='RECORD_INDEX'" : "";
      sql.sql(
          "CREATE TABLE %s USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', %s) AS %s"
              .formatted(name, properties + index, rows.formatted(partitions)));
      FileUtil.copy(bucket, path("db/" + name), bucket, path(name), false, bucket.getConf());
      String table = "hudi.`" + path(name) + "`";
      List<Integer> counts = new ArrayList<>();
      for (int id = 0; id < 2; id++) {
        String update =
            "UPDATE "
                + table
                + " SET v = 1 WHERE id = "
                + id
                + (finder.equals("partition") ? " AND p = " + id : "");
        List<String> requests = server.requestsDuring(() -> sql.sql(update));
        // Signs of life go by the clock.
        counts.add((int) requests.stream().filter(request -> !request.contains("holder")).count());
      }
      assertThat(sql.rows("SELECT id FROM " + table + " WHERE v = 1")).containsExactly("0", "1");
      return counts;
    }

    private void lockProviders() throws Exception {
      sql.sql(
          "CREATE TABLE locked USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id, 0 AS n");
      sql.sql("SET hoodie.write.concurrency.mode=OPTIMISTIC_CONCURRENCY_CONTROL");
      String increment = "UPDATE locked SET n = n + 1";
      Map.of(
              "FileSystemBasedLockProvider", "could not start: .*atomic creation",
              "StorageBasedLockProvider", "add the jar that holds .*S3StorageLockClient")
          .forEach(
              (provider, error) -> {
                sql.sql("SET hoodie.write.lock.provider=" + PROVIDERS + provider);
                assertThat(sql.error(increment)).containsPattern(error);
              });
      sql.sql("RESET hoodie.write.lock.provider");
      assertThat(sql.rows("SELECT n FROM locked")).containsExactly("0");

      InstanceSpec loopback =
          new InstanceSpec(
              null,
              -1,
              -1,
              -1,
              true,
              -1,
              -1,
              -1,
              Map.of("clientPortAddress", "127.0.0.1"),
              "127.0.0.1");
      try (TestingServer zooKeeper = new TestingServer(loopback, true)) {
        sql.sql(
            """
            ALTER TABLE locked SET TBLPROPERTIES (
              'hoodie.write.lock.provider' = '%sZookeeperBasedLockProvider',
              'hoodie.write.lock.zookeeper.url' = '%s',
              'hoodie.write.lock.zookeeper.base_path' = '/hudi',
              'hoodie.write.lock.zookeeper.lock_key' = 'locked')"""
                .formatted(PROVIDERS, zooKeeper.getConnectString()));
        atOnce(3, rival -> increment);
        assertThat(sql.rows("SELECT n FROM locked")).containsExactly("3");
      }
      sql.sql("RESET hoodie.write.concurrency.mode");
    }

    private void rivalCreates() {
      atOnce(
          4,
          rival ->
              "CREATE TABLE IF NOT EXISTS rivals USING hudi TBLPROPERTIES (%s) AS SELECT %d AS n"
                  .formatted(properties, rival));
      assertThat(sql.rows("SELECT n FROM rivals")).hasSize(1);
      assertThat(folders())
          .filteredOn(folder -> folder.getPath().getName().startsWith("rivals"))
          .hasSize(1);
    }

    private void atOnce(int threads, IntFunction<String> statement) {
      IntStream.range(0, threads)
          .mapToObj(
              rival ->
                  CompletableFuture.runAsync(
                      () -> sql.sql(statement.apply(rival)), task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
