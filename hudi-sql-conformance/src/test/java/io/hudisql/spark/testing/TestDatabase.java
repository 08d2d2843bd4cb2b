package io.hudisql.spark.testing;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/**
 * A fresh database, current in a session of its own on the {@link SharedSpark}. Keep one in an
 * instance field, and JUnit makes a new one for each test.
 */
public final class TestDatabase implements SqlEngine {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final SparkSession spark = SharedSpark.newSession();
  private final String name = "db" + COUNT.incrementAndGet();
  private final Path folder = ScratchFolders.create(name);

  public TestDatabase() {
    spark.sql("CREATE DATABASE " + name);
    spark.sql("USE " + name);
  }

  @Override
  public QueryResult sql(String statement) {
    // Printing rows takes the time zone from the thread's active session.
    return QueryResult.of(spark().sql(statement));
  }

  /** The database's session, made active on this thread. */
  public SparkSession spark() {
    SparkSession.setActiveSession(spark);
    return spark;
  }

  /** The table's latest version. */
  public String version(String table) {
    return spark().sql("DESCRIBE HISTORY " + table + " LIMIT 1").first().getString(0);
  }

  public String name() {
    return name;
  }

  /** An empty folder outside the warehouse, for external tables and input files. */
  public Path folder() {
    return folder;
  }
}
