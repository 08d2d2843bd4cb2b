package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;

/** Stock Hudi and hudi-sql take turns at one table with a VARIANT column. */
class VariantTableTest {
  private final TestDatabase database = new TestDatabase();

  @OnBothTableTypes
  void bothWriteAndBothRead(TableType type) {
    StockHudi stock = StockHudi.current();
    String name = "variants_" + database.name();
    stock.sql(
        "CREATE TABLE %s (id INT, doc VARIANT) USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', %s)"
            .formatted(name, database.folder(), type.property()));
    stock.sql("INSERT INTO " + name + " SELECT int(id), parse_json(string(id)) FROM range(3)");
    stock.sql("UPDATE " + name + " SET doc = parse_json('[0]') WHERE id = 0");
    database.sql("CREATE TABLE t USING hudi LOCATION '" + database.folder() + "'");
    database.sql("UPDATE t SET doc = parse_json('[1]') WHERE id = 1");
    stock.sql("REFRESH TABLE " + name);
    stock.sql("UPDATE " + name + " SET doc = parse_json('[2]') WHERE id = 2");
    assertThat(database.rows("SELECT to_json(doc) FROM t"))
        .containsExactlyInAnyOrder("[0]", "[1]", "[2]");
    stock.assertReadsSameRows(database, "t");
  }
}
