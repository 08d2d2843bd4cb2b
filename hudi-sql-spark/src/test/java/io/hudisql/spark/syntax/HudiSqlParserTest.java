package io.hudisql.spark.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;

class HudiSqlParserTest {
  private final TestDatabase database = new TestDatabase();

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
}
