package io.hudisql.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hudisql.spark.testing.TableType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs every {@link CaseFile} in the cases folder on both table types. A run's title reads {@code
 * merge/upsert [cow]}, and {@code -Dhudisql.cases=pattern} keeps those that hold the pattern.
 */
class ConformanceTest {
  private static final Pattern WANTED = Pattern.compile(System.getProperty("hudisql.cases", ""));

  @TestFactory
  List<DynamicTest> cases() throws IOException, URISyntaxException {
    List<DynamicTest> tests = testsIn("/cases");
    assertThat(tests.size() + testsIn("/cases/long").size())
        .as("cases that match '%s'", WANTED)
        .isPositive();
    return tests;
  }

  @Tag("long")
  @TestFactory
  List<DynamicTest> longCases() throws IOException, URISyntaxException {
    return testsIn("/cases/long");
  }

  private static List<DynamicTest> testsIn(String folder) throws IOException, URISyntaxException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : caseFiles(folder)) {
      for (Case testCase : CaseFile.read(file)) {
        for (TableType type : TableType.values()) {
          String title = testCase.name() + " [" + type + "]";
          if (WANTED.matcher(title).find()) {
            tests.add(dynamicTest(title, () -> new CaseRun(title, testCase, type).run()));
          }
        }
      }
    }

    return tests;
  }

  private static List<Path> caseFiles(String name) throws IOException, URISyntaxException {
    Path folder = Path.of(ConformanceTest.class.getResource(name).toURI());
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }
}
