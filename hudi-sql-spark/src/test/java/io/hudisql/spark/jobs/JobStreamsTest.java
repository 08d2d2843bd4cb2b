package io.hudisql.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code writeStream.format("hudi")}. The jobs insert, so that a repeated batch would show. */
class JobStreamsTest {
  private final TestDatabase db = new TestDatabase();
  private final Path input = db.folder().resolve("input");
  private final Path path = db.folder().resolve("t");
  private final String ids = "SELECT id FROM hudi.`" + path + "`";

  @Test
  void aBatchIsAppliedOnceAndANewCheckpointIsANewStream() throws IOException {
    Path checkpoint = path.resolve("_checkpoint");
    arrive(1);
    job(checkpoint).run(db.spark());
    forgetCommit(checkpoint, 0);
    arrive(2);
    job(checkpoint).run(db.spark());
    assertThat(db.rows(ids)).containsExactly("1", "2");

    job(db.folder().resolve("another")).run(db.spark());
    assertThat(db.rows(ids)).containsExactly("1", "1", "2", "2");
  }

  @Tag("long")
  @Test
  void aStreamPassesFromHudisSinkToOursAndBack() throws IOException {
    Path checkpoint = db.folder().resolve("checkpoint");
    HudiJob job = job(checkpoint);
    arrive(1);
    StockHudi.current().run(job);
    // Each dies after its commit to the table, and before Spark's.
    forgetCommit(checkpoint, 0);
    arrive(2);
    job.run(db.spark());
    forgetCommit(checkpoint, 1);
    arrive(3);
    StockHudi.current().run(job);
    arrive(4);
    job.run(db.spark());
    assertThat(db.rows(ids)).containsExactly("1", "2", "3", "4");
  }

  @Tag("long")
  @Test
  void aNewStreamIsNotTakenForTheOneThatHudiRan() {
    arrive(1);
    StockHudi.current().run(job(db.folder().resolve("old")));
    job(db.folder().resolve("new")).run(db.spark());
    assertThat(db.rows(ids)).containsExactly("1", "1");
  }

  @Test
  void toTableCreatesTheTableWithTheOptions() throws Exception {
    for (int id : List.of(1, 3)) {
      arrive(id);
      finish(counts("update", "key=odd order=count type=MERGE_ON_READ").toTable("counts"));
    }
    assertThat(db.rows("SELECT * FROM counts")).containsExactly("1|2");
    assertThat(db.rows("SHOW TBLPROPERTIES counts")).contains("primaryKey|odd", "type|mor");
  }

  @Tag("long")
  @Test
  void completeModeReplacesTheRowsAndUpdateModeNeedsAKey() throws Exception {
    arrive(1);
    assertThat(Failures.of(() -> counts("update", "").start(path.toString())))
        .contains("record key");
    for (int id : List.of(2, 3)) {
      arrive(id);
      finish(counts("complete", "").partitionBy("odd").start(path.toString()));
    }
    assertThat(db.rows(ids.replace("SELECT id", "SELECT _hoodie_partition_path, count")))
        .containsExactly("0|1", "1|2");
  }

  private DataStreamWriter<Row> counts(String mode, String options) {
    return db.spark()
        .readStream()
        .schema("id INT")
        .parquet(input.toString())
        .selectExpr("id % 2 odd")
        .groupBy("odd")
        .count()
        .writeStream()
        .format("hudi")
        .outputMode(mode)
        .options(BriefOptions.of(options))
        .option("checkpointLocation", db.folder().resolve(mode).toString());
  }

  private static void finish(StreamingQuery stream) throws TimeoutException {
    stream.processAllAvailable();
    stream.stop();
  }

  private HudiJob job(Path checkpoint) {
    return new HudiJob(
        input.toString(),
        path.toString(),
        "append",
        BriefOptions.of("key=id op=insert checkpointLocation=" + checkpoint));
  }

  private void arrive(int id) {
    db.spark().sql("SELECT " + id + " id").write().mode("append").parquet(input.toString());
  }

  private static void forgetCommit(Path checkpoint, int batch) throws IOException {
    Files.delete(checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(checkpoint.resolve("commits/." + batch + ".crc"));
  }
}
