package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hudi's services make a key generator for a table without meta fields. */
class WithoutMetaFieldsTest {
  private final TestDatabase database = new TestDatabase();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITIONED BY (p) TBLPROPERTIES (primaryKey = 'id',",
        "PARTITIONED BY (p, q) TBLPROPERTIES (primaryKey = 'id,p', type = 'mor',",
        "TBLPROPERTIES (primaryKey = 'id',",
        "PARTITIONED BY (p) TBLPROPERTIES ("
      })
  void earlierVersionsAreCleaned(String layout) {
    database.sql(
        "CREATE TABLE t (id INT, v INT, p STRING, q STRING) USING hudi "
            + layout
            + " 'hoodie.populate.meta.fields' = 'false')");
    database.sql("INSERT INTO t VALUES (1, 1, 'a', 'b'), (2, 1, 'a', 'b')");
    String first = database.version("t");
    database.sql("UPDATE t SET v = 2 WHERE id = 1");
    database.sql("CALL run_clean(table => 't', retain_commits => 1)");
    database.sql("VACUUM t RETAIN 0 HOURS");

    assertThat(database.error("SELECT * FROM t VERSION AS OF " + first))
        .contains("HUDI_VERSION_CLEANED");
    assertThat(database.rows("SELECT id, v FROM t")).containsExactly("1|2", "2|1");
  }
}
