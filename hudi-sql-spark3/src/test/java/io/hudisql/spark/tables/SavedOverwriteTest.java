package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code saveAsTable} in overwrite mode changes no more than it is asked to. */
class SavedOverwriteTest {
  private static final String MODE = "spark.sql.sources.partitionOverwriteMode";

  private final TestDatabase db = new TestDatabase();

  @BeforeEach
  void createTable() {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', team='sales') AS SELECT * FROM VALUES (1L, 'old', 'a'), (2L, 'old', 'b') AS v(id, v, p)");
  }

  @Test
  void followsThePartitionModeOfTheOptionOrElseTheSession() {
    overwrite("3 AS id, 'option' AS v, 'a' AS p")
        .option("partitionOverwriteMode", "dynamic")
        .saveAsTable("t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|old|b", "3|option|a");

    db.spark().conf().set(MODE, "dynamic");
    DataFrameWriter<Row> write = overwrite("4 AS id, 'session' AS v, 'a' AS p");
    write.saveAsTable("t");
    assertThat(Failures.of(() -> write.option("overwriteSchema", true).saveAsTable("t")))
        .contains("only some of the rows");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|old|b", "4|session|a");

    write
        .option("overwriteSchema", false)
        .option("partitionOverwriteMode", "STATIC")
        .saveAsTable("t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("4|session|a");
  }

  @Test
  void keepsTheDefinition() {
    String before = db.rows("SHOW CREATE TABLE t").get(0);

    overwrite("'c' AS p, 3 AS id").saveAsTable("t");

    assertThat(Failures.of(() -> overwrite("4 AS id, 'c' AS p, 1 AS extra").saveAsTable("t")))
        .contains("no column extra", "overwriteSchema");
    assertThat(Failures.of(() -> overwrite("4.5D AS id, 'c' AS p").saveAsTable("t")))
        .contains("id is BIGINT, and DOUBLE");
    assertThat(Failures.of(() -> overwrite("4 AS id, 'x' AS v").partitionBy("v").saveAsTable("t")))
        .contains("partitioning");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("3|NULL|c");
    assertThat(db.rows("SHOW CREATE TABLE t")).containsExactly(before);
  }

  @Test
  void overwriteSchemaTakesColumnsAndPartitioningAndKeepsTheRest() {
    String first = db.version("t");

    overwrite("3 AS id, 1.5D AS n, 'c' AS p").option("overwriteSchema", true).saveAsTable("t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("3|1.5|c");

    overwrite("4 AS id, 7 AS q").option("overwriteSchema", true).partitionBy("q").saveAsTable("t");
    assertThat(db.rows("SHOW PARTITIONS t")).containsExactly("q=7");
    assertThat(db.rows("SHOW TBLPROPERTIES t")).contains("primaryKey|id", "team|sales");
    assertThat(db.rows("SELECT id FROM t VERSION AS OF " + first)).containsExactly("1", "2");
  }

  /** As in each new run of a job whose catalog is in memory. */
  @Test
  void aTableThatHasLostItsNameKeepsItsRows() {
    String path = db.folder().resolve("u").toString();
    db.spark()
        .table("t")
        .write()
        .format("hudi")
        .partitionBy("p")
        .option("path", path)
        .saveAsTable("u");

    db.sql("DROP TABLE u");
    overwrite("3 AS id, 'c' AS p").mode("append").option("path", path).saveAsTable("u");
    db.sql("DROP TABLE u");
    db.spark().conf().set(MODE, "dynamic");
    overwrite("4 AS id, 'a' AS p").option("path", path).saveAsTable("u");

    DataFrameWriter<Row> elsewhere = overwrite("5 AS id").mode("append").option("path", path + "2");
    assertThat(Failures.of(() -> elsewhere.saveAsTable("u"))).contains("another format or path");
    assertThat(db.rows("SELECT * FROM u")).containsExactly("2|old|b", "3|NULL|c", "4|NULL|a");
  }

  private DataFrameWriter<Row> overwrite(String values) {
    return db.spark().sql("SELECT " + values).write().format("hudi").mode("overwrite");
  }
}
