package io.hudisql.spark.testing;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** The settings that every Spark in the tests has, whichever extension it runs. */
public final class LocalSpark {
  private LocalSpark() {}

  public static SparkSession.Builder builder(Path warehouse) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", warehouse.toString());
  }
}
