package io.hudisql.spark.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** EXPLAIN shows the queries that the planner chooses, and runs none. */
class ExplainTest {
  private static final String MERGE =
      "MERGE INTO t USING (SELECT id, int(raise_error('read')) AS v FROM range(%d)) s ON t.id = s.id"
          + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  private final TestDatabase db = new TestDatabase();

  @Test
  void theJoinFollowsTheSizeOfTheSourceAndTheTarget() {
    db.sql("CREATE TABLE t (id BIGINT, v INT) USING hudi TBLPROPERTIES (primaryKey='id')");
    assertThat(queries(MERGE.formatted(3))).hasSize(2).noneMatch(plan -> plan.contains("Join"));

    db.sql("INSERT INTO t VALUES (1, 1)");
    assertThat(queries(MERGE.formatted(3)))
        .satisfiesExactly(
            source -> assertThat(source).contains("Range"),
            all -> assertThat(all).contains("ShuffledHashJoin", "RightOuter", "BuildLeft"));
    assertThat(queries(MERGE.formatted(3).replace("t.id", "t.v")))
        .satisfiesExactly(
            source -> assertThat(source).contains("Range"),
            matched -> assertThat(matched).contains("BroadcastHashJoin", "Inner", "HudiScan"),
            unmatched -> assertThat(unmatched).doesNotContain("Join", "HudiScan"));
    assertThat(queries(MERGE.formatted(1_000_000_000)))
        .satisfiesExactly(
            source -> assertThat(source).contains("Range"),
            all -> assertThat(all).contains("RightOuter", "HudiScan"));
    db.sql("CREATE TABLE wide USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT 1 id, 'a' v");
    assertThat(
            queries(
                "MERGE INTO wide t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = t.v || 'b'"))
        .as("stored values of any length are not held in a hash table")
        .noneMatch(plan -> plan.contains("ShuffledHashJoin"));
    assertThat(queries("DELETE FROM t")).isEmpty();
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|1");
  }

  private List<String> queries(String statement) {
    List<String> parts =
        List.of(db.rows("EXPLAIN " + statement).get(0).split("== A query of the statement", -1));
    return parts.subList(1, parts.size());
  }
}
