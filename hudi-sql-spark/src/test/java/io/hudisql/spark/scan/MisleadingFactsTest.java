package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where statistics or a layout seem to rule out rows that a query needs, it still gets them. */
class MisleadingFactsTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void aTryCastMakesNullsThatNoFileHas() {
    db.sql("CREATE TABLE t USING hudi AS SELECT * FROM VALUES (1L), (5000000000L) v(n)");

    assertThat(db.rows("SELECT n FROM t WHERE try_cast(n AS INT) IS NULL"))
        .containsExactly("5000000000");
    assertThat(db.rows("SELECT n FROM t ORDER BY try_cast(n AS INT) DESC LIMIT 1"))
        .containsExactly("1");
  }

  @Tag("long")
  @Test
  void stockHudisBoundsLeaveOutARowGroupWithLongText() {
    stockCreates(
        "PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.block.size'='1000')",
        "SELECT id, if(id = 7, repeat('z', 5000), if(id < 400, 'a', 'b')) AS s, id DIV 400 AS p FROM range(0, 410, 1, 1)");

    assertThat(db.rows("SELECT length(max(s)) FROM t")).containsExactly("5000");
    assertThat(db.rows("SELECT id FROM t ORDER BY s DESC LIMIT 1")).containsExactly("7");
    assertThat(db.rows("DRY RUN DELETE FROM t WHERE s > 'y'")).containsExactly("1|0|1|0|0");
    assertThat(db.rows("SELECT id FROM t WHERE s > 'y'")).containsExactly("7");
  }

  @Tag("long")
  @Test
  void anEarlierVersionHasTheBucketsOfBeforeARescale() {
    String theirs =
        stockCreates(
            "PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', 'hoodie.index.type'='BUCKET', 'hoodie.bucket.index.hash.field'='id', 'hoodie.bucket.index.num.buckets'='2', 'hoodie.bucket.index.partition.expressions'='p=1,2')",
            "SELECT id, 1 AS p FROM range(12)");
    db.sql(
        "ALTER TABLE t SET TBLPROPERTIES ('hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='2')");
    String before = db.rows("SELECT max(_hoodie_commit_time) FROM t").get(0);
    StockHudi.current()
        .sql(
            "CALL partition_bucket_index_manager(table => '%s', overwrite => 'p=1,3', bucket_number => 2, dry_run => false)"
                .formatted(theirs));

    assertThat(db.rows("SELECT count(DISTINCT _hoodie_file_name) FROM t")).containsExactly("3");
    for (int id = 2; id < 6; id++) {
      assertThat(
              db.rows("SELECT id FROM t TIMESTAMP AS OF '%s' WHERE id = %d".formatted(before, id)))
          .containsExactly(String.valueOf(id));
    }
  }

  /** Gives stock Hudi's name for the table {@code t}. */
  private String stockCreates(String clauses, String rows) {
    String location = "LOCATION '" + db.folder().resolve("t") + "'";
    String theirs = db.name() + "_misleading";
    StockHudi.current()
        .sql("CREATE TABLE %s USING hudi %s %s AS %s".formatted(theirs, location, clauses, rows));
    db.sql("CREATE TABLE t USING hudi " + location);
    return theirs;
  }
}
