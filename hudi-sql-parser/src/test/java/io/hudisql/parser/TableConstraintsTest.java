package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableConstraintsTest {
  @Test
  void leavesTheColumnsWhereTheyWere() {
    TableConstraints read =
        TableConstraints.of("create table d.t (primary key (s.a, `b`), a int check (a<1), b int)")
            .orElseThrow();

    assertThat(read.plainSql())
        .isEqualTo("create table d.t (                        a int            , b int)");
    assertThat(read.clauses())
        .extracting(ConstraintClause::columns)
        .containsExactly(List.of("s.a", "b"), List.of("a"));
    assertThat(read.clauses().get(1).condition()).isEqualTo("a<1");
  }

  @Test
  void aColumnMayHaveAConstraintsWordAsItsName() {
    assertThat(
            TableConstraints.of(
                "CREATE TABLE t (unique INT, check INT, constraint INT, s STRUCT<a: INT, unique: INT>)"))
        .isEmpty();
  }

  @Test
  void anyBeginningOfAStatementIsReadOrIsASyntaxError() {
    String sql =
        "EXPLAIN CREATE TABLE IF NOT EXISTS t (a INT CONSTRAINT c CHECK (a > 0) NOT ENFORCED,"
            + " CONSTRAINT k PRIMARY KEY (a, b.c) RELY, UNIQUE (a))";
    for (int end = 0; end <= sql.length(); end++) {
      String start = sql.substring(0, end);
      try {
        TableConstraints.of(start)
            .ifPresent(read -> assertThat(read.plainSql()).hasSameSizeAs(start));
      } catch (SqlSyntaxException malformed) {
        assertThat(malformed.position().offset()).isLessThan(end);
      }
    }
    assertThatThrownBy(() -> TableConstraints.of("CREATE TABLE t (a INT, PRIMARY KEY (a) b INT)"))
        .hasMessageContaining("column 40: expected ',' or ')'");
  }
}
