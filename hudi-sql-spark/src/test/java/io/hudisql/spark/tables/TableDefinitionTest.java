package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class TableDefinitionTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void dropDeletesTheFolderUnderSparksOlderCommands() {
    database.sql("CREATE TABLE t USING hudi AS SELECT 1 AS id");
    java.nio.file.Path folder = database.location("t");
    database.sql("SET spark.sql.legacy.useV1Command=true");

    database.sql("DROP TABLE t");

    assertThat(folder).doesNotExist();
  }

  @Test
  void showCreateTableRecreatesTheTable() {
    database.sql(
        """
        CREATE TABLE t (
          id BIGINT NOT NULL COMMENT 'it\\'s a \\\\ key', day DATE, ts TINYINT DEFAULT 1 + 1, v VARCHAR(5),
          s STRUCT<a: CHAR(2) NOT NULL COMMENT 'inner', m: MAP<STRING, ARRAY<DECIMAL(9, 2)>>>)
        USING hudi PARTITIONED BY (day) CLUSTERED BY (id) INTO 3 BUCKETS COMMENT 'a\\\\b'
        TBLPROPERTIES (primaryKey='id', orderingFields='ts', type='mor', team='o\\'k',
          recordMergeMode='COMMIT_TIME_ORDERING', 'hoodie.write.table.version'='8',
          'hoodie.table.cdc.enabled'='true', 'hoodie.datasource.write.hive_style_partitioning'='false')
        """);
    database.sql("ALTER TABLE t ADD CONSTRAINT named CHECK (v <> 'it\\'s')");
    String text = showCreate();
    StructType columns = database.spark().table("t").schema();
    assertThat(text)
        .contains(
            "'inner'",
            "BUCKET",
            "'8'",
            "COMMIT_TIME_ORDERING",
            "cdc.enabled",
            "hive_style",
            "named",
            "team");

    database.sql("DROP TABLE t");
    database.sql(text);
    assertThat(showCreate()).isEqualTo(text);
    assertThat(database.spark().table("t").schema()).isEqualTo(columns);
  }

  @Test
  void showCreateTableRegistersAnExternalTableAgain() {
    database.sql(
        "CREATE TABLE t (id INT, c CHAR(2), p INT) USING hudi PARTITIONED BY (p) LOCATION '"
            + database.folder()
            + "' TBLPROPERTIES (primaryKey='id', 'hudi-sql.constraint.c'='id > 0')");
    database.sql("INSERT INTO t VALUES (1, 'ab', 2)");
    String text = showCreate();
    database.sql("DROP TABLE t");
    database.sql(text);
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|ab|2");
  }

  @Test
  void writeToCreatesATableAndReplacesIt() throws Exception {
    database.spark().range(2).writeTo("t").using("hudi").tableProperty("primaryKey", "id").create();
    assertThat(database.error("INSERT INTO t VALUES (1)")).contains("HUDI_DUPLICATE_KEY");
    database.spark().range(5, 6).writeTo("t").using("hudi").createOrReplace();
    assertThat(database.rows("SELECT * FROM t")).containsExactly("5");
  }

  @Test
  void statementsWithoutUsingFollowTheDefaultProvider() {
    database.sql("SET spark.sql.sources.default=hudi");
    database.sql("SET spark.sql.legacy.createHiveTableByDefault=true");
    assertThat(database.error("CREATE TABLE t (id INT)")).contains("Hive");
    database.sql("CREATE OR REPLACE TABLE t (id INT)");
    database.sql("REPLACE TABLE t (n INT)");
    database.sql("SET spark.sql.legacy.createHiveTableByDefault=false");
    database.sql("CREATE TABLE u (id INT)");
    database.sql("CREATE TABLE v AS SELECT 1 AS id");

    for (String table : new String[] {"t", "u", "v"}) {
      assertThat(database.rows("DESCRIBE DETAIL " + table).get(0)).startsWith("hudi|");
    }
  }

  private String showCreate() {
    return database.spark().sql("SHOW CREATE TABLE t").first().getString(0);
  }
}
