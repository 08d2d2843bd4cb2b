package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertHeadTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "insert overwrite t values (1) | insert overwrite TABLE t values (1)",
        "INSERT INTO TABLE t (a, `b c`) SELECT 1 | INSERT INTO TABLE t SELECT 1",
        "INSERT INTO t BY NAME SELECT 1 | INSERT INTO TABLE t SELECT 1",
        "INSERT INTO t (SELECT a, b FROM s) | INSERT INTO TABLE t (SELECT a, b FROM s)",
        "INSERT INTO t PARTITION (p = NULL, q = 'NULL', d = DATE '1', r) (a) VALUES (NULL)"
            + " | INSERT INTO TABLE t PARTITION (p = '' , q = 'NULL', d = '1', r) VALUES (NULL)",
        "WITH s AS (SELECT 'INSERT' insert) INSERT INTO t (a) TABLE s"
            + " | WITH s AS (SELECT 'INSERT' insert) INSERT INTO TABLE t TABLE s"
      })
  void givesTheStatementInSpark2sWords(String written, String plain) {
    assertThat(InsertHead.of(written).orElseThrow().plainSql())
        .isEqualToNormalizingWhitespace(plain);
  }

  @Test
  void keepsWhatItTakesOut() {
    InsertHead listed =
        InsertHead.of("/* c */ INSERT INTO db.`t``1` (values, `b c`) SELECT 1").orElseThrow();
    assertThat(listed.table()).containsExactly("db", "t`1");
    assertThat(listed.columns()).containsExactly("values", "b c");
    assertThat(listed.byName()).isFalse();
    assertThat(InsertHead.of("INSERT INTO t by name SELECT 1").orElseThrow().byName()).isTrue();
    assertThat(InsertHead.of("INSERT INTO t (SELECT a)").orElseThrow().columns()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SELECT 1", "INSERT", "INSERT INTO", "WITH s AS (SELECT 1) SELECT 2"})
  void leavesOtherTextAlone(String sql) {
    assertThat(InsertHead.of(sql)).isEmpty();
  }
}
