package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock Hudi's CDC query and ours tell what each of our statements did. */
class ChangeCaptureTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void keysOnlyOverLogs() {
    checkChanges(TableType.MOR, "op_key_only", "SIMPLE");
  }

  /** One comes from the data files, and the other, on copy-on-write, from a change data file. */
  @OnBothTableTypes
  void imagesSpellEachTypeInOneWay(TableType type) {
    db.sql(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', %s, 'hoodie.table.cdc.enabled'='true')
        AS SELECT 1 id, 2Y small, 1.50 money, DATE '1970-01-03' day, TIMESTAMP '1970-01-01 00:00:01' at,
          X'01' bytes, true flag, 0.5D part, array(named_struct('a', 'q"')) list, map('k', 1) pairs, 'x' v"""
            .formatted(type.property()));
    db.sql("UPDATE t SET v = NULL");
    String values =
        """
        "id":1,"small":2,"money":1.50,"day":2,"at":1000000,"bytes":"AQ==","flag":true,"part":0.5,\
        "list":[{"a":"q\\""}],"pairs":{"k":1},"v":""";
    List<Row> changes =
        db.spark()
            .sql(
                "SELECT before, after FROM hudi_table_changes('t', 'cdc', 'earliest') ORDER BY ts_ms")
            .collectAsList();
    assertThat(changes).hasSize(2);
    assertThat(changes.get(0).getString(0)).isNull();
    assertThat(changes.get(0).getString(1)).endsWith(values + "\"x\"}");
    assertThat(changes.get(1).getString(0)).endsWith(values + "\"x\"}");
    assertThat(changes.get(1).getString(1)).endsWith(values + "null}");
  }

  @Test
  void imagesAreJsonWhateverBytesTheirTextHas() {
    db.sql(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.table.cdc.enabled'='true')
        AS SELECT id, CAST(unhex(bytes) AS STRING) v FROM VALUES (1, '0A5C'), (2, 'C3A9'), (3, '61FF') AS given(id, bytes)""");
    assertThat(
            db.rows(
                "SELECT hex(get_json_object(after, '$.v')) FROM hudi_table_changes('t', 'cdc', 'earliest')"))
        .containsExactlyInAnyOrder("0A5C", "C3A9", "61EFBFBD");
  }

  /** Hudi's writer puts the rows of a file in another order. Many batches of rows are compared. */
  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "COPY_ON_WRITE, op_key_only",
    "COPY_ON_WRITE, data_before_after",
    "MERGE_ON_READ, data_before"
  })
  void changesOfHudisWriter(String type, String mode) {
    Map<String, String> options =
        Map.of(
            "hoodie.table.name", "t",
            "hoodie.datasource.write.table.type", type,
            "hoodie.datasource.write.recordkey.field", "id",
            "hoodie.table.cdc.enabled", "true",
            "hoodie.table.cdc.supplemental.logging.mode", mode);
    StockHudi hudi = StockHudi.current();
    String rows = "SELECT id, %s v, %s _hoodie_is_deleted FROM range(%s)";
    hudi.save(rows.formatted("id", "false", "10000"), db.folder(), options);
    hudi.save(rows.formatted("-id", "id % 3 = 0", "11000, 0, -7"), db.folder(), options);
    String query =
        "SELECT op, count(*), sum(hash(ts_ms, get_json_object(before, '$.v'), get_json_object(after, '$.v'))) FROM %s GROUP BY op";
    assertThat(
            db.rows(
                query.formatted("hudi_table_changes('" + db.folder() + "', 'cdc', 'earliest')")))
        .hasSize(3)
        .isEqualTo(
            hudi.rows(
                db.folder(),
                Map.of(
                    "hoodie.datasource.query.type", "incremental",
                    "hoodie.datasource.query.incremental.format", "cdc",
                    "hoodie.datasource.read.begin.instanttime", "000"),
                query.formatted("reread")));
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

    String query =
        "SELECT dense_rank() OVER (ORDER BY ts_ms), op, get_json_object(before, '$.v'), get_json_object(after, '$.v') FROM ";
    List<String> changes =
        StockHudi.current()
            .rows(
                db.location("t"),
                Map.of(
                    "hoodie.datasource.query.type", "incremental",
                    "hoodie.datasource.query.incremental.format", "cdc",
                    "hoodie.datasource.read.begin.instanttime", "000"),
                query + "reread");
    assertThat(changes)
        .isEqualTo(db.rows(query + "hudi_table_changes('t', 'cdc', 'earliest')"))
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
