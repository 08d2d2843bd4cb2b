package io.hudisql.spark.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each statement is written with {@code ?}, and also run with a name for each marker. */
@ParameterizedClass(name = "named: {0}")
@ValueSource(booleans = {true, false})
class ParameterMarkersTest {
  private static final String AWKWARD = "it's \\ ${a} ? :b -- 😀";

  private final TestDatabase db = new TestDatabase();
  @Parameter boolean named;

  @Test
  void inStatementsThatChangeRows() {
    run(
        "CREATE TABLE IDENTIFIER(?) USING hudi PARTITIONED BY (day) OPTIONS (primaryKey = ?) AS SELECT ? AS id, ? AS v, ? AS day",
        "t",
        "id",
        1,
        "a",
        LocalDate.of(2026, 3, 1));
    run("INSERT INTO IDENTIFIER(?) VALUES (?, ?, ?)", "t", 2, null, LocalDate.of(2026, 3, 2));
    run("UPDATE IDENTIFIER(?) SET v = ? WHERE id IN (SELECT abs(?))", "t", AWKWARD, 2);
    assertThat(db.rows("SELECT * FROM t"))
        .containsExactly("1|a|2026-03-01", "2|" + AWKWARD + "|2026-03-02");
    assertThat(error("INSERT INTO t SELECT id, ?, day FROM t", "again"))
        .contains("HUDI_DUPLICATE_KEY");

    run(
        """
        WITH s AS (SELECT id FROM range(?, ?))
        MERGE INTO IDENTIFIER(?) t USING s ON t.id = s.id + ?
        WHEN MATCHED AND v = ? THEN UPDATE SET v = ?
        WHEN NOT MATCHED THEN INSERT (id, v, day) VALUES (s.id + 1, ?, DATE '2026-03-03')
        WHEN NOT MATCHED BY SOURCE AND id = ? THEN DELETE
        """,
        1,
        3,
        "t",
        1,
        AWKWARD,
        "b",
        "c",
        1);
    run(
        "WITH s AS (SELECT ? AS id, ? AS n) MERGE WITH SCHEMA EVOLUTION INTO IDENTIFIER(?) t USING s ON t.id = s.id WHEN MATCHED AND s.n > ? THEN UPDATE SET *",
        2,
        7,
        "t",
        6);
    assertThat(db.rows("SELECT id, v, n FROM t")).containsExactly("2|b|7", "3|c|NULL");

    LocalDate third = LocalDate.of(2026, 3, 3);
    run("INSERT INTO t REPLACE WHERE day = ? SELECT ?, 'd', ?, 0", third, 4, third);
    assertThat(run("DRY RUN DELETE FROM IDENTIFIER(?) WHERE id > ?", "t", 0))
        .containsExactly("2|0|2|0|0");
    run("DELETE FROM IDENTIFIER(?) WHERE v = ?", "t", "b");
    assertThat(db.rows("SELECT id, v FROM t")).containsExactly("4|d");

    run("CREATE OR REPLACE TABLE IDENTIFIER(?) USING hudi AS SELECT ? AS w", "t", "new");
    run("INSERT OVERWRITE IDENTIFIER(?) SELECT w || ? FROM t", "t", "er");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("newer");
  }

