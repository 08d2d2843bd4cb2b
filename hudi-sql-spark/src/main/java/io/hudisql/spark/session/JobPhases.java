package io.hudisql.spark.session;

import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Names the phase of a statement in the descriptions of its Spark jobs, and times it. */
public final class JobPhases implements AutoCloseable {
  private static final String DESCRIPTION = "spark.job.description";

  private final SparkContext spark;
  private final String statement;
  private final @Nullable String original;
  private long started = System.nanoTime();

  public JobPhases(SparkSession session, String statement) {
    this.spark = session.sparkContext();
    this.statement = statement;
    this.original = spark.getLocalProperty(DESCRIPTION);
  }

  /** Returns how many milliseconds the phase before it took. */
  public long start(String phase) {
    spark.setLocalProperty(DESCRIPTION, statement + ": " + phase);
    long previous = started;
    started = System.nanoTime();
    return TimeUnit.NANOSECONDS.toMillis(started - previous);
  }

  @Override
  public void close() {
    spark.setLocalProperty(DESCRIPTION, original);
  }
}
