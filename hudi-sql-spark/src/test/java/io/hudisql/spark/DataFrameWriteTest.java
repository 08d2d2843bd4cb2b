package io.hudisql.spark;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.table.error.ErrorClass;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.TableIdentifier;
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

  @Test
  void aWriteThatEndsAfterItsNameHasMovedLeavesTheEntryAlone() {
    Path first = ScratchFolders.create("first");
    Path second = ScratchFolders.create("second");
    database.sql("CREATE TABLE t USING hudi LOCATION '" + first + "' AS SELECT 1 AS id");
    database.sql("CREATE TABLE u USING hudi LOCATION '" + second + "' AS SELECT 2 AS id");
    HudiTable analysed =
        HudiTables.load(
            database.spark(), HudiEntries.entry(database.spark(), new TableIdentifier("t")));
    database.sql("ALTER TABLE t SET LOCATION '" + second + "'");

    CatalogSync.afterChange(database.spark(), analysed, entry -> entry);

    assertThat(database.rows("SELECT id FROM t")).containsExactly("2");
  }

  @Test
  void hudisOptionsHoldForTheOneWrite() throws Throwable {
    createTable(TableType.COW);
    Dataset<Row> changed =
        database.spark().sql("SELECT 1 AS id, 'set' AS v, 'a' AS p UNION SELECT 3, 'set', 'c'");

    changed
        .writeTo("t")
        .option("hoodie.datasource.write.operation", "UPSERT")
        .option("hoodie.parquet.compression.codec", "gzip")
        .option("hoodie.datasource.write.recordkey.field", "id")
        .append();
    changed
        .withColumn("v", lit("dropped"))
        .write()
        .format("hudi")
        .option("hoodie.datasource.insert.dup.policy", "drop")
        .mode("append")
        .saveAsTable("t");

    assertTableHolds("1|set|a", "2|old|b", "3|set|c");
    assertThat(new TableFolder(database.location("t")).baseFiles())
        .filteredOn(file -> file.getParent().endsWith("p=c"))
        .singleElement()
        .satisfies(
            file -> {
              try (ParquetFileReader reader =
                  ParquetFileReader.open(
                      HadoopInputFile.fromPath(
                          new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
                assertThat(reader.getRowGroups().get(0).getColumns().get(0).getCodec())
                    .isEqualTo(CompressionCodecName.GZIP);
              }
            });
    assertRefusedAsDuplicate(() -> changed.writeTo("t").append());
  }

  @Test
  void anOptionThatWouldBeIgnoredIsRefused() {
    createTable(TableType.COW);

    assertThat(Failures.of(() -> newRow().writeTo("t").option("header", "true").append()))
        .contains("option header");
    assertThat(
            Failures.of(
                () -> newRow().writeTo("t").option("primaryKey", "v").overwritePartitions()))
        .contains("it has 'id'");
    assertThat(
            Failures.of(
                () ->
                    newRow()
                        .write()
                        .format("hudi")
                        .option("hoodie.datasource.write.operation", "bootstrap")
                        .mode("append")
                        .saveAsTable("t")))
        .contains("use one of upsert");
    assertThat(
            Failures.of(
                () -> newRow().writeTo("t").option("hoodie.index.type", "GLOBAL_SIMPLE").append()))
        .contains("it has 'SIMPLE'");
    assertTableHolds("1|old|a", "2|old|b");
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
