package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hudisql.spark.manual.Examples;
import io.hudisql.spark.manual.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the product. {@code -Dhudisql.pages=REGEX} picks whose examples run. */
class DocumentationTest {
  private static final Path ROOT = Path.of("..");
  private static final Path DOCS = ROOT.resolve("docs");
  private static final Path LEXER =
      ROOT.resolve("hudi-sql-parser/src/main/antlr4/io/hudisql/parser/grammar/FrameLexer.g4");
  private static final Pattern KEYWORD = Pattern.compile("(?m)^(\\w+): '\\1';");
  private static final List<String> WORDS_OF_EXPRESSIONS = List.of("CASE", "ELSE", "END");

  @TestFactory
  List<DynamicTest> examplesGiveWhatThePageShows() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("hudisql.pages", ""));
    List<DynamicTest> tests =
        manual().stream()
            .filter(page -> wanted.matcher(page.file().toString()).find() && Examples.areIn(page))
            .map(page -> dynamicTest(page.file().toString(), () -> new Examples(page).run()))
            .toList();
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void linksResolve() throws IOException {
    assertThat(Stream.concat(pages(ROOT, 1).stream(), manual().stream()))
        .isNotEmpty()
        .allSatisfy(page -> assertThat(page.brokenLinks()).as(page.file().toString()).isEmpty());
  }

  @Test
  void aMissingFileOrHeadingBreaksALink(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.md"),
            """
            # Hudi's `read_new`
            [x](#hudis-read_new) [x](a.md#hudis-read_new) [x](b.md) [x](#comment)
            ```sh
            # comment
            ```
            """);
    assertThat(Page.read(file).brokenLinks()).containsExactly("b.md", "#comment");
  }

  @Test
  void theReadmeLeadsToEveryPage() throws IOException {
    assertThat(Page.read(ROOT.resolve("README.md")).linkedFiles())
        .containsAll(manual().stream().map(Page::file).toList());
  }

  @Test
  void theSyntaxPageHasEveryWordOfTheGrammar() throws IOException {
    assertThat(Page.read(DOCS.resolve("syntax.md")).text().split("\\W+"))
        .containsAll(
            KEYWORD
                .matcher(Files.readString(LEXER))
                .results()
                .map(keyword -> keyword.group(1))
                .filter(word -> !WORDS_OF_EXPRESSIONS.contains(word))
                .toList());
  }

  private static List<Page> manual() throws IOException {
    return pages(DOCS, Integer.MAX_VALUE);
  }

  private static List<Page> pages(Path folder, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(Page::read)
          .toList();
    }
  }
}
