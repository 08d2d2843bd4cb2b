package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.parser.grammar.FrameLexer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementRecognizerTest {
  @ParameterizedTest
  @CsvSource({"INSERT", "/* dbt */ INSERT", "WITH a AS (SELECT 1) INSERT"})
  void readsNoFurtherThanTheVerb(String head) {
    UpperCaseStream input =
        new UpperCaseStream(head + " INTO t VALUES (0)" + ", (1)".repeat(10_000));

    assertThat(StatementRecognizer.isOurs(new FrameLexer(input))).isFalse();
    assertThat(input.index()).isEqualTo(head.length());
  }
}
