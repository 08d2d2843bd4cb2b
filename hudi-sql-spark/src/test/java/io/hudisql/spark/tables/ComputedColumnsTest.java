package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways of writing that the cases cannot spell. */
@Tag("long")
class ComputedColumnsTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void dataFramesAndStreamsComputeThem() throws Exception {
    db.sql(
        """
        CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY, k STRING GENERATED ALWAYS AS (upper(name)), name STRING)
        USING hudi TBLPROPERTIES (primaryKey = 'k', type = 'mor')""");
    named("a").writeTo("t").append();
    job(named("b")).mode("overwrite").save();
    named("c").write().format("hudi").mode("append").saveAsTable("t");
    job(named("B")).mode("append").save();
    job(named("c")).mode("append").option("hoodie.datasource.write.operation", "delete").save();
    Path input = Files.createDirectory(db.folder().resolve("input"));
    Files.writeString(input.resolve("1.csv"), "d");
    db.spark()
        .readStream()
        .schema("name STRING")
        .csv(input.toString())
        .writeStream()
        .format("hudi")
        .option("checkpointLocation", db.folder().resolve("checkpoint").toString())
        .trigger(Trigger.AvailableNow())
        .toTable("t")
        .awaitTermination();

    assertThat(Failures.of(() -> job(named("e").selectExpr("*", "'x' AS k")).mode("append").save()))
        .contains("HUDI_COMPUTED_COLUMN_ASSIGNED");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|B|B", "4|D|d");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void aGeneratedColumnFollowsTheResultOfAMerger() {
    db.sql(
        """
        CREATE TABLE t (id INT, ts INT, a INT, b INT, total INT GENERATED ALWAYS AS (a + b)) USING hudi
        TBLPROPERTIES (primaryKey = 'id', orderingFields = 'ts',
          payloadClass = 'org.apache.hudi.common.model.PartialUpdateAvroPayload')""");
    db.sql("INSERT INTO t VALUES (1, 1, 10, 1), (2, 1, 20, 2)");
    db.sql("INSERT INTO t VALUES (1, 2, NULL, 5)");
    db.sql(
        "MERGE INTO t USING (SELECT 2 id, 2 ts, 30 a, NULL b) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *");

    assertThat(db.rows("SELECT id, total FROM t")).containsExactly("1|15", "2|32");
  }

  private Dataset<Row> named(String name) {
    return db.spark().sql("SELECT '" + name + "' AS name");
  }

  private DataFrameWriter<Row> job(Dataset<Row> rows) {
    return rows.write().format("hudi").option("path", db.location("t").toString());
  }
}
