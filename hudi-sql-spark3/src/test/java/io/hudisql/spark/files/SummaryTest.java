package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates that are answered from commits and statistics equal those of a plain scan. */
class SummaryTest {
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*) FROM %s",
          "SELECT count(*), min(id), max(id), max(p) FROM %s WHERE p IS NULL OR p > 1",
          "SELECT p, count(1) + 1, min(n), max(price), max(day) FROM %s GROUP BY p",
          "SELECT p %% 2, count(*) FROM %s GROUP BY 1 HAVING count(*) > 0",
          "SELECT count(*), max(id) FROM %s WHERE p = 99",
          "SELECT DISTINCT p FROM %s",
          "SELECT count(*), count(n), count(NULL), min(n + p) FROM %s WHERE id > 20",
          "SELECT id, (SELECT count(*) FROM %s WHERE p = r.id) FROM range(5) r");

  private final TestDatabase db = new TestDatabase();

  @ParameterizedTest
  @ValueSource(strings = {"type='mor'", "type='cow'"})
  void afterRandomChanges(String properties) {
    compare(properties, 1, 3);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "type='mor'",
        "type='mor', orderingFields='n'",
        "type='mor', 'hoodie.write.table.version'='6'",
        "type='mor', 'hoodie.metadata.enable'='false'",
        "type='cow', 'hoodie.populate.meta.fields'='false'"
      })
  void afterManyRandomChanges(String properties) {
    compare(properties, 2, 12);
  }

  private void compare(String properties, int seed, int changes) {
    Random random = new Random(seed);
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', "
            + properties
            + ") AS "
            + rows(0, 60));
    for (int change = 0; change < changes; change++) {
      String some = "p = " + random.nextInt(4) + " AND id % " + (1 + random.nextInt(5)) + " = 0";
      db.sql(
          switch (change % 4) {
            case 0 -> "UPDATE t SET n = n + " + (random.nextInt(200) - 100) + " WHERE " + some;
            case 1 -> "DELETE FROM t WHERE " + some;
            case 2 -> "INSERT INTO t " + rows(100 + 10 * change + random.nextInt(8), 2);
            default ->
                random.nextBoolean()
                    ? "OPTIMIZE t WHERE p = 1"
                    : "UPDATE t SET p = 2 WHERE " + some;
          });
      if (change % 3 == 2) {
        Dataset<Row> scanned = db.spark().table("t");
        db.spark()
            .createDataFrame(scanned.collectAsList(), scanned.schema())
            .createOrReplaceTempView("scanned");
        for (String query : QUERIES) {
          assertThat(db.rows(query.formatted("t")))
              .as("%s after change %d", query, change)
              .containsExactlyInAnyOrderElementsOf(db.rows(query.formatted("scanned")));
        }
      }
    }
  }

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

  @Tag("long")
  @Test
  void anotherWritersLogsAreReadAndItsBaseFilesCounted() {
    String location = db.folder().resolve("t").toString();
    String theirs = db.name() + "_summary";
    StockHudi stock = StockHudi.current();
    stock.sql(
        "CREATE TABLE %s USING hudi PARTITIONED BY (p) LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 AS n, id %% 2 AS p FROM range(10)"
            .formatted(theirs, location));
    stock.sql("DELETE FROM " + theirs + " WHERE id = 3");
    db.sql("CREATE TABLE t USING hudi LOCATION '" + location + "'");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("9");
    assertThat(db.rows("EXPLAIN SELECT count(*) FROM t").get(0)).contains("HudiScan files: 1,");
  }
}
