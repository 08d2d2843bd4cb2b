package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamSinkTest {
  private static final String MERGE =
      """
      MERGE INTO t USING (SELECT id, sum(total) AS total FROM batch GROUP BY id) s ON t.id = s.id
      WHEN MATCHED THEN UPDATE SET total = t.total + s.total WHEN NOT MATCHED THEN INSERT *""";

  private final TestDatabase database = new TestDatabase();

  @BeforeEach
  void createTable() {
    database.sql(
        "CREATE TABLE t (id INT, total BIGINT) USING hudi TBLPROPERTIES (primaryKey = 'id', type = 'mor')");
  }

  @Test
  void twoStreamsAddEachBatchOnceAcrossRestarts() throws Exception {
    for (int round = 0; round < 2; round++) {
      List<StreamingQuery> running = new ArrayList<>();
      for (String stream : List.of("a", "b")) {
        add(stream, stream.equals("a") ? "1,1\n2,1" : "1,100");
        running.add(
            writer(stream, rows(stream)).format("hudi-sql").option("statement", MERGE).start());
      }
      for (StreamingQuery query : running) {
        query.awaitTermination();
      }
      forgetLastBatch("a");
    }

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|202", "2|2");
  }

  @Test
  void replayedBatchOfAnAggregateStillSavesItsState() throws Exception {
    for (int round = 0; round < 2; round++) {
      add("a", "1,5");
      Dataset<Row> totals = rows("a").groupBy("id").sum("total").toDF("id", "total");
      writer("a", totals)
          .format("hudi-sql")
          .outputMode("complete")
          .option("table", "t")
          .start()
          .awaitTermination();
      forgetLastBatch("a");
      try (Stream<Path> state = Files.walk(database.folder().resolve("checkpoint-a/state"))) {
        for (Path file : state.filter(path -> path.toString().contains(".delta")).toList()) {
          Files.delete(file);
        }
      }
    }

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|10");
  }

  @Test
  void transactionMakesForeachBatchSafeToReplay() throws Exception {
    VoidFunction2<Dataset<Row>, Long> merge =
        (batch, number) -> {
          batch.createOrReplaceTempView("batch");
          batch
              .sparkSession()
              .sql(
                  "TRANSACTION 'totals' VERSION :number " + MERGE,
                  Map.<String, Object>of("number", number));
        };
    for (int round = 0; round < 2; round++) {
      add("a", "1,5");
      writer("a", rows("a")).foreachBatch(merge).start().awaitTermination();
      forgetLastBatch("a");
    }

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|10");
  }

  @Test
  void streamsFromAnotherTableByItsName() throws Exception {
    database.sql(
        "CREATE TABLE source (total BIGINT, note STRING) USING hudi PARTITIONED BY (total)");
    database.sql("ALTER TABLE source ADD COLUMN id INT");
    for (int round = 0; round < 2; round++) {
      database.sql("INSERT INTO source VALUES (5, 'a', 1)");
      writer("a", database.spark().readStream().table("source"))
          .format("hudi-sql")
          .option("statement", MERGE)
          .start()
          .awaitTermination();
    }

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|10");
  }

  @Test
  void appendsByNameAndRefusesWhatItWouldIgnore() throws Exception {
    add("a", "1,5");
    Supplier<DataStreamWriter<Row>> sink =
        () -> writer("a", rows("a").select("total", "id")).format("hudi-sql");
    assertThat(Failures.of(() -> sink.get().start())).contains("'table'");
    assertThat(Failures.of(() -> sink.get().option("table", "t").partitionBy("id").start()))
        .contains("partitionBy");
    assertThat(Failures.of(() -> sink.get().option("table", "t").outputMode("update").start()))
        .contains("MERGE");
    sink.get().option("table", "t").start().awaitTermination();

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|5");
  }

  private void add(String stream, String rows) throws IOException {
    Files.writeString(
        Files.createDirectories(database.folder().resolve(stream))
            .resolve(UUID.randomUUID() + ".csv"),
        rows);
  }

  private Dataset<Row> rows(String stream) {
    return database
        .spark()
        .readStream()
        .schema("id INT, total BIGINT")
        .csv(database.folder().resolve(stream).toString());
  }

  private DataStreamWriter<Row> writer(String stream, Dataset<Row> rows) {
    return rows.writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", database.folder().resolve("checkpoint-" + stream).toString());
  }

  /** As if the process had died between the table's commit and Spark's. */
  private void forgetLastBatch(String stream) throws IOException {
    Path commits = database.folder().resolve("checkpoint-" + stream).resolve("commits");
    int last = commits.toFile().list((folder, name) -> name.matches("\\d+")).length - 1;
    Files.delete(commits.resolve(Integer.toString(last)));
    Files.deleteIfExists(commits.resolve("." + last + ".crc"));
  }
}
