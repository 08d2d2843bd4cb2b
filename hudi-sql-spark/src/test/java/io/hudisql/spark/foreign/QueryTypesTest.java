package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ways to ask for other rows than the latest. */
class QueryTypesTest {
  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void createTableWithALog() {
    db.sql(
        "CREATE TABLE t USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT 1 id, 10Y v"
            .formatted(db.folder()));
    db.sql("UPDATE t SET v = 11");
  }

  @Test
  void sessionSettingsChangeQueriesButNotWhatAStatementSeesOfItsTarget() {
    db.sql("SET hoodie.datasource.query.type=read_optimized");
    assertThat(db.rows("SELECT *, (SELECT max(v) FROM t) FROM t")).containsExactly("1|10|10");
    db.sql("UPDATE t SET v = v + 1");
    db.sql("RESET hoodie.datasource.query.type");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|12");
    db.sql("SET as.of.instant=" + new TableFolder(db.folder()).commits().get(1));
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|11");
  }

  @Test
  void readOptimizedAndRealTimeEntries() {
    String entry =
        "CREATE TABLE %s USING hudi OPTIONS ('hoodie.query.as.ro.table'='%s') LOCATION '%s'";
    db.sql(entry.formatted("t_ro", true, db.folder()));
    db.sql(entry.formatted("t_rt", false, db.folder()));
    db.sql("UPDATE t_rt SET v = 12");
    assertThat(db.rows("SELECT v FROM t_ro")).containsExactly("10");
    assertThat(db.rows("SELECT v FROM t_rt")).containsExactly("12");
    assertThat(db.rows("SELECT *, (SELECT count(*) FROM t_ro WHERE v = 10) FROM t_ro"))
        .containsExactly("1|10|1");
    for (String change :
        List.of(
            "INSERT OVERWRITE t_ro VALUES (2, 13)",
            "DELETE FROM t_ro",
            "TRUNCATE TABLE t_ro",
            "ALTER TABLE t_ro ADD COLUMN w INT",
            "ALTER TABLE t_ro RENAME TO other")) {
      assertThat(db.error(change)).contains("HUDI_UNSUPPORTED_OPERATION", "read-optimized alias");
    }
    db.sql("MERGE INTO t USING t_ro s ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v + 5");
    assertThat(db.rows("SELECT v FROM t")).containsExactly("15");
  }
}
