package io.hudisql.spark.analysis;

import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;

/** The rules for what only this line of Spark can say. They run before the shared ones. */
public final class LineRules {
  private LineRules() {}

  /** Adds the rules that must run before tables are resolved. */
  public static void register(SparkSessionExtensions extensions) {}

  static List<StatementRule> all(SparkSession session) {
    return Collections.emptyList();
  }
}