  @Test
  void inHistory() {
    db.sql("CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT id FROM range(2)");
    String first = db.version("t");
    db.sql("DELETE FROM t WHERE id = 1");
    String deletion = db.version("t");
    String path = db.location("t").toString();

    assertThat(run("DESCRIBE HISTORY IDENTIFIER(? || '.t') LIMIT ?", db.name(), 1))
        .singleElement()
        .asString()
        .startsWith(deletion);
    assertThat(run("DESCRIBE DETAIL ?", path).get(0)).contains(path);
    assertThat(run("SELECT * FROM IDENTIFIER(?) TIMESTAMP AS OF ? WHERE id = ?", "t", first, 1))
        .containsExactly("1");
    assertThat(run("SELECT * FROM hudi_query(?, ?)", "t", "snapshot")).containsExactly("0");
    assertThat(run("SELECT id FROM hudi_table_changes(?, 'latest_state', ?, ?)", "t", "0", first))
        .containsExactly("0", "1");
    assertThat(run("CALL show_commits(?, limit => ?)", "t", 1)).hasSize(1);

    run("REVERT COMMIT ? ON IDENTIFIER(?)", deletion, "t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("0", "1");
    run("RESTORE ? TO VERSION AS OF ?", path, deletion);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("0");
    run("RESTORE IDENTIFIER(?) TO TIMESTAMP AS OF ?", "t", first);
    assertThat(db.rows("SELECT * FROM t")).containsExactly("0", "1");
  }

  @Test
  void inUpkeep() {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT id, 0 AS n, id AS p FROM range(2)");
    db.sql("UPDATE t SET n = 1");

    assertThat(run("OPTIMIZE IDENTIFIER(?) WHERE p = ?", "t", 0).get(0)).startsWith("2|1|");
    String plan = run("SCHEDULE COMPACTION ON IDENTIFIER(?)", "t").get(0).split("\\|", -1)[0];
    run("RUN COMPACTION ON IDENTIFIER(?) AT ?", "t", plan);
    assertThat(run("SHOW COMPACTION ON IDENTIFIER(?) LIMIT ?", "t", 1))
        .containsExactly(plan + "|1|COMPLETED");
    assertThat(run("VACUUM IDENTIFIER(?) RETAIN ? HOURS DRY RUN", "t", 1.5)).isEmpty();
    assertThat(run("VACUUM IDENTIFIER(?) RETAIN ? HOURS DRY RUN", "t", 0)).isNotEmpty();
    assertThat(run("CHECK TABLE IDENTIFIER(?)", "t")).contains("duplicate_keys|ok|none");

    assertThat(run("SHOW INDEXES FROM IDENTIFIER(?)", "t"))
        .isEqualTo(db.rows("SHOW INDEXES FROM t"));
    assertThat(error("DROP INDEX missing ON IDENTIFIER(?)", "t")).contains("HUDI_INDEX_NOT_FOUND");
    assertThat(error("CREATE INDEX i ON IDENTIFIER(?) (n) OPTIONS (colour = ?)", "t", "red"))
        .contains("HUDI_", "colour");

    run("ALTER TABLE IDENTIFIER(?) ADD CONSTRAINT small CHECK (n < 5)", "t");
    assertThat(error("UPDATE t SET n = ?", 5)).contains("HUDI_CHECK_VIOLATION");
    run("ALTER TABLE ? DROP CONSTRAINT small", db.location("t").toString());
    assertThat(run("DRY RUN UPDATE t SET n = ?", 5)).containsExactly("2|2|0|0|0");
  }

  /** From 4.1 on, Spark itself writes the value into the statement. */
  @Test
  void inADefault() {
    db.sql("CREATE TABLE t (id INT) USING hudi");
    String setting = "ALTER TABLE t ADD COLUMN n INT DEFAULT ?";
    if (db.spark().version().compareTo("4.1") < 0) {
      assertThat(error(setting, 7)).contains("DEFAULT");
    } else {
      run(setting, 7);
      db.sql("INSERT INTO t (id) VALUES (1)");
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1|7");
    }
  }

  @Test
  void whereTheyDoNotFit() {
    db.sql("CREATE TABLE t (id INT) USING hudi");
    db.sql("CREATE TABLE other (id INT) USING parquet");

    assertThat(error("ALTER TABLE t ADD CONSTRAINT c CHECK (id > ?)", 0))
        .contains("takes no parameters");
    assertThat(error("VACUUM t RETAIN ? HOURS")).contains("UNBOUND_SQL_PARAMETER");
    assertThat(error("OPTIMIZE IDENTIFIER(?)")).contains("UNBOUND_SQL_PARAMETER");
    assertThat(error("VACUUM t RETAIN ? HOURS", "long")).contains("HUDI_INVALID_ARGUMENT");
    assertThat(error("VACUUM ?", (Object) null)).contains("HUDI_INVALID_ARGUMENT");
    assertThat(error("VACUUM ?", db.folder().toString())).contains("HUDI_NOT_A_TABLE");
    assertThat(error("VACUUM IDENTIFIER(?)", 1)).contains("NOT_A_CONSTANT_STRING");
    assertThat(error("VACUUM IDENTIFIER(?)", "t RETAIN 0 HOURS")).contains("PARSE_SYNTAX_ERROR");
    assertThat(error("VACUUM IDENTIFIER(?) RETAIN ? HOURS", "missing", 1))
        .contains("TABLE_OR_VIEW_NOT_FOUND");
    assertThat(error("VACUUM IDENTIFIER(?)", "other")).contains("HUDI_NOT_HUDI");
    assertThat(error("CREATE INDEX i ON IDENTIFIER(?) (id)", "other"))
        .contains("CreateIndex is not supported");
  }

  private String error(String sql, Object... values) {
    return Failures.of(() -> run(sql, values));
  }

  private List<String> run(String sql, Object... values) {
    if (!named) {
      return QueryResult.of(db.spark().sql(sql, values)).sortedRows();
    }
    Map<String, Object> byName = new HashMap<>();
    for (Object value : values) {
      byName.put("p" + byName.size(), value);
    }
    AtomicInteger next = new AtomicInteger();
    String withNames =
        Pattern.compile("\\?").matcher(sql).replaceAll(marker -> ":p" + next.getAndIncrement());
    return QueryResult.of(db.spark().sql(withNames, byName)).sortedRows();
  }
}
