package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.LocalSpark;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The extension beside Delta's, Iceberg's and Hudi's, beneath each one's session catalog. */
@Tag("long")
class OtherExtensionsTest {
  private static final String OURS = "io.hudisql.HudiSqlExtension";
  private static final String DELTA = "io.delta.sql.DeltaSparkSessionExtension";
  private static final String ICEBERG =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";
  private static final String HUDI = "org.apache.spark.sql.hudi.HoodieSparkSessionExtension";
  private static final String MISPLACED = "must be listed last";

  @Test
  void listedLastEachFormatKeepsItsStatements() throws Exception {
    assertThat(OwnJvm.run(ListedLast.class, otherFormats())).doesNotContain(MISPLACED);
  }

  @Test
  void listedEarlierItSaysSo() throws Exception {
    assertThat(OwnJvm.run(ListedFirst.class, otherFormats()))
        .containsPattern(MISPLACED + ".*" + DELTA);
  }

  private static List<Path> otherFormats() throws IOException {
    try (Stream<Path> jars = Files.list(Path.of("target", "other-formats"))) {
      return jars.toList();
    }
  }

  private static SparkSession start(String... extensions) {
    return LocalSpark.builder(Path.of("warehouse").toAbsolutePath())
        .config("spark.sql.extensions", String.join(",", extensions))
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.ice.type", "hadoop")
        .config("spark.sql.catalog.ice.warehouse", Path.of("iceberg").toAbsolutePath().toString())
        .getOrCreate();
  }

  static final class ListedFirst {
    public static void main(String[] args) {
      OwnJvm.exitAfter(() -> OwnJvm.engine(start(OURS, DELTA)).sql("SHOW TABLES"));
    }
  }

