package io.hudisql.spark.scan;

import io.hudisql.spark.session.Sessions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The size of a scan's tasks. */
public final class ScanTasks {
  private ScanTasks() {}

  /** About what Spark gives to its own file scans, but in whole waves of equal tasks. */
  public static long taskBytes(SparkSession session, long totalBytes) {
    SQLConf conf = Sessions.conf(session);
    int cores = session.sparkContext().defaultParallelism();
    long waves =
        Math.max(1, (long) Math.ceil((double) totalBytes / cores / conf.filesMaxPartitionBytes()));
    return Math.max(Math.max(1, conf.filesOpenCostInBytes()), totalBytes / (waves * cores) + 1);
  }
}
