package io.hudisql.spark.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;

class HudiSqlParserTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void bindsParameterMarkers() {
    database.sql("CREATE TABLE t (id INT, v STRING) USING hudi TBLPROPERTIES (primaryKey='id')");
    database.sql("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    String first = database.version("t");
    database.sql("DELETE FROM t WHERE id = 2");

    assertThat(rows("DRY RUN UPDATE t SET v = ? WHERE id = ?", "c", 1))
        .containsExactly("1|1|0|0|0");
    assertThat(rows("SELECT v FROM t TIMESTAMP AS OF ? WHERE id = ?", first, 2))
        .containsExactly("b");
    assertThat(rows("CALL show_commits(?, limit => ?)", "t", 1)).hasSize(1);
    assertThat(rows("SELECT * FROM hudi_query(?, 'snapshot')", "t")).containsExactly("1|a");
    database
        .spark()
        .sql("RESTORE t VERSION AS OF :version", Map.<String, Object>of("version", first));
    assertThat(database.rows("SELECT id FROM t")).containsExactly("1", "2");
    assertThat(database.error("VACUUM t RETAIN :hours HOURS")).contains("UNBOUND_SQL_PARAMETER");
  }

  @Test
  void offersOtherTablesToTheNextParser() throws ParseException {
    database.sql("CREATE TABLE ours (id INT) USING hudi");
    database.sql("CREATE TABLE theirs (id INT) USING parquet");
    ParserInterface spark = database.spark().sessionState().sqlParser();
    LogicalPlan taken = spark.parsePlan("SELECT 1");
    ParserInterface takesAll =
        (ParserInterface)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ParserInterface.class},
                (proxy, method, arguments) ->
                    method.getName().equals("parsePlan") ? taken : method.invoke(spark, arguments));
    ParserInterface parser = HudiSqlParser.builder().apply(database.spark(), takesAll);

    for (String sql :
        List.of(
            "OPTIMIZE %s",
            "VACUUM %s",
            "DESCRIBE HISTORY %s",
            "RESTORE %s VERSION AS OF 1",
            "EXPLAIN ALTER TABLE %s ADD CONSTRAINT c CHECK (id > 0)")) {
      assertThat((Object) parser.parsePlan(sql.formatted("ours"))).as(sql).isNotSameAs(taken);
      assertThat((Object) parser.parsePlan(sql.formatted("theirs"))).as(sql).isSameAs(taken);
    }
    assertThat((Object) parser.parsePlan("VACUUM theirs LITE")).isSameAs(taken);
    assertThat((Object) parser.parsePlan("CALL lake.system.expire_snapshots('t')")).isSameAs(taken);
  }

  private List<String> rows(String sql, Object... arguments) {
    return QueryResult.of(database.spark().sql(sql, arguments)).rows();
  }
}
