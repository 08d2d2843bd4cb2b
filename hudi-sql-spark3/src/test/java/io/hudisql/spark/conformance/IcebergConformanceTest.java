package io.hudisql.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs cases with Iceberg metadata switched on by $TYPE, and has Iceberg's Spark runtime reread
 * each table. They take turns at the table types. {@code -Dhudisql.iceberg.share=1/1} runs all.
 */
@Tag("long")
class IcebergConformanceTest {
  /** These would show the property, or give it twice. */
  private static final Pattern LOOKS_AT_PROPERTIES =
      Pattern.compile(
          "(?is)SHOW (TBLPROPERTIES|CREATE).*|DESC\\w* DETAIL.*|.*hudi-sql\\.iceberg.*");

  @TestFactory
  List<DynamicTest> cases() throws IOException, URISyntaxException {
    String share = System.getProperty("hudisql.iceberg.share", "1/30");
    List<DynamicTest> tests =
        ConformanceTest.runsIn("/cases").stream()
            .filter(run -> run.isWanted() && run.hasTurn())
            .filter(run -> ConformanceTest.isInShare(run.testCase(), share))
            .filter(
                run ->
                    run.testCase().steps().stream()
                        .noneMatch(step -> LOOKS_AT_PROPERTIES.matcher(step.sql).matches()))
            .map(
                run ->
                    dynamicTest(
                        run.title(),
                        () -> new CaseRun(run.title(), run.testCase(), run.type()).runForIceberg()))
            .toList();
    assertThat(tests).isNotEmpty();
    return tests;
  }
}
