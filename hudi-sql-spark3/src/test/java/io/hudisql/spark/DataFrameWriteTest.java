package io.hudisql.spark;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The DataFrame API skips the parser. Left to Spark, an overwrite there deletes the table. */
class DataFrameWriteTest {
  private final TestDatabase database = new TestDatabase();

  @OnBothTableTypes
  void insertIntoAppendsByPosition(TableType type) throws Throwable {
    Dataset<Row> rows = newRow().toDF("x", "y", "z");

    assertAppends(type, () -> rows.write().insertInto("t"));
  }

  @OnBothTableTypes
  void saveAsTableAppendsByName(TableType type) throws Throwable {
    Dataset<Row> rows = newRow().select("v", "p", "id");

    assertAppends(type, () -> rows.write().format("hudi").mode("append").saveAsTable("t"));
  }

  @OnBothTableTypes
  void writeToAppendsByName(TableType type) throws Throwable {
    Dataset<Row> rows = newRow().select("v", "p", "id");

    assertAppends(type, () -> rows.writeTo("t").append());
  }

  @OnBothTableTypes
  void insertIntoOverwrites(TableType type) throws Throwable {
    assertOverwrites(type, () -> newRow().write().mode("overwrite").insertInto("t"), "3|new|a");
  }

  @OnBothTableTypes
  void saveAsTableOverwrites(TableType type) throws Throwable {
    assertOverwrites(
        type,
        () ->
            newRow()
                .write()
                .format("hudi")
                .partitionBy("p")
                .option("primaryKey", "id")
                .option("type", type.toString())
                .mode("overwrite")
                .saveAsTable("t"),
        "3|new|a");
  }

  @Test
  void saveAsTableChangesOnlyAnotherFormatToHudi() {
    database.sql("CREATE TABLE t USING parquet AS SELECT 1 AS other");
    newRow().write().format("hudi").mode("overwrite").saveAsTable("t");
    assertThat(
            Failures.of(
                () -> newRow().limit(0).write().format("orc").mode("overwrite").saveAsTable("t")))
        .contains("overwrite with another format");
    assertTableHolds("3|new|a");
  }

  @OnBothTableTypes
  void writeToOverwritesEverything(TableType type) throws Throwable {
    assertOverwrites(type, () -> newRow().writeTo("t").overwrite(lit(true)), "3|new|a");
  }

  @OnBothTableTypes
  void writeToOverwritesPartitions(TableType type) throws Throwable {
    assertOverwrites(type, () -> newRow().writeTo("t").overwritePartitions(), "2|old|b", "3|new|a");
  }

  @OnBothTableTypes
  void saveAsTableCreates(TableType type) {
    newRow()
        .write()
        .format("hudi")
        .partitionBy("p")
        .option("primaryKey", "id")
        .option("type", type.toString())
        .saveAsTable("t");

    assertCreatedWithItsKey();
  }

  @OnBothTableTypes
  void writeToCreates(TableType type) throws Exception {
    newRow()
        .writeTo("t")
        .using("hudi")
        .tableProperty("primaryKey", "id")
        .tableProperty("type", type.toString())
        .create();

    assertCreatedWithItsKey();
  }

  private void assertAppends(TableType type, ThrowingCallable append) throws Throwable {
    createTable(type);

    append.call();

    assertRefusedAsDuplicate(append);
    assertTableHolds("1|old|a", "2|old|b", "3|new|a");
  }

  private void assertOverwrites(TableType type, ThrowingCallable overwrite, String... expectedRows)
      throws Throwable {
    createTable(type);
    TableFolder folder = new TableFolder(database.location("t"));
    List<String> earlierCommits = folder.commits();
    List<Path> earlierFiles = folder.baseFiles();

    overwrite.call();

    assertTableHolds(expectedRows);
    assertThat(database.location("t")).isEqualTo(folder.location());
    assertThat(folder.commits()).containsAll(earlierCommits).hasSize(earlierCommits.size() + 1);
    assertThat(folder.baseFiles()).containsAll(earlierFiles);
  }

  private void assertCreatedWithItsKey() {
    assertRefusedAsDuplicate(() -> database.sql("INSERT INTO t VALUES (3, 'again', 'a')"));
    assertTableHolds("3|new|a");
  }

  /** Only our commands raise this error, so it shows that a write reaches them. */
  private static void assertRefusedAsDuplicate(ThrowingCallable write) {
    assertThat(Failures.of(write)).contains(ErrorClass.HUDI_DUPLICATE_KEY.name());
  }

  private void assertTableHolds(String... rows) {
    assertThat(database.rows("SELECT * FROM t")).containsExactly(rows);
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  private void createTable(TableType type) {
    database.sql(
        "CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p)"
            + " TBLPROPERTIES (primaryKey='id', "
            + type.property()
            + ")");
    database.sql("INSERT INTO t VALUES (1, 'old', 'a'), (2, 'old', 'b')");
  }

  private Dataset<Row> newRow() {
    return database.spark().sql("SELECT 3 AS id, 'new' AS v, 'a' AS p");
  }
}
