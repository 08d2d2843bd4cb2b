package io.hudisql.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Execution;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.testing.TestDatabase;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WideScanTest {
  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void createTable() {
    db.sql("CREATE TABLE t USING hudi AS SELECT id, 1 AS a, 2 AS b, array(id) AS c FROM range(3)");
    db.sql("SET spark.sql.codegen.maxFields=2");
  }

  @Test
  void onlyWideFlatScansGiveViews() {
    assertThat(plan("id, a, b")).doesNotContain("ColumnarToRow");
    assertThat(plan("id, a")).contains("ColumnarToRow");
    assertThat(plan("id, a, c")).contains("ColumnarToRow");
  }

  @Test
  void aPlannedScanKeepsItsKind() {
    Dataset<Row> rows = db.spark().sql("SELECT id, a FROM t");
    rows.queryExecution().sparkPlan();
    db.sql("SET spark.sql.codegen.maxFields=1");
    assertThat(rows.collectAsList()).extracting(row -> row.getLong(0)).containsOnly(0L, 1L, 2L);
  }

  @Test
  void noViewLeavesAJoin() {
    Dataset<Row> rows =
        db.spark().sql("SELECT id, a, b FROM t WHERE id NOT IN (SELECT nullif(id + a, 9) FROM t)");
    assertThat(
            Execution.LINE
                .rows(db.spark(), QueryPlans.of(rows))
                .map(row -> row instanceof UnsafeRow)
                .collect())
        .containsExactly(true);
  }

  private String plan(String columns) {
    return db.spark()
        .sql("SELECT " + columns + " FROM t")
        .queryExecution()
        .executedPlan()
        .toString();
  }
}
