package io.hudisql.spark.catalog;

import io.hudisql.planner.session.Sessions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says so when an extension that takes the same statements is listed after ours. */
public final class ExtensionOrder {
  private static final Logger LOG = LoggerFactory.getLogger(ExtensionOrder.class);
  private static final String OURS = "io.hudisql.HudiSqlExtension";

  private ExtensionOrder() {}

  static void check(SparkSession session) {

    List<String> names = Arrays.asList(listed(session).trim().split("\\s*,\\s*", -1));
    List<String> later =
        names.stream()
            .skip(names.contains(OURS) ? names.indexOf(OURS) : names.size())
            .filter(name -> name.matches(".*\\.(Delta|Iceberg|Hoodie)SparkSessionExtensions?"))
            .collect(Collectors.toList());
    if (!later.isEmpty()) {
      LOG.warn(
          "{} must be listed last in spark.sql.extensions, but is followed by {}, which will take some statements on Hudi tables first.",
          OURS,
          String.join(" and ", later));
    }
  }

  /** Whether the extension of Delta, Iceberg or "Hoodie" is listed. */
  public static boolean includes(SparkSession session, String project) {
    return listed(session).contains("." + project + "SparkSessionExtension");
  }

  private static String listed(SparkSession session) {
    return Sessions.conf(session).getConfString("spark.sql.extensions", "");
  }
}
