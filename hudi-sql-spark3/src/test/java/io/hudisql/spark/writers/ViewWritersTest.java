package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** A materialized view beside other refreshes, other writers and faults. */
class ViewWritersTest {
  private static final String REFRESH = "REFRESH MATERIALIZED VIEW t";
  private static final String QUERY = "SELECT shop, sum(paid) AS total FROM sales GROUP BY shop";

  private final TestDatabase db = new TestDatabase();

  private void create() {
    db.sql(
        "CREATE TABLE sales USING hudi TBLPROPERTIES (primaryKey='id')"
            + " AS SELECT id, id % 2 AS shop, 1 AS paid FROM range(4)");
    db.sql("CREATE MATERIALIZED VIEW t USING hudi AS " + QUERY);
  }

  private void assertIsCurrent() {
    assertThat(db.rows("SELECT * FROM t")).isEqualTo(db.rows(QUERY));
  }

  /** Both add a new group, so they have no file in common. */
  @Test
  void ofTwoRefreshesOneTakesEachChange() {
    create();
    db.sql("INSERT INTO sales VALUES (4, 7, 5)");

    int attempts = new Race(db).run(REFRESH, REFRESH, "UPDATE sales SET paid = 2 WHERE id = 4");

    assertThat(attempts).isEqualTo(2);
    assertIsCurrent();
    assertThat(db.rows(REFRESH).get(0)).startsWith("none");
  }

  @Tag("long")
  @Test
  void aKilledRefreshTakesItsChangesOnceOrNotAtAll() {
    create();
    int number = 0;
    for (boolean killed = true; killed; number += 7) {
      db.sql("UPDATE sales SET paid = paid + 1");
      List<String> before = db.rows("SELECT * FROM t");
      Fault.Injection death = Fault.DEATH.new Injection(number);
      WatchedFiles.watching(db.spark(), death, () -> catchThrowable(() -> db.sql(REFRESH)));
      killed = !death.start().isEmpty();

      assertThat(db.rows("SELECT * FROM t")).isIn(before, db.rows(QUERY));
      TableHealth.ageHeartbeats(db.location("t"));
      assertThat(db.rows(REFRESH).get(0)).as(death.start()).doesNotStartWith("full");
      assertIsCurrent();
    }
    assertThat(number).isGreaterThan(21);
  }

  @Tag("long")
  @Test
  void stockHudiMayWriteASourceAndIsUndoneInTheView() {
    Map<String, String> options =
        Map.of(
            "hoodie.table.name", "sales",
            "hoodie.datasource.write.table.type", "MERGE_ON_READ",
            "hoodie.datasource.write.recordkey.field", "id",
            "hoodie.write.table.version", "6");
    Path sales = db.folder().resolve("sales");
    StockHudi stock = StockHudi.current();
    stock.save("SELECT id, id % 2 AS shop, 1 AS paid FROM range(4)", sales, options);
    db.sql("CREATE TABLE sales USING hudi LOCATION '" + sales + "'");
    db.sql("CREATE MATERIALIZED VIEW t USING hudi AS " + QUERY);
    for (int paid = 2; paid < 4; paid++) {
      stock.save("SELECT id, 2L AS shop, " + paid + " AS paid FROM range(3, 5)", sales, options);
      assertThat(db.rows(REFRESH).get(0)).startsWith("incremental");
      assertIsCurrent();
    }

    stock.save(
        "SELECT 9L AS shop, 1L AS total, 1L AS _hudi_view_0, 1L AS _hudi_view_1",
        db.location("t"),
        Map.of("hoodie.table.name", "t"));

    assertThat(db.rows(REFRESH).get(0)).startsWith("full|another writer");
    assertIsCurrent();
  }

  @Test
  void noDataFrameWritesAViewAndNoEarlierReleaseOpensIt() throws IOException {
    db.spark().conf().set("spark.sql.catalog.other.password", "not-for-readers");
    create();
    Dataset<Row> rows = db.spark().table("t");
    String path = db.location("t").toString();

    for (Executable write :
        List.<Executable>of(
            () -> rows.write().insertInto("t"),
            () -> rows.writeTo("t").overwritePartitions(),
            () -> rows.write().format("hudi").mode("append").saveAsTable("t"),
            () ->
                rows.write()
                    .format("hudi")
                    .mode("overwrite")
                    .option("overwriteSchema", "true")
                    .saveAsTable("t"),
            () -> rows.write().format("hudi").mode("overwrite").save(path))) {
      assertThat(Failures.describe(assertThrows(Exception.class, write)))
          .contains("HUDI_VIEW_READ_ONLY");
    }
    assertThat(db.spark().read().format("hudi").load(path).columns()).endsWith("shop", "total");
    assertThat(Files.readString(Path.of(path, ".hoodie/hudi-sql/settings-0000000001.properties")))
        .contains("hudi-sql.format=3", "features=materialized-view", "spark.sql.session.timeZone")
        .doesNotContain("not-for-readers");

    db.spark().udf().register("passing", (UDF1<Long, Long>) id -> id, DataTypes.LongType);
    assertThat(
            db.error(
                "CREATE MATERIALIZED VIEW u USING hudi AS WITH w AS (SELECT passing(id) AS id FROM sales) SELECT * FROM w"))
        .contains("temporary function passing");
  }

  @Test
  void aFullRefreshIsChosenWhereItCostsLess() {
    create();
    db.spark().conf().set("spark.sql.files.openCostInBytes", "1");
    db.sql("UPDATE sales SET paid = 3");

    assertThat(db.rows(REFRESH).get(0)).startsWith("full|that costs less");
    assertIsCurrent();
  }
}
