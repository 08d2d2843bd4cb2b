package io.hudisql.spark.testing;

import org.apache.spark.sql.SparkSession;

/** The JVM's one Spark. It has the product's one documented setting, and no Kryo. */
public final class SharedSpark {
  static final String EXTENSION = "io.hudisql.HudiSqlExtension";

  private static final SparkSession SESSION =
      LocalSpark.builder(ScratchFolders.create("warehouse"))
          .config("spark.sql.extensions", EXTENSION)
          .getOrCreate();

  private SharedSpark() {}

  /** A session with settings and temporary views of its own, made active on this thread. */
  public static SparkSession newSession() {
    SparkSession session = LineSpecifics.LINE.withFunctionsOfCases(SESSION.newSession());
    SparkSession.setActiveSession(session);
    return session;
  }
}
