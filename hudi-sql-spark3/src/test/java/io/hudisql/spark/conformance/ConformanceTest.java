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
import org.junit.jupiter.api.TestFactory;

/**
 * Runs every {@link CaseFile} in the cases folder on both table types. A run's title reads {@code
 * merge/upsert [cow]}, and {@code -Dhudisql.cases=pattern} keeps those that hold the pattern.
 */
class ConformanceTest {
  private static final Pattern WANTED = Pattern.compile(System.getProperty("hudisql.cases", ""));

  @TestFactory
  List<DynamicTest> cases() throws IOException, URISyntaxException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path file : caseFiles()) {
      for (Case testCase : CaseFile.read(file)) {
        for (TableType type : TableType.values()) {
          String title = testCase.name() + " [" + type + "]";
          if (WANTED.matcher(title).find()) {
            tests.add(dynamicTest(title, () -> new CaseRun(title, testCase, type).run()));
          }
        }
      }
    }
    assertThat(tests).as("cases that match '%s'", WANTED).isNotEmpty();
    return tests;
  }

  private static List<Path> caseFiles() throws IOException, URISyntaxException {
    Path folder = Path.of(ConformanceTest.class.getResource("/cases").toURI());
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }
}
