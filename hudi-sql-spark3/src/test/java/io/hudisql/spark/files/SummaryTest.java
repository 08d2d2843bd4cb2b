package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Aggregates that are answered from commits and statistics fetch no data file. */
class SummaryTest {
  private final TestDatabase db = new TestDatabase();

  private static String rows(int first, int count) {
    return """
        SELECT id, int(id * 7 %% 31) AS n, if(id %% 9 = 0, NULL, cast(id / 4 AS DECIMAL(7, 2))) AS price,
          date_add(date'2020-01-01', int(id)) AS day, nullif(int(id %% 5), 4) AS p FROM range(%d, %d)"""
        .formatted(first, first + count);
  }

  @Test
  void onlySlicesWithoutExactFactsAreRead() {
    CountingStore.Log store = new CountingStore.Log(db.spark());
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor', 'hoodie.write.concurrency.mode'='SINGLE_WRITER') AS %s"
            .formatted(store.locationOf(db.folder().resolve("t")), rows(0, 60)));
    db.sql("UPDATE t SET n = 99 WHERE id = 1");
    db.sql("DELETE FROM t WHERE id = 0");
    assertThat(
            store.during(
                () ->
                    assertThat(db.rows("SELECT count(*), max(p) FROM t")).containsExactly("59|3")))
        .isEmpty();
    assertThat(
            store.during(
                () ->
                    assertThat(db.rows("SELECT min(id), max(id) FROM t")).containsExactly("1|59")))
        .isEqualTo(Map.of("GET", 2L));
    assertThat(
            store.during(
                () ->
                    assertThat(db.rows("DELETE FROM t WHERE p = 0"))
                        .containsExactly("11|0|11|0|0")))
        .isEmpty();
  }
}
