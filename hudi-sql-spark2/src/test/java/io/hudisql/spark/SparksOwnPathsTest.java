package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Left to Spark 2.4, each of these would delete a Hudi table's folder or go past its timeline. */
class SparksOwnPathsTest {
  private static final String REFUSED = "HUDI_NEEDS_NEWER_SPARK";

  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void createTable() {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id') AS SELECT * FROM VALUES ('a', 1), ('b', 2) AS s(p, id)");
  }

  @Test
  void commandsAreRefusedByName() {
    Map.of(
            "ALTER TABLE t DROP PARTITION (p = 'a')", "ALTER TABLE DROP PARTITION",
            "ALTER TABLE t PARTITION (p = 'a') RENAME TO PARTITION (p = 'c')", "RENAME PARTITION",
            "ALTER TABLE t ADD COLUMNS (v INT)", "ADD COLUMNS",
            "ALTER TABLE t SET TBLPROPERTIES (primaryKey='p')", "SET PROPERTIES",
            "CREATE TABLE u LIKE t", "CREATE TABLE LIKE",
            "MSCK REPAIR TABLE t", "RECOVER PARTITIONS",
            "DROP TABLE t PURGE", "PURGE",
            "DESCRIBE HISTORY t", "DESCRIBE HISTORY",
            "CALL run_clean('t')", "CALL",
            "CREATE TABLE u (c CHAR(2)) USING hudi", "char(2)")
        .forEach((sql, name) -> assertThat(db.error(sql)).contains(REFUSED, name));
    assertThat(db.rows("SELECT * FROM t")).containsExactly("a|1", "b|2");
    assertThat(db.sql("DESCRIBE t").rows().subList(0, 2))
        .containsExactly("p|string|NULL", "id|int|NULL");
  }

  @Test
  void truncateIsACommit() throws IOException {
    db.sql("TRUNCATE TABLE t PARTITION (p = 'a')");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("b|2");
    db.sql("TRUNCATE TABLE t");
    assertThat(db.rows("SELECT * FROM t")).isEmpty();
    try (Stream<Path> files = Files.walk(db.location("t"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(2);
    }
  }

  @Test
  void dataFramesWriteThroughOurCommands() {
    db.spark()
        .sql("SELECT 3 AS id, 'a' AS p")
        .write()
        .format("hudi")
        .mode("append")
        .saveAsTable("t");
    db.spark().sql("SELECT 'c', 4").write().insertInto("t");
    assertThat(Failures.of(() -> db.spark().sql("SELECT 'c', 4").write().insertInto("t")))
        .contains("HUDI_DUPLICATE_KEY");
    assertThat(Failures.of(() -> db.spark().range(1).write().mode("overwrite").saveAsTable("t")))
        .contains(REFUSED, "saveAsTable");
    assertThat(db.rows("SELECT id FROM t")).containsExactly("1", "2", "3", "4");

    db.spark().table("t").where("id = 4").write().mode("overwrite").insertInto("t");
    db.spark().table("t").write().format("hudi").option("primaryKey", "id").saveAsTable("copy");
    assertThat(db.spark().table("copy").select("_hoodie_record_key").first().getString(0))
        .isEqualTo("4");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void aViewOfAnotherDatabaseReadsThroughOurScan() {
    db.sql("CREATE VIEW v AS SELECT id FROM t");
    assertThat(new TestDatabase().rows("SELECT * FROM " + db.name() + ".v"))
        .containsExactly("1", "2");
  }

  @Test
  void aLaterTableVersionIsNotOpened() throws IOException {
    Path meta = Files.createDirectories(db.folder().resolve("later/.hoodie"));
    Files.writeString(
        meta.resolve("hoodie.properties"),
        "hoodie.table.name=later\nhoodie.table.type=COPY_ON_WRITE\nhoodie.table.version=9\n");
    assertThat(db.error("DELETE FROM hudi.`" + meta.getParent() + "`"))
        .contains("HUDI_UNSUPPORTED_FEATURE", "table version 9");
  }
}
