package io.hudisql.spark.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class AppendOnlyTest {
  private static final String REFUSED = "HUDI_APPEND_ONLY";

  private final TestDatabase database = new TestDatabase();

  @Test
  void onlyNewRowsGetIn() {
    database.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey = 'id',"
            + " orderingFields = 'v', type = 'mor', 'DELTA.APPENDONLY' = 'TRUE')"
            + " AS SELECT 1 AS id, 1 AS v, 'a' AS p");
    String first = database.version("t");
    database.sql("CALL create_savepoint(table => 't', commit_time => '" + first + "')");
    database.sql(
        "MERGE INTO t USING (SELECT 2 AS id, 1 AS v, 'b' AS p) s ON t.id = s.id"
            + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    String second = database.version("t");
    database.sql("SET delta.appendOnly = false");

    for (String statement :
        List.of(
            "UPDATE t SET v = 2",
            "DELETE FROM t WHERE id = 9",
            "DELETE FROM hudi.`" + database.location("t") + "`",
            "DRY RUN DELETE FROM t",
            "INSERT INTO t VALUES (1, 2, 'a')",
            "MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE",
            "INSERT OVERWRITE t VALUES (3, 1, 'c')",
            "INSERT INTO t REPLACE WHERE id = 1 VALUES (1, 1, 'a')",
            "TRUNCATE TABLE t",
            "ALTER TABLE t DROP PARTITION (p = 'a')",
            "CREATE OR REPLACE TABLE t USING hudi AS SELECT 1 AS other",
            "CREATE OR REPLACE TABLE t (id INT, v INT, p STRING) USING hudi PARTITIONED BY (p)"
                + " TBLPROPERTIES (primaryKey = 'id', orderingFields = 'v', type = 'mor')",
            "RESTORE TABLE t TO VERSION AS OF " + first,
            "REVERT COMMIT " + second + " ON t",
            "CALL truncate_table(table => 't')",
            "CALL drop_partition(table => 't', partition => 'p=a')",
            "CALL rollback_to_instant(table => 't', instant_time => '" + second + "')",
            "CALL rollback_to_savepoint(table => 't', instant_time => '" + first + "')")) {
      Failures.withContext(
          () -> statement, () -> assertThat(database.error(statement)).contains(REFUSED));
    }
    DataFrameWriter<Row> overwrite =
        database.spark().sql("SELECT 3 AS id, 1 AS v, 'c' AS p").write().mode("overwrite");
    assertThat(Failures.of(() -> overwrite.saveAsTable("t"))).contains(REFUSED);
    assertThat(Failures.of(() -> overwrite.option("delta.appendOnly", false).saveAsTable("t")))
        .contains("ALTER TABLE");
    assertThat(database.version("t")).isEqualTo(second);

    database.sql("ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'false')");
    database.sql("DELETE FROM t WHERE id = 1");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("2|1|b");
  }
}
