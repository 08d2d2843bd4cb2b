package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxErrorTest {
  /** In each statement, @ marks the place that the error must point at. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          DELETE @t | expected FROM but found 't'
          DELETE FROM @ | expected a name but found the end of the statement
          DELETE FROM @WHERE a | expected a name but found 'WHERE'
          DELETE FROM a.@'b' | expected a name but found 'b'
          DELETE FROM t WHERE @; | expected an expression but found ';'
          DELETE FROM t WHERE a = @ | expected an expression but found the end of the statement
          DELETE FROM t WHERE a @) | expected the end of the statement but found ')'
          DELETE FROM t; @DELETE FROM u | expected the end of the statement but found 'DELETE'
          DELETE @/*+ hint */ FROM t | expected FROM but found '/*+'
          DELETE FROM t WHERE a = @'open | this quote is never closed
          DELETE FROM t WHERE f(@`open) | this quote is never closed
          DELETE FROM t @/* a /* b */ WHERE c | this comment is never closed
          DELETE FROM t WHERE f@(g(1); | this parenthesis is never closed
          DELETE FROM t WHERE f(a@[1) | this bracket is never closed
          DELETE FROM t WHERE CASE WHEN a THEN b @; | expected ELSE, END or WHEN but found ';'
          UPDATE t @WHERE a | expected SET but found 'WHERE'
          UPDATE t SET a @1 | expected '=' but found '1'
          UPDATE t SET a = @WHERE b | expected an expression but found 'WHERE'
          UPDATE t SET a = 1, @WHERE b | expected a name but found 'WHERE'
          WITH a AS @b (SELECT 1) DELETE FROM t | expected '(' but found 'b'
          MERGE @t | expected INTO or WITH but found 't'
          MERGE WITH SCHEMA @INTO t | expected EVOLUTION but found 'INTO'
          MERGE INTO t USING (@) ON a WHEN MATCHED THEN DELETE | expected a query but found ')'
          MERGE INTO t USING s ON a @ | expected WHEN but found the end of the statement
          """)
  void pointsAtTheMistake(String marked, String problem) {
    assertRefused(marked, problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          WHEN MATCHED THEN @DROP | expected DELETE, INSERT or UPDATE but found 'DROP'
          WHEN MATCHED THEN @INSERT * | WHEN MATCHED can only UPDATE or DELETE
          WHEN NOT MATCHED THEN @DELETE | WHEN NOT MATCHED can only INSERT
          WHEN NOT MATCHED BY SOURCE THEN @INSERT * | WHEN NOT MATCHED BY SOURCE can only UPDATE or DELETE
          WHEN NOT MATCHED BY SOURCE THEN UPDATE SET @* | WHEN NOT MATCHED BY SOURCE has no source row for SET * to copy
          WHEN MATCHED @BY SOURCE THEN DELETE | BY can only follow NOT MATCHED
          WHEN NOT MATCHED THEN INSERT (a, b) @VALUES (1) | INSERT lists 2 column(s) but 1 value(s)
          WHEN MATCHED THEN DELETE @WHEN MATCHED AND b THEN DELETE | this clause can never apply: an earlier WHEN MATCHED has no condition
          """)
  void refusesMergeClausesThatMakeNoSense(String marked, String problem) {
    assertRefused("MERGE INTO t USING s ON a " + marked, problem);
  }

  @Test
  void messageNamesLineAndColumn() {
    assertThat(errorIn("UPDATE t\n/* two\nlines */ SET a\n  1"))
        .hasMessage("Syntax error at line 4, column 3: expected '=' but found '1'");
  }

  @ParameterizedTest
  @CsvSource({"(,)", "[,]", "'CASE WHEN a THEN ',' END'"})
  void refusesNestingAtTheFirstLevelPastTheLimit(String open, String close) {
    String atLimit = "DELETE FROM t WHERE " + open.repeat(StatementParser.MAX_NESTING);

    assertThat(StatementParser.parse(atLimit + "1" + close.repeat(StatementParser.MAX_NESTING)))
        .isPresent();
    assertRefused(
        atLimit + "@" + open.repeat(100_000), "the statement nests deeper than 256 levels");
  }

  @Test
  void longInputIsNotDeepInput() {
    String comment = "/* ".repeat(100_000) + "*/ ".repeat(100_000);
    String condition = "NOT ".repeat(10_000) + "(a)" + " OR (b)".repeat(10_000);

    assertThat(StatementParser.parse(comment + "DELETE FROM t WHERE " + condition)).isPresent();
  }

  private static void assertRefused(String marked, String problem) {
    SqlSyntaxException error = errorIn(marked.replace("@", ""));

    assertThat(error.problem()).isEqualTo(problem);
    assertThat(error.position().offset()).isEqualTo(marked.indexOf('@'));
  }

  private static SqlSyntaxException errorIn(String sql) {
    return catchThrowableOfType(SqlSyntaxException.class, () -> StatementParser.parse(sql));
  }
}