  static final class ListedLast {
    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            SparkSession spark = start(DELTA, ICEBERG, HUDI, OURS);
            String deltas = "org.apache.spark.sql.delta.catalog.DeltaCatalog";
            useDelta(OwnJvm.engine(beneath(spark, deltas)));
            useIceberg(OwnJvm.engine(beneath(spark, deltas)));
            cloneDelta(OwnJvm.engine(beneath(spark, deltas)));
            cloneIceberg(OwnJvm.engine(beneath(spark, deltas)));
            for (String catalog :
                List.of(
                    deltas,
                    "org.apache.iceberg.spark.SparkSessionCatalog",
                    "org.apache.spark.sql.hudi.catalog.HoodieCatalog")) {
              useHudi(spark, catalog);
            }
          });
    }

    private static SparkSession beneath(SparkSession spark, String catalog) {
      SparkSession session = spark.newSession();
      session.conf().set("spark.sql.catalog.spark_catalog", catalog);
      session.conf().set("spark.sql.catalog.spark_catalog.type", "hadoop");
      session
          .conf()
          .set(
              "spark.sql.catalog.spark_catalog.warehouse",
              Path.of("session-iceberg").toAbsolutePath().toString());
      SparkSession.setActiveSession(session);
      return session;
    }

    private static void useDelta(SqlEngine sql) {
      sql.sql("CREATE OR REPLACE TABLE d USING delta AS SELECT 1 AS id");
      sql.sql("ALTER TABLE d ADD CONSTRAINT positive CHECK (id > 0)");
      sql.sql(
          "MERGE INTO d USING (SELECT 2 AS id) s ON d.id = s.id WHEN NOT MATCHED THEN INSERT *");
      assertThat(sql.rows("DESCRIBE HISTORY d")).hasSize(3);
      assertThat(sql.rows("SELECT * FROM d")).containsExactly("1", "2");
      assertThat(sql.rows("SELECT * FROM d VERSION AS OF 0")).containsExactly("1");
      sql.sql(
          "CREATE TABLE fed USING delta TBLPROPERTIES (delta.enableChangeDataFeed = true) AS SELECT 1 AS id");
      assertThat(sql.rows("SELECT id, _change_type FROM table_changes('fed', 0)"))
          .containsExactly("1|insert");
    }

    private static void useIceberg(SqlEngine sql) {
      sql.sql("CREATE OR REPLACE TABLE ice.db.i USING iceberg AS SELECT 1 AS id");
      sql.sql("ALTER TABLE ice.db.i ADD PARTITION FIELD bucket(2, id)");
      sql.sql("UPDATE ice.db.i SET id = 2");
      assertThat(sql.rows("CALL ice.system.ancestors_of('db.i')")).hasSize(2);
      assertThat(sql.rows("SELECT * FROM ice.db.i")).containsExactly("2");
    }

    /** Two mapped columns swap their names, and a deletion vector hides a row. */
    private static void cloneDelta(SqlEngine sql) {
      sql.sql(
          """
          CREATE TABLE mapped (id INT NOT NULL, a STRING, b STRING, p INT) USING delta PARTITIONED BY (p) COMMENT 'noted'
          TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.enableDeletionVectors = true, team = 'blue')""");
      sql.sql(
          "INSERT INTO mapped SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 'a1', 'b1', 1), (2, 'a2', 'b2', 1), (3, 'a3', 'b3', 2)");
      sql.sql("CREATE TABLE whole CLONE mapped USING hudi TBLPROPERTIES (primaryKey='a')");
      assertCopied(sql, "whole");
      assertThat(sql.rows("SELECT _hoodie_record_key, * FROM whole"))
          .containsExactly("a1|1|a1|b1|1", "a2|2|a2|b2|1", "a3|3|a3|b3|2");
      sql.sql("DELETE FROM mapped WHERE id = 1");
      sql.sql("ALTER TABLE mapped RENAME COLUMN a TO c");
      sql.sql("ALTER TABLE mapped RENAME COLUMN b TO a");
      sql.sql("CREATE TABLE of_delta CLONE mapped USING hudi TBLPROPERTIES (primaryKey='id')");
      assertCopied(sql, "of_delta");
      assertThat(sql.rows("SELECT id, a, c, p FROM of_delta"))
          .containsExactly("2|b2|a2|1", "3|b3|a3|2");
      assertThat(sql.rows("SHOW CREATE TABLE of_delta").get(0))
          .contains("id INT NOT NULL", "PARTITIONED BY (p)", "noted", "blue")
          .doesNotContain("delta.");

      sql.sql(
          "CREATE TABLE earlier CLONE delta.`"
              + sql.location("d")
              + "` VERSION AS OF 1 USING hudi");
      assertThat(sql.rows("SELECT * FROM earlier")).containsExactly("1");
      assertThat(sql.error("INSERT INTO earlier VALUES (0)")).contains("positive");

      sql.sql("CREATE TABLE deltas SHALLOW CLONE fed");
      assertThat(sql.rows("DESCRIBE DETAIL deltas").get(0)).startsWith("delta|");
    }

    /** A new column has an old one's name, and a delete file hides a row. */
    private static void cloneIceberg(SqlEngine sql) {
      sql.sql(
          """
          CREATE TABLE ice.db.j (id INT NOT NULL, v STRING, l ARRAY<STRUCT<n: INT>>, d DATE) USING iceberg PARTITIONED BY (months(d))
          TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')""");
      sql.sql(
          "INSERT INTO ice.db.j SELECT id, 'v' || id, array(struct(id)), DATE '2026-01-31' + id DIV 3 * INTERVAL 1 DAY FROM range(1, 4)");
      String first = sql.rows("SELECT snapshot_id FROM ice.db.j.snapshots").get(0);
      sql.sql("DELETE FROM ice.db.j WHERE id = 1");
      sql.sql("ALTER TABLE ice.db.j RENAME COLUMN v TO w");
      sql.sql("ALTER TABLE ice.db.j ADD COLUMN v STRING");
      sql.sql("CREATE TABLE of_iceberg CLONE ice.db.j USING hudi TBLPROPERTIES (primaryKey='id')");
      assertCopied(sql, "of_iceberg");
      assertThat(sql.rows("SELECT id, w, l[0].n, v, _hoodie_partition_path FROM of_iceberg"))
          .containsExactly("2|v2|2|NULL|d_month=2026-01", "3|v3|3|NULL|d_month=2026-02");

      sql.sql(
          "CREATE OR REPLACE TABLE of_iceberg CLONE ice.db.j VERSION AS OF "
              + first
              + " USING hudi");
      assertCopied(sql, "of_iceberg");
      assertThat(sql.rows("SELECT v FROM of_iceberg")).containsExactly("v1", "v2", "v3");
    }

    private static void assertCopied(SqlEngine sql, String table) {
      assertThat(sql.rows("DESCRIBE HISTORY " + table + " LIMIT 1").get(0))
          .containsPattern("bytes_copied\":\"[1-9]");
    }

    private static void useHudi(SparkSession spark, String catalog) {
      SqlEngine sql = OwnJvm.engine(beneath(spark, catalog));
      sql.sql(
          "CREATE TABLE h USING hudi PARTITIONED BY (q, p) TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id, 1 AS p, 1 AS q");
      assertThat(sql.error("INSERT INTO h VALUES (1, 1, 1)")).contains("HUDI_DUPLICATE_KEY");
      sql.sql(
          "CREATE OR REPLACE TABLE h (id INT, p INT, q INT) USING hudi PARTITIONED BY (p, q) TBLPROPERTIES (primaryKey='id')");
      sql.sql("INSERT INTO h VALUES (1, 1, 1), (2, 2, 2)");
      // Each of these is the first thing that its session does.
      assertThat(beneath(spark, catalog).table("h").columns()).containsExactly("id", "p", "q");
      OwnJvm.engine(beneath(spark, catalog)).sql("ALTER TABLE h ADD COLUMN a INT");
      sql.sql("ALTER TABLE h RENAME COLUMN a TO b");
      sql.sql("ALTER TABLE h ADD CONSTRAINT positive CHECK (b > 0)");
      sql.sql(
          "MERGE WITH SCHEMA EVOLUTION INTO h USING (SELECT 1 AS id, 5 AS b, 6 AS c) s ON h.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED BY SOURCE THEN DELETE");
      sql.sql("UPDATE h x SET x.p = 2 WHERE _hoodie_commit_time > ''");
      sql.sql(
          "MERGE INTO h USING (SELECT * FROM h) s ON h.id = s.id WHEN MATCHED THEN UPDATE SET *");
      sql.sql("UPDATE h SET p = p + 1");
      sql.sql("DELETE FROM h WHERE id = 9");
      sql.sql("ALTER TABLE h RENAME TO moved");
      assertThat(sql.rows("SELECT * FROM hudi.`" + sql.location("moved") + "`"))
          .containsExactly("1|3|1|5|6");
      sql.sql("DROP TABLE moved");
      sql.sql("CREATE TABLE laid (id INT, d DATE) USING hudi PARTITIONED BY (days(d))");
      sql.sql("CREATE OR REPLACE TABLE laid USING hudi CLUSTER BY (id) AS SELECT * FROM laid");
      assertThat(sql.rows("SHOW CREATE TABLE laid").get(0)).contains("CLUSTER BY (id)");
      sql.sql("ALTER TABLE laid CLUSTER BY NONE");
      sql.sql("DROP TABLE laid");
    }
  }
}
