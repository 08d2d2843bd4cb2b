package io.hudisql.spark.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Iceberg's Spark runtime reads from a table after each statement. */
@Tag("long")
class IcebergReaderTest {
  private static final String KEYED = "primaryKey='id', " + IcebergReader.PROPERTY + ", ";

  private final TestDatabase db = new TestDatabase();

  /** Runs a statement from each line, and compares the readers after it. */
  private void check(String statements) {
    for (String statement : statements.lines().toList()) {
      Failures.withContext(
          () -> "After " + statement,
          () -> {
            db.sql(statement);
            IcebergReader.assertReadsSameRows(db, "t", "true");
          });
    }
  }

  private List<String> files(String query) {
    return IcebergReader.rows(db.location("t") + "#files", query);
  }

  private long sidecars(String kind) {
    return files("SELECT file_path FROM reread").stream()
        .filter(path -> path.matches(".*/metadata/rows/.*_" + kind + "-.*"))
        .count();
  }

  @Test
  void eachLogIsShownByItsOwnWrite() {
    check(
        """
        CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (%s type='mor') AS SELECT id, 0 AS v, IF(id < 50, 'a/b', NULL) AS p FROM range(100)
        UPDATE t SET v = 1 WHERE id %% 5 = 0
        UPDATE t SET v = v + 2 WHERE id %% 10 = 0 OR id = 7
        MERGE INTO t USING (SELECT * FROM range(5, 12)) s ON t.id = s.id WHEN MATCHED AND s.id %% 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET v = -v
        DELETE FROM t WHERE id IN (5, 20, 55, 99)
        """
            .formatted(KEYED));
    assertThat(sidecars("log")).isPositive();
    assertThat(sidecars("all")).isZero();
    IcebergReader.assertReadsSameRows(db, "t", "v < 0 OR p IS NULL");

    check("CALL rollback_to_instant('t', '" + db.version("t") + "')");
    check(
        """
        CALL run_compaction(op => 'schedule', table => 't')
        UPDATE t SET v = 9 WHERE id IN (0, 1)
        CALL run_compaction(op => 'execute', table => 't')
        UPDATE t SET v = 8 WHERE id IN (1, 2)
        OPTIMIZE t
        """);
    assertThat(sidecars("(log|all)")).isZero();
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void columnsKeepTheirMeaningThroughChanges() {
    check(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (%s type='mor') AS SELECT id, 1 AS n, 1.1F AS f, 1.5 AS d, 'x' AS `a name`, named_struct('a', 1, 'b', array(named_struct('c', 2))) AS s FROM range(3)
        ALTER TABLE t ADD COLUMN s.b.element.e STRING
        ALTER TABLE t RENAME COLUMN `a name` TO word
        UPDATE t SET word = 'y', s.a = 5 WHERE id = 1
        ALTER TABLE t DROP COLUMN word
        ALTER TABLE t ADD COLUMN word INT FIRST
        ALTER TABLE t ALTER COLUMN n TYPE BIGINT
        ALTER TABLE t ALTER COLUMN d TYPE DECIMAL(20, 1)
        """
            .formatted(KEYED));
    assertThat(sidecars("all")).as("copies").isZero();
    IcebergReader.assertReadsSameRows(db, "t", "n = 1 AND d = 1.5 AND word IS NULL");
    String earlier = db.version("t");
    check(
        """
        ALTER TABLE t DROP COLUMN s.b.element.c
        ALTER TABLE t ALTER COLUMN f TYPE DOUBLE
        ALTER TABLE t ALTER COLUMN n TYPE STRING
        RESTORE TABLE t TO VERSION AS OF %s
        CREATE OR REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT 1 AS id, map(1, 'one') AS n
        """
            .formatted(earlier));
  }

  @Test
  void aCloneHasMetadataOfItsOwn() {
    db.sql(
        "CREATE TABLE live USING hudi TBLPROPERTIES (%s type='mor') AS SELECT id, 0 AS a, 1 AS b FROM range(9)"
            .formatted(KEYED));
    db.sql("ALTER TABLE live DROP COLUMN a");
    db.sql("UPDATE live SET b = 2 WHERE id = 1");
    db.sql("CREATE TABLE files USING parquet AS SELECT 7L AS id, 'x' AS c");
    check(
        """
        CREATE TABLE t CLONE live
        DROP TABLE live
        CREATE OR REPLACE TABLE t CLONE files USING hudi TBLPROPERTIES (primaryKey='id', type='mor')
        """);
    assertThat(sidecars("(log|all)")).isZero();
  }

  @Test
  void aTableOfHudisIsAdoptedAndFollowed() {
    Path folder = db.folder().resolve("theirs");
    Map<String, String> options =
        Map.of(
            "hoodie.table.name", "theirs",
            "hoodie.datasource.write.table.type", "MERGE_ON_READ",
            "hoodie.datasource.write.recordkey.field", "id",
            "hoodie.datasource.write.partitionpath.field", "p",
            "hoodie.datasource.write.precombine.field", "v");
    String rows =
        "SELECT id, %d AS v, 'x' AS a, CASE WHEN id = 0 THEN '' WHEN id < 9 THEN 'p' END AS p FROM range(%d, %d)";
    StockHudi.current().save(rows.formatted(1, 0, 6), folder, options);
    db.sql("CREATE TABLE t USING hudi LOCATION '" + folder + "'");
    db.sql("ALTER TABLE t SET TBLPROPERTIES (" + IcebergReader.PROPERTY + ")");
    IcebergReader.assertReadsSameRows(db, "t", "v = 1");
    assertThat(sidecars("all")).as("the copy of the file with ''").isOne();

    StockHudi.current().save(rows.formatted(2, 2, 4), folder, options);
    check("DELETE FROM t WHERE id = 1");
    StockHudi.current().save(rows.formatted(3, 3, 5), folder, options);
    check(
        """
        MSCK REPAIR TABLE t
        ALTER TABLE t RENAME COLUMN a TO b
        ALTER TABLE t ADD COLUMN a STRING
        """);
  }

  @Test
  void readersPruneByPartitionsAndBounds() throws IOException {
    check(
        """
        CREATE TABLE t USING hudi PARTITIONED BY (p, days(ts), bucket(1, id)) TBLPROPERTIES (%s type='cow') AS SELECT id, id AS n, repeat(chr(97 + id), 99) AS s, timestamp_seconds(86400 * (id - 1)) AS ts, id %% 2 AS p FROM range(3)
        """
            .formatted(KEYED));
    assertThat(files("SELECT partition.p, partition.ts_day FROM reread"))
        .containsExactly("0|1969-12-31", "0|1970-01-02", "1|1970-01-01");
    for (String other : files("SELECT file_path FROM reread WHERE partition.p = 0")) {
      Files.delete(Path.of(other.substring("file:".length())));
    }
    for (String condition :
        List.of("p = 1", "ts = TIMESTAMP '1970-01-01'", "n = 1", "s LIKE 'bb%'")) {
      assertThat(IcebergReader.rows(db.location("t"), "SELECT id FROM reread WHERE " + condition))
          .containsExactly("1");
    }
  }

  @Test
  void aCommitWritesOnlyTheManifestsOfItsGroups() {
    check(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (%s type='cow') AS SELECT id, 0 AS v, id AS p FROM range(130)"
            .formatted(KEYED));
    String query = "SELECT path FROM reread";
    List<String> before = IcebergReader.rows(db.location("t") + "#manifests", query);
    check("UPDATE t SET v = 1 WHERE p = 7");
    assertThat(IcebergReader.rows(db.location("t") + "#manifests", query))
        .hasSize(2)
        .filteredOn(before::contains)
        .hasSize(1);
  }

  @Test
  void noStaleTableIsLeftAndNoWriterGetsIn() {
    check(
        """
        CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (%s type='mor', 'hoodie.write.table.version'='6')
        INSERT INTO t VALUES (1, 1), (2, 2)
        UPDATE t SET v = 3 WHERE id = 1
        """
            .formatted(KEYED));
    Path first = db.location("t");
    assertThat(Failures.of(() -> IcebergReader.sql(first, "INSERT INTO reread VALUES (3, 3)")))
        .contains("read-only");

    db.sql("ALTER TABLE t RENAME TO u");
    IcebergReader.assertReadsSameRows(db, "u", "true");
    Path moved = db.location("u");
    db.sql("CREATE OR REPLACE TABLE u USING hudi AS SELECT * FROM u");
    IcebergReader.assertReadsSameRows(db, "u", "true");
    assertThat(moved.resolve("metadata")).doesNotExist();

    db.sql("ALTER TABLE u UNSET TBLPROPERTIES ('hudi-sql.iceberg')");
    assertThat(db.location("u").resolve("metadata")).doesNotExist();
  }
}
