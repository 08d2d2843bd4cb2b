package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.timeline.Instants;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Properties;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Tables that Hudi 0.13.0 wrote on Flink 1.16: merge-on-read, with a bucket index, at version 5.
 */
@Tag("long")
@Execution(ExecutionMode.SAME_THREAD)
class FlinkTest {
  private static final String COLUMNS =
      "id INT, v STRING, ts BIGINT, amount DECIMAL(10, 2), seen TIMESTAMP(3), p STRING";
  private static final String CHANGELOG = ", 'changelog.enabled'='true'";
  private static final String METADATA_TABLE = ", 'metadata.enabled'='true'";
  private static final String COMPACT = ", 'compaction.delta_commits'='1'";
  private static final String NO_COMPACTION = ", 'compaction.schedule.enabled'='false'";
  private static final String UPGRADE = "CALL upgrade_table(table => 't', to_version => 'SIX')";

  private static Flink flink;

  private final TestDatabase db = new TestDatabase();
  private final Path location = db.folder().resolve("t");

  @BeforeAll
  static void startFlink() throws IOException {
    flink = new Flink();
  }

  @AfterAll
  static void stopFlink() {
    flink.close();
  }

  @Test
  void aChangelogTakesOurStatementsAndFlinksStreamSeesThem() throws IOException {
    fill(CHANGELOG);
    upgrade();
    db.sql("UPDATE t SET v = 'a3' WHERE id = 1");
    assertStockReads("1|a3", "3|c", "4|d", "5|e", "7|g");

    follow(db.version("t"));
    assertStreamGives("+U[1, a3]", "-U[1, a2]");
    db.sql("DELETE FROM t WHERE id = 3");
    insert("(8, 'h', 10, 'x'), (9, 'i', 10, 'x'), (10, 'j', 10, 'z'), (1, 'late', 1, 'x')");
    assertStreamGives("+I[10, j]", "+I[8, h]", "+I[9, i]", "-D[3, c]");
    db.sql(
        """
        MERGE INTO t USING (%s) s ON t.id = s.id AND t.p = s.p
        WHEN MATCHED AND s.v = 'gone' THEN DELETE
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *"""
            .formatted(rows("(4, 'gone', 20, 'x'), (8, 'h2', 20, 'x'), (11, 'k', 20, 'x')")));
    assertStreamGives("+I[11, k]", "+U[8, h2]", "-D[4, d]", "-U[8, h]");
    db.sql("DELETE FROM t WHERE p = 'y'");
    assertStreamGives("-D[5, e]", "-D[7, g]");
    // Flink deleted the first and we the second, each at a later time than they come back with.
    insert("(2, 'back', 1, 'x'), (3, 'back', 1, 'x')");
    assertStreamGives("+I[2, back]", "+I[3, back]");
    db.sql("UPDATE t SET p = 'z' WHERE id = 9");
    assertStreamGives("+I[9, i]", "-D[9, i]");
    db.sql("DELETE FROM t WHERE id = 11");
    assertStreamGives("-D[11, k]");

    assertStockReads("1|a3", "2|back", "3|back", "8|h2", "9|i", "10|j");
    assertThat(flink.run("SELECT id, v, amount, seen FROM " + table(CHANGELOG)))
        .hasSize(6)
        .contains("+I[1, a3, 1.25, 2026-01-15T09:30:00.123]")
        .contains("+I[9, i, 1.25, 2026-01-15T09:30:00.123]");
    assertOurBucketsAreFlinks();
  }

  @Test
  void aChangelogTakesNewBaseFilesAndLaterVersions() throws IOException {
    fill(CHANGELOG);
    assertThat(db.rows("CALL upgrade_table('t', 'NINE')")).containsExactly("true");
    rewriteAndReread();
  }

  @Test
  void aTableWithAMetadataTableAndNoChangelogTakesOurStatements() throws Exception {
    fill(METADATA_TABLE);
    upgrade();
    insert("(2, 'back', 1, 'x')");
    db.sql("DELETE FROM t WHERE id = 2");
    rewriteAndReread();
    assertThat(new MetadataAudit(location).config().getMetadataPartitions()).contains("files");
    new MetadataAudit(location).run(db);
  }

  /** A job that is stopped leaves the write that it had begun, and its compaction plans. */
  @Test
  void whatAStoppedJobLeavesIsNoObstacle() throws IOException {
    fill(CHANGELOG);
    write(
        CHANGELOG + COMPACT + ", 'compaction.async.enabled'='false'",
        event(row(4, "d", "x"), null));
    String begun = Instants.FORMAT.format(LocalDateTime.now(ZoneOffset.UTC));
    Files.createFile(location.resolve(".hoodie/" + begun + ".deltacommit.requested"));
    Files.createFile(location.resolve(".hoodie/" + begun + ".deltacommit.inflight"));
    upgrade();
    assertThat(db.rows("SHOW COMPACTION ON t")).anyMatch(plan -> plan.endsWith("REQUESTED"));
    db.sql("DELETE FROM t WHERE id = 3");
    assertStockReads("1|a2", "5|e", "7|g");

    String comeBack = "INSERT INTO t " + rows("(3, 'back', 1, 'x'), (4, 'back', 1, 'x')");
    assertThat(db.error(comeBack)).contains("HUDI_TABLE_BUSY", "rollback_to_instant", begun);
    db.sql("CALL rollback_to_instant(table => 't', instant_time => '" + begun + "')");
    db.sql(comeBack);
    assertStockReads("1|a2", "3|back", "4|back", "5|e", "7|g");
    db.sql("CALL rollback_to_instant('t', '" + db.version("t") + "')");
    assertStockReads("1|a2", "5|e", "7|g");
  }

