package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.write.WriteTokens;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The requests that reading and writing data files take on an object store. */
// Files travel together only while the statement has both of Spark's cores.
@Execution(ExecutionMode.SAME_THREAD)
class DataRequestsTest {
  private final TestDatabase db = new TestDatabase();
  private final CountingStore.Log store = new CountingStore.Log(db.spark());

  private void create(String definition, String properties, String query) {
    db.sql(
        "CREATE TABLE t USING hudi %s LOCATION '%s' TBLPROPERTIES (primaryKey='id', %s) AS %s"
            .formatted(definition, store.locationOf(db.folder().resolve("t")), properties, query));
  }

  private Map<String, Long> requestsOf(String query, String... rows) {
    return store.during(() -> assertThat(db.rows(query)).containsExactlyInAnyOrder(rows));
  }

  @Test
  void aSmallFileTakesOneRequestAndFilesTravelTogether() {
    store.expectTogether("PUT", 5);
    assertThat(
            store.during(
                () ->
                    create(
                        "PARTITIONED BY (p)",
                        "type='mor'",
                        "SELECT id, 0 AS n, id % 12 AS p FROM range(24)")))
        .isEqualTo(Map.of("PUT", 12L));
    store.expectTogether("GET", 5);
    assertThat(requestsOf("SELECT sum(id) FROM t", "276")).isEqualTo(Map.of("GET", 12L));
    // The logs' writers find the base files' footers in memory.
    assertThat(store.during(() -> db.sql("UPDATE t SET n = 1 WHERE id < 12")))
        .isEqualTo(Map.of("GET", 12L, "PUT", 12L));
    assertThat(requestsOf("SELECT sum(n) FROM t", "12")).isEqualTo(Map.of("GET", 24L));
    assertThat(store.during(() -> db.sql("RUN COMPACTION ON t")))
        .isEqualTo(Map.of("GET", 24L, "PUT", 12L));
    assertThat(store.during(() -> db.sql("INSERT INTO t VALUES (100, 0, 0)")).get("GET"))
        .isBetween(1L, 2L);
  }

  @Test
  void smallFilesStayInMemoryButCheckTableAsksTheStore() throws IOException {
    create("", "type='mor'", "SELECT 1 AS id, 0 AS n");
    assertThat(store.duringWarm(() -> db.sql("UPDATE t SET n = 7"))).isEqualTo(Map.of("PUT", 1L));
    assertThat(
            store.duringWarm(() -> assertThat(db.rows("SELECT n + 1 FROM t")).containsExactly("8")))
        .isEmpty();

    Path base = new TableFolder(db.folder().resolve("t")).baseFiles().get(0);
    Files.write(base, new byte[10]);

    assertThat(db.rows("CHECK TABLE t"))
        .anyMatch(row -> row.contains(base.getFileName() + " is damaged"));
  }

  @Test
  void aLargeFileIsReadByMergedRanges() {
    create(
        "",
        "type='cow', 'hoodie.parquet.compression.codec'='uncompressed'",
        "SELECT id, id * 2 AS a, repeat(md5(string(id)), 4) AS text, id * 3 AS b FROM range(0, 60000, 1, 1)");
    // The footer, and then three columns, of which two are neighbours.
    assertThat(requestsOf("SELECT sum(id + a + b) FROM t", "10799820000"))
        .isEqualTo(Map.of("GET", 3L));
    assertThat(store.bytesRead()).isLessThan(2 << 20);
    assertThat(requestsOf("SELECT length(text), b FROM t WHERE id = 30000", "128|90000"))
        .containsOnlyKeys("GET");
    assertThat(store.bytesRead()).isLessThan(5 << 20);

    Map<String, Long> update = store.during(() -> db.sql("UPDATE t SET b = 0 WHERE id = 1"));
    assertThat(update).containsOnlyKeys("GET", "PUT").containsEntry("PUT", 1L);
    assertThat(update.get("GET")).isLessThan(10);
    assertThat(db.rows("SELECT sum(b), sum(length(text)) FROM t"))
        .containsExactly("5399909997|7680000");
  }

  @Test
  void aCloneFetchesEachByteOnceAndFilesTravelTogether() {
    String source = store.locationOf(db.folder().resolve("source"));
    db.sql(
        """
        CREATE TABLE source USING parquet OPTIONS (compression 'none') PARTITIONED BY (p) LOCATION '%s'
        AS SELECT id, repeat(md5(string(id)), IF(id < 6000, 30, 1)) AS text, IF(id < 6000, 0, id %% 12) AS p
        FROM range(0, 6024, 1, 1)"""
            .formatted(source));
    String clone = "CREATE TABLE %1$s CLONE %2$s USING hudi LOCATION '%3$s' %4$s";

    // All footers, and then 11 files whole and a large one in three parts.
    assertThat(
            store.during(
                () ->
                    db.sql(
                        clone.formatted(
                            "t",
                            "source",
                            store.locationOf(db.folder().resolve("t")),
                            "TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.compression.codec'='uncompressed')"))))
        .isEqualTo(Map.of("GET", 12L + 11 + 3, "PUT", 12L));
    assertThat(store.bytesRead()).isBetween(5_760_000L, 6_400_000L);
    // Else the commit would look for the files of other attempts.
    assertThat(new TableFolder(db.folder().resolve("t")).baseFiles())
        .noneMatch(file -> WriteTokens.mayHaveTwin(file.getFileName().toString()));

    // More than the first files' ends alone.
    store.expectTogether("GET", 7);
    store.during(
        () -> db.sql(clone.formatted("u", "t", store.locationOf(db.folder().resolve("u")), "")));
    String digest = "SELECT count(*), bit_xor(xxhash64(*)) FROM ";
    assertThat(db.rows(digest + "u")).isEqualTo(db.rows(digest + "source"));
  }

  @Test
  void aFailedUploadFailsTheStatementAndLeavesNoFile() throws InterruptedException {
    create("PARTITIONED BY (p)", "type='cow'", "SELECT id, 0 AS n, id AS p FROM range(6)");
    AtomicInteger uploads = new AtomicInteger();
    store.fail(method -> method.equals("PUT") && uploads.incrementAndGet() == 4);
    assertThat(db.error("UPDATE t SET n = 1")).contains("HUDI_WRITE_FAILED", "Injected failure");
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("0");
    // A job fails with its first task. The other deletes its own files as it ends.
    TaskSchedulerImpl scheduler = (TaskSchedulerImpl) db.spark().sparkContext().taskScheduler();
    while (scheduler.runningTasksByExecutors().valuesIterator().exists(tasks -> !tasks.equals(0))) {
      Thread.sleep(10);
    }
    assertThat(new TableFolder(db.folder().resolve("t")).baseFiles()).hasSize(6);

    store.forgetContents();
    store.fail("GET"::equals);
    assertThat(db.error("SELECT * FROM t"))
        .contains("Could not read", ".parquet")
        .doesNotContain("HUDI_FILE_DAMAGED");
  }
}
