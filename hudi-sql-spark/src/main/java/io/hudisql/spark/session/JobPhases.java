package io.hudisql.spark.session;

import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Spans the Spark jobs of a statement: names and times each phase, and hears of a cancel between
 * them.
 */
public final class JobPhases implements AutoCloseable {
  private static final String DESCRIPTION = "spark.job.description";
  private static final String STATEMENT = "hudi-sql.statement";

  /** Not a local property, which a thread that starts during a statement would keep for good. */
  private static final ThreadLocal<CancelWatch> WATCH = new ThreadLocal<>();

  private final SparkContext spark;
  private final @Nullable String outerDescription;
  private final @Nullable String outerStatement;
  private final @Nullable CancelWatch cancelWatch;
  private long started = System.nanoTime();

  public JobPhases(SparkSession session, String statement) {
    this.spark = session.sparkContext();
    this.outerDescription = spark.getLocalProperty(DESCRIPTION);
    this.outerStatement = spark.getLocalProperty(STATEMENT);
    this.cancelWatch = WATCH.get() == null ? CancelWatch.open(spark) : null;
    if (cancelWatch != null) {
      WATCH.set(cancelWatch);
    }
    spark.setLocalProperty(STATEMENT, statement);
    spark.setLocalProperty(DESCRIPTION, statement);
  }

  /** Names the next jobs of whichever statement this thread runs. */
  public static void enter(SparkContext spark, String phase) {
    String statement = spark.getLocalProperty(STATEMENT);
    if (statement != null) {
      spark.setLocalProperty(DESCRIPTION, statement + ": " + phase);
    }
  }

  /** Returns how many milliseconds the phase before it took. */
  public long start(String phase) {
    enter(spark, phase);
    long previous = started;
    started = System.nanoTime();
    return TimeUnit.NANOSECONDS.toMillis(started - previous);
  }

  @Override
  public void close() {
    if (cancelWatch != null) {
      WATCH.remove();
      cancelWatch.close();
    }
    spark.setLocalProperty(STATEMENT, outerStatement);
    spark.setLocalProperty(DESCRIPTION, outerDescription);
  }
}
