package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;

/** Sums and means that are computed in longs equal Spark's own, to the last digit. */
class DecimalSumTest {
  private static final String ROWS =
      """
      SELECT id, id % 3 AS g, int(id * 37 % 101 - 50) AS units,
        if(id % 3 = 2 OR id % 7 = 0, NULL, cast(pmod(xxhash64(id), 20000001) / 100 - 100000 AS DECIMAL(15, 2))) AS price,
        cast(id % 11 / 100 AS DECIMAL(15, 2)) AS rate,
        if(id % 5 = 0, -1, 1) * 999999999999.999999BD AS whole,
        cast(id / 7 AS DECIMAL(30, 9)) AS wide
      FROM range(300)""";

  private final TestDatabase db = new TestDatabase();

  @Test
  void equalSparksOwn() {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (type='mor', primaryKey='id') AS SELECT id, g, units, price, rate, cast(whole AS DECIMAL(18, 6)) AS whole, wide FROM ("
            + ROWS
            + ")");
    db.sql("UPDATE t SET price = 987654321.99 WHERE id = 1");
    db.spark()
        .createDataFrame(db.spark().table("t").collectAsList(), db.spark().table("t").schema())
        .createOrReplaceTempView("model");
    db.sql("SET spark.sql.files.openCostInBytes=1");

    assertSame(
        true,
        "sum(price * (1 - rate) * (1 + rate)), avg(price * units), sum(rate), avg(rate), sum(whole), avg(whole),"
            + " sum(wide - price), sum(CASE WHEN units > 0 THEN price ELSE 0 END), avg(if(g = 1, NULL, price))");
    // These outgrow a long, or round.
    assertSame(
        false,
        "sum(whole * price), sum(wide * wide), sum(price / 3), avg(cast(price AS DECIMAL(14, 1)))");
  }

  private void assertSame(boolean inLongs, String measures) {
    String query = "SELECT g, " + measures + " FROM %s JOIN range(3) r ON g = r.id GROUP BY g";
    assertThat(QueryRun.of(db, query.formatted("t")).rows())
        .containsExactlyInAnyOrderElementsOf(QueryRun.of(db, query.formatted("model")).rows());
    LogicalPlan plan = db.spark().sql(query.formatted("t")).queryExecution().optimizedPlan();
    assertThat(plan.schema().catalogString())
        .isEqualTo(db.spark().sql(query.formatted("model")).schema().catalogString());
    for (int i = 2; i < plan.expressions().size(); i++) {
      String measure = plan.expressions().apply(i).toString();
      assertThat(measure.contains("MakeDecimal")).as(measure).isEqualTo(inLongs);
    }
  }
}
