package io.hudisql.spark.command;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.table.write.RowCounts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What a statement did and how long it took, for Spark's SQL tab and the table's history. */
public final class StatementMetrics {
  /** Followed by a metric's name, its key in a commit's extra metadata. */
  public static final String PREFIX = "hudi-sql.metric.";

  private static final List<String> OF_FILES =
      Arrays.asList(
          "files_pruned",
          "files_read",
          "files_dropped",
          "files_rewritten",
          "files_added",
          "bytes_copied",
          "bytes_encoded",
          "planning_ms",
          "writing_ms",
          "commit_ms",
          "lock_wait_ms",
          "retries");

  private final Map<String, Long> values = new LinkedHashMap<>();
  private final Map<String, SQLMetric> shown = new HashMap<>();

  public synchronized Map<String, SQLMetric> forSpark() {
    if (shown.isEmpty()) {
      SparkContext spark = SparkSession.active().sparkContext();
      Stream.concat(RowCounts.NONE.byName().keySet().stream(), OF_FILES.stream())
          .forEach(name -> shown.put(name, SQLMetrics.createMetric(spark, name.replace('_', ' '))));
    }
    return shown;
  }

  void set(String name, long value) {
    values.put(name, value);
  }

  void setPlan(ChangePlanner planner, RowCounts counts, long millis) {
    counts.byName().forEach(this::set);
    set("files_read", planner.slices().readCount());
    set("files_pruned", planner.slices().prunedCount());
    set("files_dropped", planner.slices().dropped().size());
    set("planning_ms", millis);
  }

  void setFiles(List<WrittenFile> files) {
    long rewritten = files.stream().filter(file -> file.stat().getPrevBaseFile() != null).count();
    long copied = files.stream().mapToLong(WrittenFile::bytesCopied).sum();
    set("files_rewritten", rewritten);
    set("files_added", files.size() - rewritten);
    set("bytes_copied", copied);
    set(
        "bytes_encoded",
        files.stream().mapToLong(file -> file.stat().getFileSizeInBytes()).sum() - copied);
  }

  void noteIn(Transaction transaction) {
    values.forEach((name, value) -> transaction.note(PREFIX + name, value.toString()));
  }

  void show(SparkContext spark) {
    shown.forEach((name, metric) -> metric.set(values.getOrDefault(name, 0L)));
    SQLMetrics.postDriverMetricUpdates(
        spark, spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()), Scala.seq(shown.values()));
  }
}
