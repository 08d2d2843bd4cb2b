package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Joins of tables that are laid out alike need no shuffle, and give the rows of one that has it.
 */
class AlignedJoinTest {
  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void broadcastNothingAndSplitSmallScans() {
    db.sql("SET spark.sql.autoBroadcastJoinThreshold=-1");
    db.sql("SET spark.sql.files.openCostInBytes=1");
  }

  @Test
  void byBuckets() {
    String buckets = "'hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'=";
    create("a", "TBLPROPERTIES (primaryKey='id', type='mor', " + buckets + "'8')", 0);
    create(
        "b",
        "TBLPROPERTIES (primaryKey='n,id', 'hoodie.bucket.index.hash.field'='id', "
            + buckets
            + "'4')",
        100);

    assertShuffles(
        0,
        "SELECT a.id, b.n FROM $a a FULL JOIN (SELECT id AS k, n FROM $b WHERE n > 2) b ON a.id = k");
    assertShuffles(2, "SELECT a.id, b.id FROM $a a JOIN $b b ON a.id = b.n");
    // The join's tasks are not those of Spark's hash, so the next join must shuffle its rows.
    assertShuffles(
        2,
        "SELECT a.id FROM $a a JOIN $b b ON a.id = b.id JOIN range(0, 300, 1, 3) r ON a.id = r.id");
  }

  @Test
  void byPartitions() {
    create("a", "PARTITIONED BY (p)", 0);
    create("b", "PARTITIONED BY (p)", 100);

    assertShuffles(0, "SELECT a.id, b.id FROM $a a LEFT JOIN $b b ON a.p = b.p AND a.n = b.n");
  }

  /** Spark drops the sort only after the small side's scan has been shown it. */
  @Test
  void withASmallSideThatWasSorted() {
    create("a", "PARTITIONED BY (p)", 0);
    create("b", "PARTITIONED BY (p)", 100);

    assertShuffles(
        0,
        "SELECT a.id, b.id FROM (SELECT * FROM $a WHERE id > 5000 ORDER BY n) a FULL JOIN $b b ON a.p = b.p");
  }

  private void create(String name, String clauses, int first) {
    String rows =
        "SELECT id, id %% 7 AS n, nullif(int(id DIV 40), 3) AS p FROM range(%d, %d)"
            .formatted(first, first + 200);
    db.sql("CREATE TABLE %s USING hudi %s AS %s".formatted(name, clauses, rows));
    db.sql("CREATE TEMPORARY VIEW plain_%s AS %s".formatted(name, rows));
  }

  private void assertShuffles(int shuffles, String query) {
    QueryRun run = QueryRun.of(db, query.replace("$", ""));
    assertThat(run.rows())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(QueryRun.of(db, query.replace("$", "plain_")).rows());
    assertThat(run.shuffles()).as(query).isEqualTo(shuffles);
  }
}
