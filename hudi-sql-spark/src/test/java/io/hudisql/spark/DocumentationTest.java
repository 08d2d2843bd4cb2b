package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the {@code sql} blocks of each page under docs/ in order, in a database of the page's own.
 * Seventeen digits stand for the latest version of the table that the page created last.
 */
class DocumentationTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```sql\\n(.*?)^ *```");
  private static final Pattern END_OF_STATEMENT = Pattern.compile("(?m);[ \\t]*(--.*)?$");
  private static final Pattern CREATED = Pattern.compile("(?i)CREATE TABLE (\\w+)");
  private static final Pattern SERVER = Pattern.compile("://|'[a-zA-Z][\\w.-]*:\\d+");
  private static final Pattern VERSION = Pattern.compile("\\b20\\d{15}\\b");

  @TestFactory
  List<DynamicTest> examplesRun() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("..", "docs"))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).sorted().toList()) {
        List<String> statements = statementsIn(Files.readString(page));
        if (!statements.isEmpty()) {
          tests.add(dynamicTest(page.toString(), () -> run(page, statements)));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  private static List<String> statementsIn(String page) {
    return BLOCK
        .matcher(page)
        .results()
        .flatMap(block -> END_OF_STATEMENT.splitAsStream(block.group(1)))
        .filter(statement -> !statement.replaceAll("--.*", "").isBlank())
        .toList();
  }

  private static void run(Path page, List<String> statements) {
    assertThat(statements)
        .as("%s: an example that needs a server belongs in a text block", page)
        .noneMatch(statement -> SERVER.matcher(statement).find());
    TestDatabase database = new TestDatabase();
    String table = "";
    for (String written : statements) {
      table =
          CREATED.matcher(written).results().map(name -> name.group(1)).findFirst().orElse(table);
      String current = table;
      Failures.withContext(
          () -> page + ":" + written,
          () ->
              database.sql(
                  VERSION
                      .matcher(written.replace("'/tmp/", "'" + database.folder() + "/"))
                      .replaceAll(digits -> database.version(current))));
    }
  }
}
