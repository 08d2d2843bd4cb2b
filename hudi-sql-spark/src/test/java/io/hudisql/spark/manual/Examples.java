package io.hudisql.spark.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.manual.Page.Block;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One run of a page's examples, in a database of its own. CONTRIBUTING.md says how they are
 * written.
 */
public final class Examples {
  private static final Pattern END_OF_STATEMENT = Pattern.compile("(?m);[ \\t]*(--.*)?$");
  private static final Pattern CREATED = Pattern.compile("(?i)CREATE TABLE (\\w+)");
  private static final Pattern SERVER = Pattern.compile("://|'[a-zA-Z][\\w.-]*:\\d+");
  private static final Pattern VERSION = Pattern.compile("\\b20\\d{15}\\b");
  private static final Pattern OPEN_TEXT = Pattern.compile("\\.{3}(?!\\.)|" + VERSION);

  private final Page page;
  private final TestDatabase database = new TestDatabase();
  private final Map<String, String> realVersions = new HashMap<>();
  private final List<String> differences = new ArrayList<>();
  private String newestTable = "";

  public Examples(Page page) {
    this.page = page;
  }

  public static boolean areIn(Page page) {
    return page.blocks().stream().anyMatch(block -> block.language().equals("sql"));
  }

  public void run() throws IOException {
    List<String> waiting = new ArrayList<>();
    for (Block block : page.blocks()) {
      if (block.language().equals("sql")) {
        runAll(waiting);
        END_OF_STATEMENT
            .splitAsStream(block.content())
            .filter(statement -> !statement.replaceAll("--.*", "").isBlank())
            .forEach(waiting::add);
      } else if (block.language().matches("result|error")) {
        String last = waiting.remove(waiting.size() - 1);
        runAll(waiting);
        inContext(last, () -> check(last, block));
      } else if (block.path() != null) {
        runAll(waiting);
        Path file = Path.of(inOwnFolder(block.path()));
        Files.createDirectories(file.getParent());
        Files.writeString(file, block.content());
      }
    }
    runAll(waiting);
    assertThat(differences).as(page.file().toString()).isEmpty();
  }

  private void runAll(List<String> statements) {
    statements.forEach(statement -> inContext(statement, () -> database.sql(filledIn(statement))));
    statements.clear();
  }

  private void inContext(String statement, Runnable action) {
    Failures.withContext(() -> page.file() + ":" + differences + statement, action);
  }

  private void check(String statement, Block shown) {
    String sql = filledIn(statement);
    if (shown.language().equals("error")) {
      compare(
          statement,
          "..." + shown.content().strip().replaceAll("\\s+", " ") + "...",
          database.error(sql));
      return;
    }
    List<String> lines =
        shown.content().lines().map(line -> line.strip().replaceAll(" *\\| *", "|")).toList();
    QueryResult result = database.sql(sql);
    List<String> columns = List.of(lines.get(0).split("\\|", -1));
    assertThat(result.columns()).containsSubsequence(columns);
    Stream<String> rows =
        result.rows().stream()
            .map(row -> row.split("\\|", -1))
            .map(
                cells ->
                    columns.stream()
                        .map(name -> cells[result.columns().indexOf(name)])
                        .collect(joining("|")));
    compare(statement, lines.stream().skip(1).collect(joining("\n")), rows.collect(joining("\n")));
  }

  /** A version that the page shows for the first time stands for the real one from then on. */
  private void compare(String statement, String shown, String real) {
    String given =
        real.replace(database.folder().toString(), "/tmp")
            .replace(database.name() + ".", "default.");
    Matcher match = patternOf(shown).matcher(given);
    if (!match.matches()) {
      differences.add(statement + "\ngives\n" + given + "\nbut the page shows\n" + shown + "\n");
      return;
    }
    List<String> versions = VERSION.matcher(shown).results().map(MatchResult::group).toList();
    for (int i = 0; i < versions.size(); i++) {
      realVersions.put(versions.get(i), match.group(i + 1));
    }
  }

  private Pattern patternOf(String shown) {
    StringBuilder pattern = new StringBuilder();
    int end = 0;
    for (MatchResult open : OPEN_TEXT.matcher(shown).results().toList()) {
      pattern.append(Pattern.quote(shown.substring(end, open.start())));
      pattern.append(
          open.group().equals("...")
              ? ".*"
              : "(" + realVersions.getOrDefault(open.group(), "\\d{17}") + ")");
      end = open.end();
    }
    return Pattern.compile(pattern + Pattern.quote(shown.substring(end)));
  }

  private String filledIn(String statement) {
    assertThat(statement)
        .as("What needs a server belongs in a text block")
        .doesNotContainPattern(SERVER);
    newestTable =
        CREATED
            .matcher(statement)
            .results()
            .map(name -> name.group(1))
            .findFirst()
            .orElse(newestTable);
    return VERSION
        .matcher(inOwnFolder(statement))
        .replaceAll(
            digits ->
                realVersions.containsKey(digits.group())
                    ? realVersions.get(digits.group())
                    : database.version(newestTable));
  }

  private String inOwnFolder(String text) {
    return text.replace("/tmp/", database.folder() + "/");
  }
}