  private void rewriteAndReread() {
    db.sql("DELETE FROM t WHERE id IN (3, 5)");
    db.sql("UPDATE t SET v = 'lowered', ts = 1 WHERE id = 1");
    assertStockReads("1|lowered", "4|d", "7|g");
    db.sql("INSERT OVERWRITE t PARTITION (p = 'z') SELECT 8, 'h', 1, NULL, NULL");
    db.sql("DELETE FROM t WHERE id = 4");
    db.sql("OPTIMIZE t WHERE p = 'y'");
    db.sql("VACUUM t RETAIN 0 HOURS");
    assertStockReads("1|lowered", "7|g", "8|h");
  }

  /** Leaves partition x with base files and logs, and y with logs alone. Both hold a delete. */
  private void fill(String mode) throws IOException {
    // The first job plans a compaction, and the second runs it if the first has not.
    load(mode + COMPACT, "(1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x'), (4, 'd', 'x')");
    load(mode + NO_COMPACTION, "(5, 'e', 'y'), (6, 'f', 'y')");
    write(
        mode + NO_COMPACTION,
        event(row(1, "a", "x"), row(1, "a2", "x")),
        event(row(2, "b", "x"), null),
        event(null, row(7, "g", "y")),
        event(row(6, "f", "y"), null));
    assertThat(new TableFolder(location).baseFiles())
        .isNotEmpty()
        .allMatch(file -> file.getParent().endsWith("x"));
    db.sql(
        """
        CREATE TABLE t USING hudi LOCATION '%s'
        TBLPROPERTIES ('hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='2')"""
            .formatted(location));
    assertStockReads("1|a2", "3|c", "4|d", "5|e", "7|g");
  }

  private void upgrade() {
    assertThat(db.error("DELETE FROM t WHERE id = 3"))
        .contains("HUDI_UNSUPPORTED_FEATURE", "table version 5")
        .contains(UPGRADE.replace("'t'", "'" + db.name() + ".t'"));
    assertThat(db.rows(UPGRADE)).containsExactly("true");
    assertThat(new MetadataAudit(location).config().getTableVersion().versionCode()).isEqualTo(6);
  }

  /** Hudi 0.13.0 writes no version 6, which differs from 5 in nothing that a changelog has. */
  private void assertOurBucketsAreFlinks() throws IOException {
    HoodieTableMetaClient table = new MetadataAudit(location).table();
    Properties five = new Properties();
    five.setProperty(HoodieTableConfig.VERSION.key(), "5");
    HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), five);
    write(
        CHANGELOG + NO_COMPACTION,
        event(row(2, "back", "x"), row(2, "flink", "x")),
        event(row(9, "i", "z"), row(9, "flink", "z")),
        event(row(10, "j", "z"), null));
    assertStockReads("1|a3", "2|flink", "3|back", "8|h2", "9|flink");
  }

  private void follow(String start) throws IOException {
    flink.follow(
        "SELECT id, v FROM "
            + table(
                CHANGELOG
                    + """
                    , 'read.streaming.enabled'='true', 'read.streaming.check-interval'='1',
                    'read.streaming.skip_compaction'='true', 'read.start-commit'='%s'"""
                        .formatted(start)));
  }

  private void assertStreamGives(String... changes) throws IOException {
    assertThat(flink.take(changes.length)).containsExactly(changes);
  }

  private void assertStockReads(String... rows) {
    assertThat(db.rows("SELECT id, v FROM t")).containsExactlyInAnyOrder(rows);
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  private void insert(String tuples) {
    db.sql("INSERT INTO t " + rows(tuples));
  }

  private static String rows(String tuples) {
    return """
        SELECT id, v, ts, 1.25 AS amount, TIMESTAMP '2026-01-15 09:30:00.123' AS seen, p
        FROM VALUES %s AS given(id, v, ts, p)"""
        .formatted(tuples);
  }

  private void load(String options, String tuples) throws IOException {
    flink.session("BATCH");
    flink.run(
        """
        INSERT INTO %s SELECT id, v, 10, 1.25, TIMESTAMP '2026-01-15 09:30:00.123', p
        FROM (VALUES %s) AS given(id, v, p)"""
            .formatted(table(options), tuples));
  }

  /** Has Flink apply Debezium's events in one commit. */
  private void write(String options, String... events) throws IOException {
    Path file = Files.write(db.folder().resolve("events.json"), List.of(events));
    flink.session("STREAMING");
    flink.run(
        """
        CREATE TABLE events (%s)
        WITH ('connector'='filesystem', 'format'='debezium-json', 'path'='%s')"""
            .formatted(COLUMNS, file));
    flink.run("INSERT INTO " + table(options) + " SELECT * FROM events");
  }

  /** Declares the table to Flink anew. Hudi's timeline server would not keep to loopback. */
  private String table(String options) throws IOException {
    flink.run("DROP TABLE IF EXISTS t");
    flink.run(
        """
        CREATE TABLE t (%s, PRIMARY KEY (id) NOT ENFORCED) PARTITIONED BY (p)
        WITH ('connector'='hudi', 'path'='%s', 'table.type'='MERGE_ON_READ',
          'precombine.field'='ts', 'index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='2',
          'hoodie.embed.timeline.server'='false'%s)"""
            .formatted(COLUMNS, location, options));
    return "t";
  }

  private static String event(String before, String after) {
    return "{\"op\":\"%s\",\"before\":%s,\"after\":%s}"
        .formatted(before == null ? "c" : after == null ? "d" : "u", before, after);
  }

  private static String row(int id, String value, String partition) {
    return """
        {"id":%d,"v":"%s","ts":10,"amount":1.25,"seen":"2026-01-15 09:30:00.123","p":"%s"}"""
        .formatted(id, value, partition);
  }
}
