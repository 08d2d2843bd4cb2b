package io.hudisql.planner.catalog;

import io.hudisql.planner.compat.Scala;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;

/** The classes by which Hive's clients know a Hudi table. */
public final class InputFormats {
  private static final String BASE_FILES = "org.apache.hudi.hadoop.HoodieParquetInputFormat";
  private static final String WITH_LOGS =
      "org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat";

  private InputFormats() {}

  public static String of(boolean mergesLogs) {
    return mergesLogs ? WITH_LOGS : BASE_FILES;
  }

  static boolean mergeLogs(CatalogTable entry) {
    return entry.storage().inputFormat().contains(WITH_LOGS);
  }

  /** True of an entry from Hive's or Athena's DDL, or from a Hive sync that left Spark out. */
  static boolean aloneSayHudi(CatalogTable entry) {
    return Scala.optional(entry.provider()).filter("hive"::equalsIgnoreCase).isPresent()
        && (mergeLogs(entry) || entry.storage().inputFormat().contains(BASE_FILES));
  }
}
