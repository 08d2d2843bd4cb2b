package io.hudisql.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;

/** A file from before a change of columns is patched like any other. */
class ChangedColumnsPatchTest {
  private static final String DIGEST =
      "SELECT count(*), bit_xor(xxhash64(to_json(struct(*)), _hoodie_record_key, _hoodie_commit_seqno)) FROM t WHERE id NOT IN (7, 8, -1)";

  private final TestDatabase db = new TestDatabase();

  @OnBothTableTypes
  void itsPagesAreCopiedUnderTheirNewNamesAndTypes(TableType type) {
    db.sql(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', 'hoodie.parquet.page.size'='8000', %s) AS
        SELECT id, md5(string(id)) a, sha1(string(id)) b, 'dropped' c, int(id - 9) n, CAST(id %% 50 - 25 AS DECIMAL(14, 2)) price,
          IF(id %% 5 = 0, NULL, named_struct('x', CAST(9 - id AS DECIMAL(4, 0)), 'y', id)) s
        FROM range(0, 3000, 1, 1)"""
            .formatted(type.property()));
    db.sql("UPDATE t SET b = 'early', n = -5 WHERE id = 2000");
    for (String change :
        List.of(
            "RENAME COLUMN a TO spare",
            "RENAME COLUMN b TO a",
            "RENAME COLUMN spare TO b",
            "DROP COLUMNS (c, s.y)",
            "ADD COLUMNS (c STRING, l ARRAY<INT>)",
            "ALTER COLUMN n TYPE BIGINT",
            "ALTER COLUMN price TYPE DECIMAL(15, 2)",
            "ALTER COLUMN s.x TYPE DECIMAL(20, 0)")) {
      db.sql("ALTER TABLE t " + change);
    }
    List<String> untouched = db.rows(DIGEST);

    db.sql(
        """
        MERGE INTO t USING (SELECT explode(array(7, 8, -1)) AS id) v ON t.id = v.id
        WHEN MATCHED AND v.id = 7 THEN UPDATE SET c = 'new', l = array(1), n = 5000000000
        WHEN MATCHED THEN UPDATE SET price = 1234567890123
        WHEN NOT MATCHED THEN INSERT (id) VALUES (v.id)""");
    db.sql("UPDATE t SET c = 'again' WHERE id = 8");
    if (type == TableType.MOR) {
      db.sql("RUN COMPACTION ON t");
    } else {
      assertThat(
              db.rows(
                  "SELECT double(metrics.bytes_copied) / double(metrics.bytes_written) > 0.5 FROM (DESCRIBE HISTORY t) WHERE operation = 'MERGE'"))
          .containsExactly("true");
    }

    assertThat(db.rows(DIGEST)).isEqualTo(untouched);
    assertThat(db.rows("SELECT id, c, l[0], n, price, s.x FROM t WHERE c IS NOT NULL"))
        .containsExactly("7|new|1|5000000000|-18.00|2", "8|again|NULL|-1|1234567890123.00|1");
    StockHudi.current()
        .assertReadsSameRows(db, "t", "n < 0 OR id > 1990 AND id < 2010 OR price > 99");
  }
}
