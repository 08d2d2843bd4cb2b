package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hudi's writer may give a row of our table another record key than we would. */
@Tag("long")
class StockKeysTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void emptyTextStaysInAPartitionColumnThatAllowsNoNull() {
    db.sql(
        "CREATE TABLE t (id INT, v INT, p STRING NOT NULL) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id')");
    StockHudi.current()
        .save(
            "SELECT 1 id, 0 v, '' p",
            db.location("t"),
            Map.of("hoodie.datasource.write.operation", "insert"));

    db.sql("UPDATE t SET v = 1");

    assertThat(db.rows("SELECT * FROM t WHERE p = ''")).containsExactly("1|1|");
  }

  /** The first key lacks its column's name, as in Hudi 0.15. The second has '' for our NULL. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"id; x", "id,p; ''"})
  void aLoggedChangeFindsItsRow(String key, String partition) {
    db.sql(
        """
        CREATE TABLE t (id INT, v INT, p STRING, q STRING) USING hudi PARTITIONED BY (p, q)
        TBLPROPERTIES (primaryKey='%s', type='mor', 'hoodie.write.table.version'='6',
          'hoodie.metadata.enable'='false')"""
            .formatted(key));
    StockHudi.current()
        .save(
            "SELECT int(id) id, 0 v, IF(id < 0, NULL, '%s') p, 'y' q FROM range(3)"
                .formatted(partition),
            db.location("t"),
            Map.of(
                "hoodie.datasource.write.operation", "insert",
                "hoodie.metadata.enable", "false",
                "hoodie.write.table.version", "6",
                "hoodie.write.auto.upgrade", "false",
                "hoodie.write.complex.keygen.new.encoding", "true",
                "hoodie.write.complex.keygen.validation.enable", "false"));

    db.sql("UPDATE t SET v = 1 WHERE id = 1");
    db.sql("DELETE FROM t WHERE id = 2");

    assertThat(db.rows("SELECT id, v FROM t")).containsExactlyInAnyOrder("0|0", "1|1");
  }
}
