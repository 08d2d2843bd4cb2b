package io.hudisql.spark.conformance;

import static io.hudisql.spark.testing.RowAssertions.assertSameRows;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.StoredNames;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of a case on one table type. Stock Hudi then rereads the case's table {@code t}. */
final class CaseRun {
  private static final Pattern VARIABLE = Pattern.compile("\\$([A-Z]\\w*)");

  private final TestDatabase database = new TestDatabase();
  private final Map<String, String> variables = new HashMap<>();
  private final String title;
  private final Case testCase;

  CaseRun(String title, Case testCase, TableType type) {
    this.title = title;
    this.testCase = testCase;
    variables.put("TYPE", type.property());
    variables.put("DIR", database.folder().toString());
    variables.put("PROVIDER", "hudi");
  }

  private void runSteps() {
    for (Step step : testCase.steps()) {
      explaining(step.origin + "\n" + step.sql, () -> check(step));
    }
  }

  /** $TYPE switches Iceberg metadata on too, and Iceberg rereads a table that has it. */
  void runForIceberg() {
    variables.compute("TYPE", (name, type) -> type + ", " + IcebergReader.PROPERTY);
    runSteps();
    if (database.spark().catalog().tableExists("t")
        && database.rows("SHOW TBLPROPERTIES t").contains("hudi-sql.iceberg|true")) {
      explaining("the search for our class names", this::checkStoredNames);
      Stream.concat(Stream.of("true"), testCase.filters().stream())
          .forEach(
              filter ->
                  explaining(
                      "Iceberg's reread where " + filter,
                      () -> IcebergReader.assertReadsSameRows(database, "t", filter)));
    }
  }

  void run() {
    runSteps();
    if (database.spark().catalog().tableExists("t")) {
      explaining("the reread", () -> StockHudi.current().assertReadsSameRows(database, "t"));
    }
    explaining("the search for our class names", this::checkStoredNames);
    for (String filter : testCase.filters()) {
      explaining(
          "the reread where " + filter,
          () -> StockHudi.current().assertReadsSameRows(database, "t", filter));
    }
  }

  private void checkStoredNames() {
    StoredNames.assertNoneIn(database.folder());
    if (database.spark().catalog().tableExists("t")) {
      StoredNames.assertNoneIn(database.location("t"));
    }
  }

  private void check(Step step) {
    String sql = fillIn(step.sql);
    if (step.errorPattern != null) {
      assertThat(database.error(sql))
          .containsPattern(Pattern.compile(step.errorPattern, Pattern.CASE_INSENSITIVE));
      return;
    }
    List<String> rows = database.rows(sql);
    if (step.variable != null) {
      variables.put(step.variable, rows.isEmpty() ? "" : rows.get(0).split("\\|", -1)[0]);
    }
    if (step.rows != null) {
      assertSameRows("The result", rows, step.rows);
    }
    if (step.rowsPattern != null) {
      assertThat(String.join("\n", rows))
          .containsPattern(Pattern.compile(step.rowsPattern, Pattern.MULTILINE));
    }
  }

  private String fillIn(String sql) {
    return VARIABLE
        .matcher(sql)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    requireNonNull(variables.get(name.group(1)), name.group() + " is not set")));
  }

  // Surefire numbers dynamic tests and does not name them, so the message has to.
  private void explaining(String place, Runnable action) {
    Failures.withContext(() -> title + " at " + place, action);
  }
}
