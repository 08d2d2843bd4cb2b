package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          vacuum history retain 0.5 hours | VACUUM history {HOURS=0.5} []
          OPTIMIZE a.b WHERE (`zorder` = 1) ZORDER BY x, s.y | OPTIMIZE a.b {CONDITION=(`zorder` = 1)} [x, s.y]
          RESTORE run TO VERSION AS OF :v | RESTORE run {VERSION=:v} []
          RESTORE TABLE version VERSION AS OF 1 | RESTORE version {VERSION=1} []
          DESC HISTORY '/a b' LIMIT ? | DESCRIBE_HISTORY - {LIMIT=?, TABLE='/a b'} []
          VACUUM :path RETAIN ? HOURS | VACUUM - {HOURS=?, TABLE=:path} []
          OPTIMIZE identifier ZORDER BY (x) | OPTIMIZE identifier {} [x]
          CREATE INDEX i ON IDENTIFIER(:t) (x) | CREATE_INDEX - {TABLE=IDENTIFIER(:t)} [x]
          ALTER TABLE IDENTIFIER(lower(?)) DROP CONSTRAINT c | DROP_CONSTRAINT - {TABLE=IDENTIFIER(lower(?))} []
          SHOW CREATE EXTERNAL TABLE external FOR athena AS for.t | SHOW_CREATE_EXTERNAL_TABLE external {} []
          ALTER TABLE t ADD CONSTRAINT c CHECK (f(a) > ')') | ADD_CONSTRAINT t {CONDITION=f(a) > ')'} []
          COPY INTO files FROM (SELECT a IS DISTINCT FROM 'b', trim('c' FROM 'd') FROM :p) FILEFORMAT = CSV PATTERN = ? | COPY_INTO files {PATTERN=?, SOURCE=:p} []
          """)
  void readsTheClauses(String sql, String expected) {
    TableCommand command = (TableCommand) StatementParser.parseCommand(sql).orElseThrow();
    String table = command.table().map(QualifiedName::toString).orElse("-");

    assertThat(command.kind() + " " + table + " " + command.values() + " " + command.columns())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MERGE INTO t USING s ON a WHEN MATCHED THEN DELETE",
        "EXPLAIN UPDATE t SET a = 1",
        "WITH a AS (SELECT 1) DELETE FROM t",
        "ALTER TABLE db.t ADD COLUMN constraint INT",
        "ALTER TABLE IDENTIFIER(:t) ADD COLUMN constraint INT",
        "ALTER TABLE IDENTIFIER((:t",
        "DESCRIBE TABLE history",
        "REFRESH TABLE t",
        "SHOW TABLES",
        "SHOW CREATE TABLE external",
        ""
      })
  void leavesSparksStatementsAlone(String sql) {
    assertThat(StatementParser.parseCommand(sql)).isEmpty();
  }

  /** In each statement, @ marks the place that the error must point at. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          VACUUM @ | expected a name or a string but found the end of the statement
          VACUUM t RETAIN @-1 HOURS | expected a number but found '-'
          REVERT COMMIT 1 @t | expected ON but found 't'
          OPTIMIZE t WHERE @ZORDER BY a | expected a condition but found 'ZORDER'
          ALTER TABLE t ADD CONSTRAINT c CHECK (@) | expected a condition but found ')'
          CALL p(a => 1, @2) | an argument without a name cannot follow one with a name
          DRY RUN DELETE FROM t; @DELETE FROM u | expected the end of the statement but found 'DELETE'
          """)
  void pointsAtTheMistake(String marked, String problem) {
    SqlSyntaxException error =
        catchThrowableOfType(
            SqlSyntaxException.class, () -> StatementParser.parseCommand(marked.replace("@", "")));

    assertThat(error.problem()).isEqualTo(problem);
    assertThat(error.position().offset()).isEqualTo(marked.indexOf('@'));
  }
}
