package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementParserTest {
  @Test
  void readsEveryKindOfMergeClause() {
    MergeStatement merge =
        parse(
            MergeStatement.class,
            """
            MERGE INTO db.t AS target USING s source ON target.id = source.id
            WHEN MATCHED AND op = 'D' THEN DELETE
            WHEN MATCHED AND op = 'U' THEN UPDATE SET a = f(1, 2), who.name = 'x'
            WHEN MATCHED THEN UPDATE SET *
            WHEN NOT MATCHED BY TARGET AND id > 0 THEN INSERT (id, a) VALUES (source.id, g(3, 4))
            WHEN NOT MATCHED THEN INSERT *
            WHEN NOT MATCHED BY SOURCE AND a IS NULL THEN DELETE
            WHEN NOT MATCHED BY SOURCE THEN UPDATE SET a = DEFAULT
            """);

    assertThat(merge.evolvesSchema()).isFalse();
    assertThat(merge.target().name().parts()).containsExactly("db", "t");
    assertThat(merge.target().alias()).contains("target");
    assertThat(((Relation.Table) merge.source()).name().parts()).containsExactly("s");
    assertThat(merge.source().alias()).contains("source");
    assertThat(merge.condition()).hasToString("target.id = source.id");
    assertThat(merge.clauses())
        .map(StatementParserTest::describe)
        .containsExactly(
            "MATCHED|op = 'D'|DELETE|[]",
            "MATCHED|op = 'U'|UPDATE|[a = f(1, 2), who.name = 'x']",
            "MATCHED||UPDATE_STAR|[]",
            "NOT_MATCHED|id > 0|INSERT|[id = source.id, a = g(3, 4)]",
            "NOT_MATCHED||INSERT_STAR|[]",
            "NOT_MATCHED_BY_SOURCE|a IS NULL|DELETE|[]",
            "NOT_MATCHED_BY_SOURCE||UPDATE|[a = DEFAULT]");
  }

  @Test
  void readsSchemaEvolutionAndASubqueryWithItsHints() {
    String query = "SELECT /*+ BROADCAST(a) */* FROM a JOIN (VALUES (1)) b ON a.x = b.col1";
    MergeStatement merge =
        parse(
            MergeStatement.class,
            "merge with schema evolution into t using ( "
                + query
                + " ) on true when not matched then insert *;;");

    assertThat(merge.evolvesSchema()).isTrue();
    assertThat(((Relation.Subquery) merge.source()).query()).hasToString(query);
    assertThat(merge.source().alias()).isEmpty();
  }

  @Test
  void readsUpdate() {
    UpdateStatement update =
        parse(UpdateStatement.class, "UPDATE t x SET x.a = b, c == c * 2 WHERE a IN (1, 2);");

    assertThat(update.target().alias()).contains("x");
    assertThat(update.assignments()).hasToString("[x.a = b, c = c * 2]");
    assertThat(update.condition().map(Fragment::text)).contains("a IN (1, 2)");
  }

  @Test
  void readsDeleteWithoutOptionalParts() {
    DeleteStatement delete = parse(DeleteStatement.class, "/* a */ -- b\nDELETE FROM t -- c");

    assertThat(delete.withClause()).isEmpty();
    assertThat(delete.target().alias()).isEmpty();
    assertThat(delete.condition()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH a AS (SELECT 1)",
        "WITH a (SELECT 1), update AS (SELECT ')')",
        "with a (x, y) as (with b as (select 1, 2) select * from b), c (z) (select 3)"
      })
  void keepsALeadingWithClause(String withClause) {
    DeleteStatement delete = parse(DeleteStatement.class, withClause + " DELETE FROM t");

    assertThat(delete.withClause().map(Fragment::text)).contains(withClause);
  }

  @Test
  void unquotesNamesAndKeepsTheirCase() {
    UpdateStatement update =
        parse(
            UpdateStatement.class, "UPDATE Hudi.`/a b/c.d` AS `x``y` SET größe.when = 1, set = 2");

    assertThat(update.target().name().parts()).containsExactly("Hudi", "/a b/c.d");
    assertThat(update.target().alias()).contains("x`y");
    assertThat(update.assignments())
        .map(assignment -> assignment.column().parts())
        .containsExactly(List.of("größe", "when"), List.of("set"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CASE WHEN matched THEN delete ELSE update END",
        "CASE a WHEN 1 THEN CASE WHEN NOT matched THEN insert END WHEN 2 THEN 1. END + .5",
        "CASE WHEN x BETWEEN start AND end THEN end ELSE 1 - end END",
        "end",
        "s.when + s.end + s . then + s.case",
        "`a WHEN b`.`c``, d`",
        "'it\\'s ) WHEN MATCHED THEN' 'and '' more'",
        "\"double \\\" ; quoted\"",
        "r'raw\\' || R\"\\\"",
        "1 /* outer /* WHEN ( */ still ' comment */ + 2",
        "1 /* a /*+ hint opens nothing */ + 2",
        "1 -- WHEN MATCHED ( \\\n ' continued\n + 2",
        "m['a,b'][CASE WHEN x THEN 0 END].f",
        "transform(xs, (x, i) -> x + i)",
        "CAST(x AS MAP<STRING, INT>) IS NOT DISTINCT FROM y",
        "NOT EXISTS (SELECT 1 FROM u WHERE u.a = CASE WHEN b THEN c END)",
        "- -1e-3 <=> ~x",
        "INTERVAL '1' DAY + :name + ? + ${variable}"
      })
  void findsTheEndsOfAnExpressionInEveryPlace(String expression) {
    MergeStatement merge =
        parse(
            MergeStatement.class,
            """
            MERGE INTO t USING s ON @ WHEN MATCHED AND @ THEN UPDATE SET a = @, b = @
            WHEN NOT MATCHED THEN INSERT (a, b) VALUES (@, @)
            """
                .replace("@", expression));
    UpdateStatement update =
        parse(UpdateStatement.class, "UPDATE t SET a = @ WHERE @;".replace("@", expression));

    assertThat(Fragments.expressionsOf(merge))
        .map(Fragment::text)
        .hasSize(6)
        .containsOnly(expression);
    assertThat(Fragments.expressionsOf(update))
        .map(Fragment::text)
        .hasSize(2)
        .containsOnly(expression);
  }

  @Test
  void countsOffsetsInTheCharsOfTheString() {
    String sql = "UPDATE t SET a = '😀'\r\n  WHERE b > 1 ";
    Fragment condition = parse(UpdateStatement.class, sql).condition().orElseThrow();

    assertThat(sql.substring(condition.start().offset(), condition.endOffset())).isEqualTo("b > 1");
    assertThat(condition.start()).hasToString("line 2, column 9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " -- DELETE FROM t",
        "/* never closed DELETE FROM t",
        "SELECT update FROM t",
        "INSERT INTO t VALUES ('never closed",
        "updates",
        "`DELETE` FROM t",
        "WITH",
        "WITH merge AS (SELECT 1) SELECT (1) delete FROM merge",
        "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
        "WITH a AS (SELECT 1) (SELECT * FROM a)",
        "WITH a AS (SELECT 1 DELETE FROM t"
      })
  void leavesOtherStatementsAlone(String sql) {
    assertThat(StatementParser.parse(sql)).isEmpty();
  }

  @Test
  void modelCannotBeChanged() {
    MergeStatement merge =
        parse(MergeStatement.class, "MERGE INTO t USING s ON a WHEN MATCHED THEN UPDATE SET a = 1");

    for (List<?> list :
        List.of(
            merge.clauses(), merge.clauses().get(0).assignments(), merge.target().name().parts())) {
      assertThatThrownBy(list::clear).isInstanceOf(UnsupportedOperationException.class);
    }
  }

  private static <T extends Statement> T parse(Class<T> type, String sql) {
    return type.cast(StatementParser.parse(sql).orElseThrow());
  }

  private static String describe(MergeClause clause) {
    return "%s|%s|%s|%s"
        .formatted(
            clause.kind(),
            clause.condition().map(Fragment::text).orElse(""),
            clause.action(),
            clause.assignments());
  }
}
