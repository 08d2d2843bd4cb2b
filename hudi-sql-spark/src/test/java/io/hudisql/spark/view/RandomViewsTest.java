package io.hudisql.spark.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.RowAssertions;
import io.hudisql.spark.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** After each refresh of a random view, which must be incremental, its rows are its query's. */
class RandomViewsTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void viewsFollowTheirQueries() {
    run(1, 4, 2, List.of());
  }

  /** {@code -Dhudisql.seeds=10-20} tries more. */
  @Tag("long")
  @TestFactory
  Stream<DynamicTest> soDoOthers() {
    String[] seeds = System.getProperty("hudisql.seeds", "2-2").split("-", -1);
    int views = Integer.getInteger("hudisql.views", 4);
    int rounds = Integer.getInteger("hudisql.rounds", 2);
    return IntStream.rangeClosed(Integer.parseInt(seeds[0]), Integer.parseInt(seeds[1]))
        .mapToObj(
            seed ->
                DynamicTest.dynamicTest(
                    "seed " + seed,
                    () -> new RandomViewsTest().run(seed, views, rounds, List.of())));
  }

  @Tag("long")
  @Test
  void refreshesThatTakeNoNullForAnotherAreCaught() {
    Rule<LogicalPlan> bug =
        new Rule<>() {
          @Override
          public LogicalPlan apply(LogicalPlan plan) {
            return Plans.rewrite(
                plan,
                node ->
                    node instanceof Join
                        ? (LogicalPlan)
                            node.transformExpressionsUp(
                                Scala.rule(
                                    part ->
                                        part instanceof EqualNullSafe same
                                            ? Exprs.equal(same.left(), same.right())
                                            : part))
                        : node);
          }
        };
    assertThatThrownBy(
            () ->
                IntStream.range(19, 40)
                    .forEach(seed -> new RandomViewsTest().run(seed, 1, 3, List.of(bug))))
        .hasStackTraceContaining("The view");
  }

  /**
   * @param planted rules that Spark's optimizer gets during refreshes
   */
  private void run(long seed, int views, int rounds, List<Rule<LogicalPlan>> planted) {
    RandomViews random = new RandomViews(seed);
    String[] types = {"type='cow'", "type='mor'"};
    String columns = " (id INT, k INT, g STRING, v INT) USING hudi ";
    db.sql(
        "CREATE TABLE keyed"
            + columns
            + "TBLPROPERTIES (primaryKey='id', "
            + types[(int) seed % 2]
            + ")");
    db.sql("CREATE TABLE bag" + columns + "TBLPROPERTIES (" + types[(int) seed / 2 % 2] + ")");
    db.sql(
        "CREATE TABLE parted"
            + columns
            + "PARTITIONED BY (g) TBLPROPERTIES (primaryKey='id', "
            + types[1 - (int) seed % 2]
            + ")");
    RandomViews.TABLES.forEach(table -> db.sql(random.insert(table, 8)));
    List<String> queries = new ArrayList<>();
    for (int view = 0; view < views; view++) {
      String query = random.query(1 + (view + (int) seed) % 3);
      queries.add(query);
      String create =
          "CREATE MATERIALIZED VIEW v%d USING hudi TBLPROPERTIES (%s) AS %s"
              .formatted(view, types[view % 2], query);
      Failures.withContext(() -> create, () -> db.sql(create));
    }
    for (int round = 0; round < rounds; round++) {
      List<String> changes = new ArrayList<>();
      // All change in the first round, and later some may not.
      for (String table : RandomViews.TABLES) {
        if (round == 0 || random.oneIn(2)) {
          String rows = "SELECT id, k, g, v FROM " + table + " ORDER BY id";
          for (String change : random.changes(table, () -> db.spark().sql(rows).collectAsList())) {
            changes.add(change);
            db.sql(change);
          }
        }
      }
      for (int view = 0; view < views; view++) {
        String name = "v" + view;
        String query = queries.get(view);
        // Without broadcasts every table counts as large, and joins narrow their other sides.
        // With small ones, some rows count as few and others do not.
        String broadcasts = random.pick(List.of("-1", "10MB", "10MB", "300b"));
        String context =
            "seed %d, broadcasts %s: %s after %s".formatted(seed, broadcasts, query, changes);
        Failures.withContext(() -> context, () -> check(name, query, broadcasts, planted));
      }
    }
  }

  private void check(
      String view, String query, String broadcasts, List<Rule<LogicalPlan>> planted) {
    String threshold = "spark.sql.autoBroadcastJoinThreshold";
    db.spark().conf().set(threshold, broadcasts);
    db.spark().experimental().extraOptimizations_$eq(Scala.seq(planted));
    String result = db.rows("REFRESH MATERIALIZED VIEW " + view).get(0);
    db.spark().experimental().extraOptimizations_$eq(Scala.emptySeq());
    db.spark().conf().unset(threshold);
    assertThat(result).matches("(incremental|none)\\|.*");
    RowAssertions.assertSameRows("The view", db.rows("SELECT * FROM " + view), db.rows(query));
  }
}
