package io.hudisql.relocation;

import java.util.regex.Pattern;

/** Which parts of Hudi's bundle the jar carries. */
final class HudiParts {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          String.join(
              "|",
              // What its timeline server and its optional caches run on
              "(kotlin|io/javalin|org/rocksdb|org/apache/hudi/(javax|org/apache/jetty))/.*",
              // Its SQL and its data source
              "org/apache/spark/sql/hudi/(analysis|catalog|streaming)/.*",
              "org/apache/spark/sql/hudi/command/(?!exception/|\\w*KeyGenerator).*",
              "org/apache/hudi/(spark/sql/parser/.*|\\w*(DefaultSource|SqlWriter|StreamingSink).*)"));

  private static final Pattern COPIED_FROM_SPARK =
      Pattern.compile(
          "org/apache/(parquet/conf/|spark/sql/catalyst/plans/logical/(Create|Drop)Index\\W).*");

  private static final Pattern ADAPTER =
      Pattern.compile("org\\.apache\\.spark\\.sql\\.adapter\\.Spark\\d_\\dAdapter");
  private static final String SPARK_4_ADAPTER = "org.apache.spark.sql.adapter.Spark4_0Adapter";

  private HudiParts() {}

  static boolean isLeftOut(String path) {
    return LEFT_OUT.matcher(path).matches();
  }

  /** The bundle has classes under names that belong to Spark or Parquet. Those stay theirs. */
  static boolean isSparks(String path) {
    return COPIED_FROM_SPARK.matcher(path).matches();
  }

  /** Hudi picks an adapter by Spark's version. What we use of 4.0's holds for all of 4.x. */
  static String carriedFor(String name) {
    return ADAPTER.matcher(name).matches()
            && PublicNames.isCarried(SPARK_4_ADAPTER.replace('.', '/'))
        ? SPARK_4_ADAPTER
        : name;
  }
}
