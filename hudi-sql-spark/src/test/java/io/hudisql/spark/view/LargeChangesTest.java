package io.hudisql.spark.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.RowAssertions;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Refreshes whose sources have many pages, or much text. */
class LargeChangesTest {
  private final TestDatabase db = new TestDatabase();

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void onlyPagesWithTheSameValuesArePassedOver(String type) {
    db.sql(
        """
        CREATE TABLE sales USING hudi TBLPROPERTIES (primaryKey='id', type='%s') AS
        SELECT id, if(id %% 50 = 0, 'north', 'south') AS shop, named_struct('paid', nullif(id %% 7, 3)) AS sale
        FROM range(0, 90000, 1, 1)
        """
            .formatted(type));
    String query =
        "SELECT shop, sum(id) AS ids, sum(id * sale.paid) AS paid FROM sales GROUP BY shop";
    db.sql("CREATE MATERIALIZED VIEW t USING hudi AS " + query);
    for (List<String> changes :
        List.of(
            // The pages after the first keep their bytes, at other positions.
            List.of(
                "DELETE FROM sales WHERE id IN (7, 19999)",
                "UPDATE sales SET sale.paid = 9 WHERE id IN (40000, 89999)"),
            // The new name takes the old one's place in the dictionary, so no page changes.
            List.of("UPDATE sales SET shop = 'west' WHERE shop = 'north'"))) {
      changes.forEach(db::sql);
      assertThat(db.rows("REFRESH MATERIALIZED VIEW t").get(0)).startsWith("incremental");
      RowAssertions.assertSameRows("The view", db.rows("SELECT * FROM t"), db.rows(query));
    }
  }

  @Test
  void smallTableWeighsAsMuchAsTheRowsThatAreJoinedToItsChanges() {
    db.sql(
        "CREATE TABLE sales USING hudi AS SELECT id, id % 100 AS item, md5(id || '') AS receipt FROM range(0, 300000, 1, 1)");
    db.sql(
        "CREATE TABLE items USING hudi TBLPROPERTIES (primaryKey='item') AS SELECT id AS item, 'a' AS brand FROM range(100)");
    String query = "SELECT brand, count(*) AS n FROM sales JOIN items USING (item) GROUP BY brand";
    db.sql("CREATE MATERIALIZED VIEW t USING hudi AS " + query);
    for (Map.Entry<String, String> change :
        List.of(
            Map.entry("UPDATE items SET brand = 'b' WHERE item < 2", "incremental"),
            Map.entry("UPDATE items SET brand = 'c' WHERE item < 30", "full|that costs less"),
            Map.entry("UPDATE items SET brand = lower(brand)", "incremental"),
            Map.entry("INSERT INTO items SELECT id, 'd' FROM range(100, 150)", "incremental"))) {
      db.sql(change.getKey());
      assertThat(db.rows("REFRESH MATERIALIZED VIEW t").get(0))
          .as(change.getKey())
          .startsWith(change.getValue());
      RowAssertions.assertSameRows("The view", db.rows("SELECT * FROM t"), db.rows(query));
    }

    // A small branch of a union is joined to no more rows than it has.
    db.sql("CREATE TABLE today USING hudi AS SELECT * FROM sales WHERE id < 10");
    db.sql(
        "CREATE OR REPLACE MATERIALIZED VIEW t USING hudi AS "
            + query.replace("sales", "(TABLE sales UNION ALL TABLE today)"));
    db.sql("DELETE FROM today WHERE id < 5");
    assertThat(db.rows("REFRESH MATERIALIZED VIEW t").get(0)).startsWith("incremental");
  }

  @Test
  void longTextDoesNotPassThroughTheDriver() throws TimeoutException {
    db.sql("CREATE TABLE notes (id INT, shop INT, note STRING) USING hudi");
    db.sql("CREATE TABLE shops USING hudi AS SELECT CAST(id AS INT) AS shop FROM range(3000)");
    db.sql("INSERT INTO notes VALUES (0, 0, '')");
    db.sql(
        "CREATE MATERIALIZED VIEW t USING hudi AS"
            + " SELECT note, count(*) AS n FROM notes JOIN shops USING (shop) GROUP BY note");
    // Six million characters that do not compress.
    db.sql(
        "INSERT INTO notes SELECT id, id, array_join(transform(sequence(1, 2000), i -> md5(id || '-' || i)), '')"
            + " FROM range(1, 101, 1, 1)");
    db.spark().conf().set("spark.sql.autoBroadcastJoinThreshold", "1MB");
    db.spark().conf().set("spark.sql.files.openCostInBytes", "1GB");
    AtomicLong largest = new AtomicLong();
    SparkListener results =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            largest.accumulateAndGet(task.taskMetrics().resultSize(), Math::max);
          }
        };
    SparkContext spark = db.spark().sparkContext();
    spark.listenerBus().waitUntilEmpty();
    spark.addSparkListener(results);
    try {
      assertThat(db.rows("REFRESH MATERIALIZED VIEW t").get(0)).startsWith("incremental");
      spark.listenerBus().waitUntilEmpty();
    } finally {
      spark.removeSparkListener(results);
    }
    assertThat(largest.get()).isBetween(1L, 1L << 20);
    assertThat(db.rows("SELECT sum(n * length(note)) FROM t")).containsExactly("6400000");
  }
}
