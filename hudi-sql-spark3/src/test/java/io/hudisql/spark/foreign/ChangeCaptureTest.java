package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock Hudi's CDC query tells what each of our statements did. */
class ChangeCaptureTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void keysOnlyOverLogs() {
    checkChanges(TableType.MOR, "op_key_only", "SIMPLE");
  }

  /** Under a record index, an overwrite empties file groups rather than replacing them. */
  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "COW, op_key_only, RECORD_INDEX",
    "COW, data_before, SIMPLE",
    "COW, data_before_after, SIMPLE",
    "MOR, data_before, SIMPLE",
    "MOR, data_before_after, RECORD_INDEX"
  })
  void checkChanges(TableType type, String mode, String index) {
    db.sql(
        """
        CREATE TABLE t (id INT, v STRING, ts TINYINT, part STRING) USING hudi PARTITIONED BY (part)
        TBLPROPERTIES (primaryKey='id', orderingFields='ts', %s, 'hoodie.index.type'='%s',
          'hoodie.table.cdc.enabled'='true', 'hoodie.table.cdc.supplemental.logging.mode'='%s')"""
            .formatted(type.property(), index, mode));
    db.sql(
        "INSERT INTO t VALUES (1, 'a', 5, 'x'), (2, 'b', 5, 'x'), (3, 'c', 5, 'y'), (4, 'd', 5, 'z')");
    db.sql("UPDATE t SET v = 'a2' WHERE id = 1");
    db.sql("UPDATE t SET v = 'a3', ts = 1 WHERE id = 1");
    db.sql("INSERT INTO t VALUES (2, 'b2', 6, 'x'), (5, 'e', 5, 'x')");
    db.sql("DELETE FROM t WHERE id = 3");
    db.sql("INSERT OVERWRITE t PARTITION (part = 'x') VALUES (6, 'f', 5)");
    db.sql("DELETE FROM t WHERE part = 'z'");

    List<String> changes =
        StockHudi.current()
            .rows(
                db.location("t"),
                Map.of(
                    "hoodie.datasource.query.type", "incremental",
                    "hoodie.datasource.query.incremental.format", "cdc",
                    "hoodie.datasource.read.begin.instanttime", "000"),
                "SELECT dense_rank() OVER (ORDER BY ts_ms), op, get_json_object(before, '$.v'), get_json_object(after, '$.v') FROM reread");
    assertThat(changes)
        .containsExactly(
            "1|i|NULL|a",
            "1|i|NULL|b",
            "1|i|NULL|c",
            "1|i|NULL|d",
            "2|u|a|a2",
            "3|u|a2|a3",
            "4|i|NULL|e",
            "4|u|b|b2",
            "5|d|c|NULL",
            "6|d|a3|NULL",
            "6|d|b2|NULL",
            "6|d|e|NULL",
            "6|i|NULL|f",
            "7|d|d|NULL");
  }
}
