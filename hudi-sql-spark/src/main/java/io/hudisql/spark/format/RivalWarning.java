package io.hudisql.spark.format;

import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Filter.Result;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.filter.StringMatchFilter;
import org.apache.spark.sql.execution.datasources.DataSource;

/** Spark warns, several times for each read and write, that the bundle has our format's name. */
final class RivalWarning {
  private static boolean silenced;

  private RivalWarning() {}

  static synchronized void silence() {
    if (silenced) {
      return;
    }
    silenced = true;
    try {
      ((Logger) LogManager.getLogger(DataSource.class.getName()))
          .get()
          .addFilter(
              StringMatchFilter.newBuilder()
                  .setMatchString("internal datasource (org.apache.spark.hudisql.")
                  .setOnMatch(Result.DENY)
                  .setOnMismatch(Result.NEUTRAL)
                  .build());
    } catch (ClassCastException | LinkageError ignored) {
      // Under another logging library, the warning stays.
    }
  }
}
