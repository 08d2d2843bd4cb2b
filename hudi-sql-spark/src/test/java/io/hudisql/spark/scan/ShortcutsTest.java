package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that read less give the rows of the same query on a copy in memory. */
class ShortcutsTest {
  /** To search for faults, raise this and vary the seed. */
  private static final int ROUNDS = Integer.getInteger("hudisql.shortcuts.rounds", 2);

  private static final int SEED = Integer.getInteger("hudisql.seed", 1);

  private final TestDatabase db = new TestDatabase();

  @Test
  void afterRandomChangesAndOfAnEarlierVersion() {
    compareAfterChanges("type='mor'");

    String version = db.spark().sql("DESCRIBE HISTORY t LIMIT 1").first().get(0).toString();
    db.sql("UPDATE t SET n = 99999, s = 'zz' WHERE id % 3 = 0");
    db.sql("DELETE FROM t WHERE id % 5 = 0");
    new RandomQueries(new Random(SEED))
        .oneOfEachKind()
        .forEach(query -> checked(query, "t VERSION AS OF " + version));
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "type='cow', 'hoodie.populate.meta.fields'='false'",
        "type='mor', orderingFields='ts', 'hoodie.write.table.version'='6'",
        "type='mor', 'hoodie.spark.sql.merge.into.partial.updates'='true'"
      })
  void ofOtherTables(String properties) {
    compareAfterChanges(properties);
  }

  private void compareAfterChanges(String properties) {
    Random random = new Random(SEED + properties.hashCode());
    ModelledTable table = new ModelledTable(db, random);
    db.sql(create("t", "", properties));
    table.addColumn();
    table.update(db, "t", "late = int(id % 5)", "id % 9 = 0 AND id < 500");
    for (int round = 0; round < ROUNDS; round++) {
      table.change(db, "t");
      table.change(db, "t");
      compare(random);
    }
  }

  @Tag("long")
  @Test
  void onFilesThatStockHudiWrote() {
    Random random = new Random(SEED);
    ModelledTable table = new ModelledTable(db, random);
    String location = "LOCATION '" + db.folder().resolve("t") + "'";
    String theirs = db.name() + "_shortcuts";
    StockHudi.current().sql(create(theirs, location, "type='mor'"));
    table.update(StockHudi.current(), theirs, "n = n + 1000", "id % 7 = 0 AND id < 500");
    db.sql("CREATE TABLE t USING hudi " + location);
    assertThat(checked("SELECT count(*) FROM $t").scanText()).contains("files: 2,");
    table.addColumn();
    for (int round = 0; round < ROUNDS; round++) {
      compare(random);
      table.change(db, "t");
    }
  }

  private static String create(String name, String location, String properties) {
    return "CREATE TABLE %s USING hudi PARTITIONED BY (p) %s TBLPROPERTIES (primaryKey='id', %s, %s) AS %s"
        .formatted(
            name,
            location,
            ModelledTable.SMALL_PAGES,
            properties,
            ModelledTable.rows(0, ModelledTable.ROWS));
  }

  private void compare(Random random) {
    new RandomQueries(random).oneOfEachKind().forEach(this::checked);
  }

  private QueryRun checked(String query) {
    return checked(query, "t");
  }

  private QueryRun checked(String query, String table) {
    QueryRun run = QueryRun.of(db, query.replace("$t", table));
    List<String> expected = QueryRun.of(db, query.replace("$t", "model")).rows();
    if (query.contains("ORDER BY")) {
      assertThat(run.rows()).as(query).isEqualTo(expected);
    } else {
      assertThat(run.rows().stream().sorted().toList())
          .as(query)
          .isEqualTo(expected.stream().sorted().toList());
    }
    return run;
  }

  @Test
  void tasksShareARowGroup() {
    new ModelledTable(db, new Random(SEED));
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES ('hoodie.parquet.page.size'='200') AS "
            + ModelledTable.rows(0, ModelledTable.ROWS));
    db.sql("SET spark.sql.files.openCostInBytes=1");
    db.sql("SET spark.sql.files.maxPartitionBytes=20000");

    checked("SELECT id, s, pair FROM $t WHERE n > 100 OR flag");
    assertThat(db.rows("SELECT DISTINCT spark_partition_id() FROM t WHERE id >= 0"))
        .hasSizeGreaterThan(2);
  }

  @Test
  void eachShortcutIsTaken() {
    ModelledTable table = new ModelledTable(db, new Random(SEED));
    db.sql(create("t", "", "type='mor'"));
    table.update(db, "t", "n = 5000", "id = 500");

    for (String summary :
        List.of(
            "SELECT count(*), min(id), max(id), max(p), max(price) FROM $t",
            "SELECT p, count(*), count(n), max(day) FROM $t WHERE p != 1 GROUP BY p",
            "SELECT DISTINCT p % 2 FROM $t")) {
      QueryRun run = checked(summary);
      assertThat(run.scanText() + run.shuffles()).as(summary).isEqualTo("[]0");
    }
    assertThat(checked("SELECT count(*), max(n) FROM $t").scanText()).contains("files: 1,");
    checked("SELECT id, (SELECT count(*) FROM $t WHERE p = r.id) FROM range(5) r");

    QueryRun limited = checked("SELECT count(*) FROM (SELECT * FROM $t LIMIT 10)");
    assertThat(limited.scanText()).contains("files: 1,");
    assertThat(limited.scannedRows()).isEqualTo(10);
    assertThat(limited.shuffles()).isZero();
    assertThat(checked("SELECT id FROM $t ORDER BY day DESC, id LIMIT 3").scanText())
        .contains("files: 1,");
    assertThat(checked("SELECT id FROM $t WHERE id % 2 = 0 ORDER BY ts LIMIT 3").scannedRows())
        .isLessThan(ModelledTable.ROWS / 4);

    assertThat(checked("SELECT id, s FROM $t WHERE flag").scannedRows()).isLessThan(40);
    assertThat(checked("SELECT id, s FROM $t WHERE n = 5000").scannedRows()).isEqualTo(1);
    QueryRun joined = checked("SELECT s FROM $t JOIN VALUES (1L), (1100L) o(k) ON id = k");
    assertThat(joined.scanText()).contains("skipped by joins: 2,");
    assertThat(joined.scannedRows()).isEqualTo(2);
  }
}
