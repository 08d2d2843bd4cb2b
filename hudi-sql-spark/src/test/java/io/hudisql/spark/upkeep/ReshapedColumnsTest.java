package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files from before a change of a nested field, which Hudi's vectorized reader refuses. */
class ReshapedColumnsTest {
  private final TestDatabase database = new TestDatabase();

  @ParameterizedTest
  @EnumSource
  void checkFindsThemAndOptimizeRewritesThemOnce(TableType type) {
    database.sql(
        "CREATE TABLE t (id INT, s STRUCT<a: INT, b: STRING>, l ARRAY<INT>) USING hudi"
            + " PARTITIONED BY (id) TBLPROPERTIES ("
            + type.property()
            + ")");
    database.sql("INSERT INTO t SELECT id, struct(1, 'x'), array(2) FROM range(2)");
    database.sql("ALTER TABLE t RENAME COLUMN l TO list");
    assertThat(warnings()).isEmpty();

    for (String change :
        List.of(
            "ALTER COLUMN s.a TYPE BIGINT",
            "RENAME COLUMN s.b TO c",
            "ALTER COLUMN list.element TYPE BIGINT")) {
      database.sql("ALTER TABLE t " + change);
      database.sql("UPDATE t SET s.a = s.a + 1 WHERE id = 0");
      assertThat(warnings()).singleElement().asString().contains("OPTIMIZE");

      database.sql("OPTIMIZE t");
      assertThat(warnings()).isEmpty();
      StockHudi.current().assertReadsSameRows(database, "t");
    }
    assertThat(database.rows("OPTIMIZE t")).containsExactly("0|0|0|0");
    assertThat(database.rows("SELECT id, s.*, list[0] FROM t"))
        .containsExactly("0|4|x|2", "1|1|x|2");
  }

  private List<String> warnings() {
    return database.rows("CHECK TABLE t").stream()
        .filter(row -> row.startsWith("nested_columns|warning"))
        .toList();
  }
}
