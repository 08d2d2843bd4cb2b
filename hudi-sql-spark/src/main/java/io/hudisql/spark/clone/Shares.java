package io.hudisql.spark.clone;

import io.hudisql.planner.scan.ScanTasks;
import io.hudisql.planner.session.Sessions;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** Divides what is to be copied among tasks, in order and about evenly. */
final class Shares {
  /** Starting on an item takes about as long as copying this much. */
  private static final long BYTES_PER_ITEM = 128 << 10;

  private Shares() {}

  /** One list for each task. There must be an item. */
  static <T> JavaRDD<List<T>> of(SparkSession session, List<T> items, ToLongFunction<T> bytes) {
    ToLongFunction<T> cost = item -> bytes.applyAsLong(item) + BYTES_PER_ITEM;
    List<List<T>> shares =
        ScanTasks.pack(
            items, cost, ScanTasks.taskBytes(session, items.stream().mapToLong(cost).sum()));
    return Sessions.context(session).parallelize(shares, shares.size());
  }
}
