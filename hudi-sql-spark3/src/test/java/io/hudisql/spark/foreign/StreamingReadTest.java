package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;

/** Hudi's own streaming source follows our statements, and gives each change once. */
class StreamingReadTest {
  private final TestDatabase db = new TestDatabase();

  @OnBothTableTypes
  void cdcModeGivesEachChangeOnce(TableType type) {
    create(type, ", 'hoodie.table.cdc.enabled'='true'");
    ResumedStream stream = ResumedStream.ofChanges(db);
    db.sql("UPDATE t SET v = 'a2' WHERE id = 1");
    assertThat(stream.catchUp())
        .containsExactly("i|null|a", "i|null|b", "i|null|c", "i|null|d", "u|a|a2");

    db.sql("DELETE FROM t WHERE id = 2");
    merge();
    assertThat(stream.catchUp()).containsExactly("d|b|null", "d|c|null", "i|null|e", "u|a2|a3");

    optimize();
    db.sql("UPDATE t SET v = 'e2' WHERE id = 5");
    db.sql("INSERT OVERWRITE t PARTITION (p = 'x') VALUES (6, 'f')");
    db.sql("DELETE FROM t WHERE p = 'y'");
    assertThat(stream.catchUp())
        .containsExactly("d|a3|null", "d|d2|null", "d|e2|null", "i|null|f", "u|d|d2", "u|e|e2");
  }

  @OnBothTableTypes
  void theDefaultModeGivesEachWrittenRowOnce(TableType type) {
    create(type, "");
    ResumedStream stream = ResumedStream.ofRows(db, "id", "v");
    assertThat(stream.catchUp()).containsExactly("1|a", "2|b", "3|c", "4|d");

    db.sql("UPDATE t SET v = 'b2' WHERE id = 2");
    merge();
    assertThat(stream.catchUp()).containsExactly("1|a3", "2|b2", "5|e");

    db.sql("UPDATE t SET v = 'e2' WHERE id = 5");
    optimize();
    assertThat(stream.catchUp()).containsExactly("4|d2", "5|e2");

    db.sql("INSERT OVERWRITE t PARTITION (p = 'y') VALUES (6, 'f')");
    assertThat(stream.catchUp()).containsExactly("6|f");
  }

  private void create(TableType type, String properties) {
    db.sql(
        """
        CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p)
        TBLPROPERTIES (primaryKey='id', %s%s)"""
            .formatted(type.property(), properties));
    db.sql("INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x'), (4, 'd', 'y')");
  }

  /** Its new row gets a file group of its own, so that OPTIMIZE has two to join. */
  private void merge() {
    db.sql("SET hoodie.parquet.small.file.limit=0");
    db.sql(
        """
        MERGE INTO t USING (VALUES (1, 'a3', 'x'), (3, NULL, 'x'), (5, 'e', 'x') AS given(id, v, p)) s
        ON t.id = s.id AND t.p = s.p
        WHEN MATCHED AND s.v IS NULL THEN DELETE
        WHEN MATCHED THEN UPDATE SET v = s.v
        WHEN NOT MATCHED THEN INSERT *""");
    db.sql("RESET hoodie.parquet.small.file.limit");
  }

  /** Joins the two groups of one partition, and on merge-on-read compacts the other's log. */
  private void optimize() {
    db.sql("UPDATE t SET v = concat(v, '2') WHERE id = 4");
    assertThat(db.rows("OPTIMIZE t").get(0)).doesNotStartWith("0|");
  }
}
