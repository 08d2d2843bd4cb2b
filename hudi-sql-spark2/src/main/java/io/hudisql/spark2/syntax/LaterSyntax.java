package io.hudisql.spark2.syntax;

import io.hudisql.parser.StatementText;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.ErrorClass;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names what a statement on a Hudi table says that Spark 2.4 cannot parse, but 3.5 can. */
enum LaterSyntax {
  CLONE("CLONE", "CLONE ([^ ;]+)"),
  CLONE_AS_HUDI("CLONE", "(?:CLONE .* USING hudi|USING hudi (?:\\w+ )?CLONE|CONVERT TO HUDI)"),
  VIEW("CREATE MATERIALIZED VIEW", "MATERIALIZED VIEW .* USING hudi"),
  REPLACE_TABLE("REPLACE TABLE", "REPLACE TABLE .* USING hudi"),
  LIKE("LIKE with USING", "CREATE TABLE .* LIKE \\S+ USING hudi"),
  CONSTRAINT(
      "A constraint among the columns",
      "CREATE TABLE .*\\b(?:PRIMARY KEY\\b|CHECK ?\\().* USING hudi"),
  NOT_NULL("NOT NULL", "CREATE TABLE .* NOT NULL\\b.* USING hudi"),
  DEFAULT("DEFAULT", "CREATE TABLE .* DEFAULT .* USING hudi"),
  GENERATED("A generated column", "CREATE TABLE .* GENERATED .* USING hudi"),
  TRANSFORM("A partition transform", "USING hudi .*PARTITIONED BY ?\\([^)]*\\([^)]*\\)"),
  CLUSTER_BY("CLUSTER BY", "CREATE TABLE .* USING hudi .*CLUSTER BY"),
  ALTER("This form of ALTER TABLE", "ALTER TABLE (\\S+)"),
  REPLACE_WHERE("REPLACE WHERE", "(\\S+) REPLACE WHERE"),
  TIME_TRAVEL("Time travel", "(\\S+?) (?:FOR )?(?:VERSION|TIMESTAMP|SYSTEM_\\w+) AS OF");

  private final String feature;

  /** Its one group, if it has any, is the table's name. */
  private final Pattern pattern;

  LaterSyntax(String feature, String pattern) {
    this.feature = feature;
    this.pattern = Pattern.compile("(?i)(?<!\\S)" + pattern + "(?!\\w)");
  }

  /** Fails if the text, which Spark has rejected, holds one of these. */
  static void refuse(String sql, Predicate<String> isHudi) {
    String words =
        StatementText.withoutStrings(sql)
            .replaceAll("(?i)\\)(?=USING)", ") ")
            .replaceAll("\\s+", " ");
    for (LaterSyntax syntax : values()) {
      Matcher found = syntax.pattern.matcher(words);
      if (found.find() && (found.groupCount() == 0 || isHudi.test(found.group(1)))) {
        SparkErrors.whileAnalysing(
            () -> {
              throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(syntax.feature, "Nothing was changed");
            });
      }
    }
  }
}
