package io.hudisql.spark4.session;

import io.hudisql.planner.compat.SparkCall;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Before a Spark newer than we know runs a statement, checks that it has all that we use. */
public final class NewerSpark {
  private static final int NEWEST_KNOWN = 3;
  private static final int MOST_NAMED = 10;

  private static final List<String> ROOTS =
      List.of("io/hudisql/HudiSqlExtension", "org/apache/spark/sql/sources/DataSourceRegister");

  private static final String OURS = "io/hudisql/(?!shaded/|spark/bundle/).*";

  /** What every Spark has. Hive and Kafka need not be there. */
  private static final String EXPECTED =
      "(?!.*/sql/(hive|kafka010)/|org/apache/(hadoop/hive|kafka)/)(org|com|scala|io/hudisql/shaded)/.*";

  /** A subclass that is written at start-up adds what the parser lacks. */
  private static final String COMPLETED = " in io.hudisql.spark.syntax.HudiSqlParser";

  private NewerSpark() {}

  public static void check() {
    check(org.apache.spark.package$.MODULE$.SPARK_VERSION(), NewerSpark.class.getClassLoader());
  }

  public static void check(String version, ClassLoader loader) {
    if (Integer.parseInt(version.split("\\D", -1)[1]) <= NEWEST_KNOWN) {
      return;
    }
    List<String> missing = missing(loader);
    if (!missing.isEmpty()) {
      int more = missing.size() - MOST_NAMED;
      throw ErrorClass.HUDI_SPARK_TOO_NEW.with(
          version,
          "4." + NEWEST_KNOWN,
          more > 0
              ? String.join("; ", missing.subList(0, MOST_NAMED)) + "; and " + more + " more"
              : String.join("; ", missing));
    }
  }

  private static List<String> missing(ClassLoader loader) {
    List<String> missing = new ArrayList<>();
    try {
      missing.addAll(
          Linkage.missing(
              loader,
              ROOTS,
              Pattern.compile(OURS).asMatchPredicate(),
              Pattern.compile(EXPECTED).asMatchPredicate()));
      missing.removeIf(member -> member.endsWith(COMPLETED));
      missing.addAll(SparkCall.missing());
    } catch (LinkageError e) {
      // Spark would log this one, and go on without the extension.
      missing.add(String.valueOf(e.getMessage()));
    }
    return missing;
  }
}
