package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A base file that takes in its logs is patched, and has the rows that readers merged before. */
class LogFoldTest {
  private static final String DIGEST =
      "SELECT count(*), bit_xor(xxhash64(_hoodie_record_key, id, part, ts, tag, who, marks, %s)) FROM t";
  private static final String VERSIONS = "n, _hoodie_commit_time, _hoodie_commit_seqno";

  private final TestDatabase db = new TestDatabase();

  @Test
  void anUpdateOfEveryRowAndACompactionPatchTheirFiles() {
    db.sql(
        """
        CREATE TABLE t USING hudi
        TBLPROPERTIES (primaryKey='id,part', orderingFields='ts', type='mor', 'hoodie.parquet.block.size'='400000') AS
        SELECT id, concat('p', id % 3) part, 1 ts, id n, sha2(string(id), 512) tag,
          IF(id % 5 = 0, NULL, named_struct('home', named_struct('zip', id % 90))) who, sequence(0, id % 3) marks
        FROM range(0, 20000, 1, 1)""");
    db.sql("UPDATE t SET ts = 2, n = -1, who = NULL, marks = array(7) WHERE id % 700 = 1");
    db.sql("DELETE FROM t WHERE id % 1400 = 1 OR id < 3 OR id > 19990");
    List<String> expected = db.rows(DIGEST.formatted("n + 1"));

    String update = "UPDATE t SET n = n + 1";
    assertThat(db.rows("EXPLAIN " + update).get(0)).contains("HudiScan").doesNotContain("marks#");
    db.sql(update);

    assertThat(db.rows(DIGEST.formatted("n"))).isEqualTo(expected);
    assertThat(db.rows("SELECT count(DISTINCT _hoodie_commit_time) FROM t")).containsExactly("1");
    assertThat(db.rows("DESCRIBE HISTORY t LIMIT 1").get(0))
        .containsPattern("bytes_copied\\D+[1-9]");

    db.sql("UPDATE t SET tag = NULL WHERE id % 900 = 5");
    db.sql("DELETE FROM t WHERE id % 1800 = 5");
    expected = db.rows(DIGEST.formatted(VERSIONS));
    assertThat(StockHudi.current().rows(db.location("t"), Map.of(), onReread(VERSIONS)))
        .isEqualTo(expected);
    db.sql("RUN COMPACTION ON t");

    assertThat(db.rows(DIGEST.formatted(VERSIONS))).isEqualTo(expected);
    assertThat(StockHudi.current().rows(db.location("t"), Map.of(), onReread(VERSIONS)))
        .isEqualTo(expected);
  }

  /** Hudi's writer logs a row whatever its ordering value, and leaves the choice to readers. */
  @Tag("long")
  @Test
  void aLoggedRowThatIsOlderThanTheStoredOneStaysOut() {
    db.sql(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', orderingFields='ts', type='mor') AS
        SELECT id, 5L ts, 'stored' v FROM range(0, 10, 1, 1)""");
    StockHudi.current()
        .save(
            "SELECT id, id + 2 ts, 'logged' v FROM range(1, 6)",
            db.location("t"),
            Map.of("hoodie.datasource.write.operation", "upsert"));
    db.sql("RUN COMPACTION ON t");

    assertThat(db.rows("SELECT id FROM hudi_query('t', 'read_optimized') WHERE v = 'logged'"))
        .containsExactlyInAnyOrder("3", "4", "5");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("10");
  }

  private static String onReread(String columns) {
    return DIGEST.formatted(columns).replace("FROM t", "FROM reread");
  }
}
