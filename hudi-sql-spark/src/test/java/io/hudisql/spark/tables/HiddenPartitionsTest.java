package io.hudisql.spark.tables;

import static org.apache.spark.sql.functions.bucket;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.days;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hidden partitions beside DataFrames and Hudi's own writer, and what statements read of them. */
class HiddenPartitionsTest {
  private static final String ROWS =
      "SELECT id, timestamp_seconds(id * 43200) AS ts FROM range(%d, %d, 1, 1)";

  private final TestDatabase database = new TestDatabase();

  /** Statistics would prune too. */
  private void createWithoutStatistics(TableType type) {
    database.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (days(ts)) TBLPROPERTIES (primaryKey = 'id', "
            + "'hoodie.metadata.index.column.stats.enable' = 'false', "
            + type.property()
            + ") AS "
            + ROWS.formatted(0, 8));
  }

  private String filesReadBy(String statement) {
    database.sql(statement);
    return database.rows("SELECT metrics['files_read'] FROM (DESCRIBE HISTORY t LIMIT 1)").get(0);
  }

  private String plan(String condition) {
    return String.join("\n", database.rows("EXPLAIN SELECT * FROM t WHERE " + condition));
  }

  @Test
  void statementsReadOnlyThePartitionsThatTheSourceColumnLeaves() {
    createWithoutStatistics(TableType.MOR);
    assertThat(plan("ts >= '1970-01-03'")).contains("files: 2,");
    assertThat(
            filesReadBy("UPDATE t SET ts = ts + INTERVAL 1 HOUR WHERE to_date(ts) = '1970-01-02'"))
        .isEqualTo("1");
    assertThat(
            filesReadBy(
                "MERGE INTO t USING (%s) s ON t.ts = s.ts WHEN MATCHED THEN DELETE"
                    .formatted(ROWS.formatted(7, 8))))
        .isEqualTo("1");
    assertThat(filesReadBy("DELETE FROM t WHERE ts < '1970-01-03'")).isEqualTo("0");
    assertThat(database.rows("SELECT id FROM t")).containsExactly("4", "5", "6");
  }

  @Test
  @Tag("long")
  @SuppressWarnings("deprecation") // Spark 4 has these functions in another class too.
  void dataFramesDefineAndWriteThem() throws Exception {
    Dataset<Row> rows = database.spark().sql(ROWS.formatted(0, 3));
    rows.writeTo("t").using("hudi").partitionedBy(bucket(1, col("id")), Scala.emptySeq()).create();
    assertThat(database.rows("SHOW PARTITIONS t")).containsExactly("id_bucket=0");
    rows.writeTo("t")
        .using("hudi")
        .partitionedBy(days(col("ts")), Scala.emptySeq())
        .createOrReplace();
    database.spark().sql(ROWS.formatted(3, 4)).writeTo("t").overwritePartitions();
    database
        .spark()
        .sql(ROWS.formatted(4, 5))
        .write()
        .mode("append")
        .format("hudi")
        .saveAsTable("t");
    String path = database.location("t").toString();
    new HudiJob(ROWS.formatted(5, 6), path, "append", Map.of()).run(database.spark());
    String supplied = "SELECT *, to_date(ts) + %d AS ts_day FROM (" + ROWS.formatted(6, 7) + ")";
    Map<String, String> job = Map.of("hoodie.datasource.write.partitionpath.field", "ts_day");
    assertThat(
            Failures.of(
                () ->
                    new HudiJob(supplied.formatted(1), path, "append", job).run(database.spark())))
        .contains("ts_day = days(ts)");
    new HudiJob(supplied.formatted(0), path, "append", job).run(database.spark());

    String files = database.folder().resolve("files").toString();
    database.spark().sql(ROWS.formatted(7, 8)).write().parquet(files);
    database.sql("COPY INTO t FROM '" + files + "' FILEFORMAT = PARQUET");
    String checkpoint = database.folder().resolve("checkpoint").toString();
    new HudiJob(files, path, "append", Map.of("checkpointLocation", checkpoint))
        .run(database.spark());

    assertThat(database.rows("SELECT id FROM t"))
        .containsExactly("0", "1", "3", "4", "5", "6", "7", "7");
    assertThat(database.rows("SHOW PARTITIONS t")).hasSize(4);
    assertThat(database.spark().catalog().listColumns("t").count()).isEqualTo(2);
    assertThat(database.spark().read().format("hudi").load(path).columns()).endsWith("id", "ts");
  }

  @Tag("long")
  @OnBothTableTypes
  void aWrongValueFromAnotherWriterLosesNoRowAndOptimizeMendsIt(TableType type) {
    createWithoutStatistics(type);
    Path path = database.location("t");
    StockHudi.current()
        .save(
            "SELECT *, DATE'1970-01-01' AS ts_day FROM (" + ROWS.formatted(8, 10) + ")",
            path,
            Map.of(
                "hoodie.table.name",
                "t",
                "hoodie.datasource.write.table.type",
                type == TableType.COW ? "COPY_ON_WRITE" : "MERGE_ON_READ"));
    String late = "ts >= '1970-01-05'";
    assertThat(database.rows("SELECT id FROM t WHERE " + late)).containsExactly("8", "9");
    database.sql("DELETE FROM t WHERE ts < '1970-01-02'");
    assertThat(database.rows("SELECT id FROM t WHERE " + late)).containsExactly("8", "9");
    assertThat(database.rows("CHECK TABLE t"))
        .anyMatch(row -> row.contains("2 row(s) are in another"));

    database.sql("OPTIMIZE t");

    assertThat(plan(late)).contains("files: 1,");
    assertThat(
            StockHudi.current().rows(path, Map.of(), "SELECT id, ts_day FROM reread WHERE id > 6"))
        .containsExactly("7|1970-01-04", "8|1970-01-05", "9|1970-01-05");
  }
}
