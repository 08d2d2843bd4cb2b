package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stock Hudi stores VARIANT on Spark 4. Our writer and our reader do not know its layout. */
class VariantTableTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void isReadByHudiAndNeverWritten() {
    StockHudi.current()
        .sql(
            "CREATE TABLE variants (id INT, doc VARIANT) USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id')"
                .formatted(database.folder()));
    StockHudi.current().sql("INSERT INTO variants VALUES (1, parse_json('{\"a\":7}'))");
    database.sql("CREATE TABLE t USING hudi LOCATION '" + database.folder() + "'");
    for (String statement :
        List.of(
            "INSERT INTO t SELECT 2, parse_json('1')",
            "UPDATE t SET id = 2",
            "DELETE FROM t",
            "OPTIMIZE t",
            "ALTER TABLE t ADD COLUMN n INT")) {
      assertThat(database.error(statement)).as(statement).containsPattern("\\[HUDI_.*VARIANT");
    }
    assertThat(database.rows("SELECT id, variant_get(doc, '$.a', 'int') FROM t"))
        .containsExactly("1|7");
  }
}
