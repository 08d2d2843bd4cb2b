package io.hudisql.spark.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.HudiSqlExtension;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.spark.compat.TableFunction;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TableChangesTest {
  private final TestDatabase database = new TestDatabase();
  private final List<String> versions = new ArrayList<>();
  private final Map<String, List<String>> expected = new LinkedHashMap<>();

  @Test
  void bothEndsAreIncludedHoweverTheyAreWritten() {
    database.sql("CREATE TABLE t (id INT) USING hudi TBLPROPERTIES (type = 'mor')");
    assertThat(database.rows("SELECT * FROM table_changes('t', 0)")).isEmpty();
    step("INSERT INTO t VALUES (1)");
    step("UPDATE t SET id = 2");
    step("DELETE FROM t");
    String second = versions.get(1);
    String time =
        database
            .rows(
                "SELECT string(max(_commit_timestamp)) FROM table_changes('t', %s, %<s)"
                    .formatted(second))
            .get(0);
    List<String> updated = List.of("1|update_preimage", "2|update_postimage");

    assertThat(changes("'%s', timestamp'%s'".formatted(second, time))).isEqualTo(updated);
    assertThat(changes("'%s', %s".formatted(time, second))).isEqualTo(updated);
    assertThat(changes(second + " + 1")).containsExactly("2|delete");
    assertThat(changes("current_timestamp()")).isEmpty();
    assertThat(
            QueryResult.of(
                    database
                        .spark()
                        .read()
                        .option("readChangeFeed", true)
                        .option("startingTimestamp", "2001-01-01")
                        .option("endingVersion", versions.get(0))
                        .table("t")
                        .drop("_commit_timestamp"))
                .rows())
        .containsExactly("1|insert|" + versions.get(0));
    assertThat(error(second + ", " + versions.get(0))).contains("start is after its end");
    assertThat(error("3")).contains("HUDI_VERSION_NOT_FOUND");
    assertThat(error("NULL")).containsIgnoringCase("null");
  }

  @Test
  void anotherFormatsTableGoesToTheFunctionOfItsOwnExtension() throws IOException {
    database.sql("CREATE TABLE t (id INT) USING hudi");
    database.sql("CREATE TABLE other (id INT) USING parquet");
    LogicalPlan theirs = Plans.empty(List.of());
    SparkSessionExtensions extensions = new SparkSessionExtensions();
    TableFunction.inject(extensions, TableChanges.NAME, arguments -> theirs);
    new HudiSqlExtension().apply(extensions);
    TableFunction both = TableFunction.injected(extensions, TableChanges.NAME).orElseThrow();

    for (String name : List.of("other", "delta.`/some/path`")) {
      assertThat(both.plan(List.of(Exprs.text(name), Exprs.integer(0)))).isSameAs(theirs);
    }
    assertThat(both.plan(List.of(Exprs.text("t"), Exprs.integer(0))).schema().fieldNames())
        .containsExactly("id", "_change_type", "_commit_version", "_commit_timestamp");
  }

  @Tag("long")
  @OnBothTableTypes
  void eachStatementShowsWhatItDid(TableType type) {
    for (String key :
        List.of(
            "primaryKey = 'id', ", "", "primaryKey = 'id', 'hoodie.write.table.version' = '6', ")) {
      versions.clear();
      expected.clear();
      database.sql("DROP TABLE IF EXISTS t");
      database.sql(
          "CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p)"
              + " TBLPROPERTIES (%s%s)".formatted(key, type.property()));
      step(
          "INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'y'), (4, 'd', 'y')",
          "1|a|x|insert",
          "2|b|x|insert",
          "3|c|y|insert",
          "4|d|y|insert");
      step("UPDATE t SET v = v WHERE id = 1", "1|a|x|update_preimage", "1|a|x|update_postimage");
      step(
          "UPDATE t SET id = 5, p = 'z' WHERE id = 2",
          "2|b|x|update_preimage",
          "5|b|z|update_postimage");
      step(
          "MERGE INTO t USING (SELECT explode(array(1, 3, 4, 6)) AS id) s ON t.id = s.id"
              + " WHEN MATCHED AND s.id = 1 THEN UPDATE SET p = 'y'"
              + " WHEN MATCHED AND s.id = 3 THEN UPDATE SET v = 'C' WHEN MATCHED THEN DELETE"
              + " WHEN NOT MATCHED THEN INSERT (id, v, p) VALUES (s.id, 'f', 'x')",
          // Among inserts and deletes, only its key links a row that has moved.
          "1|a|x|" + (key.isEmpty() ? "delete" : "update_preimage"),
          "1|a|y|" + (key.isEmpty() ? "insert" : "update_postimage"),
          "3|c|y|update_preimage",
          "3|C|y|update_postimage",
          "4|d|y|delete",
          "6|f|x|insert");
      step("OPTIMIZE t");
      step("OPTIMIZE t ZORDER BY (v)");
      step("ALTER TABLE t RENAME COLUMN v TO w");
      step(
          "INSERT OVERWRITE t PARTITION (p = 'y') VALUES (1, 'a')",
          "1|a|y|delete",
          "3|C|y|delete",
          "1|a|y|insert");
      String kept = database.version("t");
      step("DELETE FROM t WHERE p = 'x'", "6|f|x|delete");
      step("TRUNCATE TABLE t", "1|a|y|delete", "5|b|z|delete");
      step("RESTORE t TO VERSION AS OF " + kept, "1|a|y|insert", "5|b|z|insert", "6|f|x|insert");

      List<String> feed =
          database.rows(
              "SELECT id, w, p, _change_type, _commit_version FROM table_changes('t', 0)");
      expected.forEach(
          (version, changes) ->
              assertThat(feed)
                  .filteredOn(row -> row.endsWith(version))
                  .map(row -> row.replace("|" + version, ""))
                  .containsExactlyInAnyOrderElementsOf(changes));
      assertThat(database.rows("SELECT _change_type FROM table_changes('t', 0) WHERE w = 'c'"))
          .containsExactly("insert", "update_preimage");
      assertThat(feed).hasSize(expected.values().stream().mapToInt(List::size).sum());
    }
  }

  @Tag("long")
  @OnBothTableTypes
  void changesThatCannotBeKnownAreAnError(TableType type) {
    String properties = " USING hudi TBLPROPERTIES (" + type.property() + ")";
    step("CREATE TABLE t" + properties + " AS SELECT 1 AS id");
    step("CREATE OR REPLACE TABLE t" + properties + " AS SELECT 'a' AS id");
    step("UPDATE t SET id = 'b'");

    assertThat(error("0")).contains("replaced the table's columns");
    assertThat(changes("0, " + versions.get(0))).containsExactly("1|insert");
    assertThat(changes(versions.get(2))).containsExactly("a|update_preimage", "b|update_postimage");
    database.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(error(versions.get(2))).contains("HUDI_VERSION_CLEANED");
  }

  private void step(String statement, String... changes) {
    database.sql(statement);
    String version = database.version("t");
    versions.add(version);
    expected.putIfAbsent(version, List.of(changes));
  }

  private List<String> changes(String range) {
    return database.rows("SELECT id, _change_type FROM table_changes('t', " + range + ")");
  }

  private String error(String range) {
    return database.error("SELECT * FROM table_changes('t', " + range + ")");
  }
}
