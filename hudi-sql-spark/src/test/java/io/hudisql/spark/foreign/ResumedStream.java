package io.hudisql.spark.foreign;

import io.hudisql.spark.format.HudiFormat;
import io.hudisql.spark.testing.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;

/**
 * Hudi's streaming source on the table {@code t}, started anew from its checkpoint for each read.
 */
public final class ResumedStream {
  static final String HUDIS = "org.apache.hudi.DefaultSource";
  static final String OURS = HudiFormat.class.getName();

  private final TestDatabase db;
  private final Map<String, String> options;
  private final String[] columns;
  private List<String> sources = List.of(HUDIS);
  private int reads;

  private ResumedStream(TestDatabase db, Map<String, String> options, String... columns) {
    this.db = db;
    this.options = new HashMap<>(options);
    this.columns = columns;
  }

  /** Gives each change's operation, and its column {@code v} before and after. */
  public static ResumedStream ofChanges(TestDatabase db) {
    return new ResumedStream(
        db,
        Map.of(
            "hoodie.datasource.query.type", "incremental",
            "hoodie.datasource.query.incremental.format", "cdc"),
        "op",
        "get_json_object(before, '$.v')",
        "get_json_object(after, '$.v')");
  }

  static ResumedStream ofRows(TestDatabase db, String... columns) {
    return new ResumedStream(db, Map.of(), columns);
  }

  /** Has these sources take turns on the one checkpoint. */
  ResumedStream by(List<String> formats) {
    sources = formats;
    return this;
  }

  ResumedStream from(String start) {
    options.put("hoodie.datasource.streaming.startOffset", start);
    return this;
  }

  /** The rows that have come since the last call, sorted. */
  public List<String> catchUp() {
    List<String> seen = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect =
        (batch, number) -> batch.collectAsList().forEach(row -> seen.add(row.mkString("|")));
    try {
      StreamingQuery stream =
          db.spark()
              .readStream()
              .format(sources.get(reads++ % sources.size()))
              .options(options)
              .load(db.location("t").toString())
              .selectExpr(columns)
              .writeStream()
              .option("checkpointLocation", db.folder().toString())
              .foreachBatch(collect)
              .start();
      stream.processAllAvailable();
      stream.stop();
    } catch (TimeoutException failure) {
      throw new IllegalStateException(failure);
    }
    return seen.stream().sorted().toList();
  }
}
