package io.hudisql.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.hudisql.spark.testing.TableType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs every {@link CaseFile} in the cases folder on both table types. A run's title reads {@code
 * merge/upsert [cow]}, and {@code -Dhudisql.cases=pattern} keeps those that hold the pattern. With
 * {@code -Dhudisql.types=one} a file's cases take turns at the types. A Spark line's exceptions are
 * {@link KnownFailure}s.
 */
class ConformanceTest {
  private static final Pattern WANTED = Pattern.compile(System.getProperty("hudisql.cases", ""));

  private static final boolean ONE_TYPE = "one".equals(System.getProperty("hudisql.types"));

  record Run(Case testCase, TableType type, boolean hasTurn) {
    boolean isWanted() {
      return WANTED.matcher(title()).find();
    }

    String title() {
      return testCase.name() + " [" + type + "]";
    }
  }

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

  @Test
  void everyExceptionNamesACase() throws IOException, URISyntaxException {
    List<Run> runs = runsIn("/cases");
    runs.addAll(runsIn("/cases/long"));
    assertThat(KnownFailure.listed())
        .allMatch(known -> runs.stream().map(Run::title).anyMatch(known::covers));
  }

  private static List<DynamicTest> testsIn(String folder) throws IOException, URISyntaxException {
    List<KnownFailure> exceptions = KnownFailure.listed();
    return runsIn(folder).stream()
        .filter(run -> isInShare(run.testCase(), System.getProperty("hudisql.share", "1/1")))
        .filter(run -> (run.hasTurn() || !ONE_TYPE) && run.isWanted())
        .map(run -> dynamicTest(run.title(), () -> check(run, exceptions)))
        .toList();
  }

  /** {@code -Dhudisql.share=2/5} keeps the second fifth of the cases. */
  static boolean isInShare(Case testCase, String fraction) {
    String[] share = fraction.split("/", -1);
    return Math.floorMod(testCase.name().hashCode(), Integer.parseInt(share[1])) + 1
        == Integer.parseInt(share[0]);
  }

  private static void check(Run run, List<KnownFailure> exceptions) {
    CaseRun steps = new CaseRun(run.title(), run.testCase(), run.type());
    exceptions.stream()
        .filter(known -> known.covers(run.title()))
        .findFirst()
        .ifPresentOrElse(known -> known.confirm(run.title(), steps::run), steps::run);
  }

  static List<Run> runsIn(String folder) throws IOException, URISyntaxException {
    TableType[] types = TableType.values();
    List<Run> runs = new ArrayList<>();
    for (Path file : caseFiles(folder)) {
      List<Case> cases = CaseFile.read(file);
      for (int i = 0; i < cases.size(); i++) {
        for (TableType type : types) {
          runs.add(new Run(cases.get(i), type, type == types[i % types.length]));
        }
      }
    }
    return runs;
  }

  private static List<Path> caseFiles(String name) throws IOException, URISyntaxException {
    Path folder = Path.of(ConformanceTest.class.getResource(name).toURI());
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".sql") && fitsThisSpark(file))
          .sorted()
          .toList();
    }
  }

  /** A file such as since-4.2.sql uses the syntax of that Spark. */
  private static boolean fitsThisSpark(Path file) {
    String name = file.getFileName().toString();
    return !name.startsWith("since-")
        || Arrays.compare(
                numbersIn(org.apache.spark.package$.MODULE$.SPARK_VERSION()), numbersIn(name))
            >= 0;
  }

  private static int[] numbersIn(String text) {
    return Pattern.compile("\\d+")
        .matcher(text)
        .results()
        .mapToInt(number -> Integer.parseInt(number.group()))
        .toArray();
  }
}
