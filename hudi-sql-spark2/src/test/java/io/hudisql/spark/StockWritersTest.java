package io.hudisql.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hudi 0.11.1's own jobs and ours take turns on one table. */
class StockWritersTest {
  private final TestDatabase db = new TestDatabase();
  private final StockHudi stock = StockHudi.current();

  private static String rows(String ids, String v, int ts) {
    return ("SELECT CAST(id AS INT) id, '%s' v, %d ts, CAST(1.5 AS DECIMAL(4, 1)) d, timestamp(id) at,"
            + " array(named_struct('k', id)) items, map('m', id) m, 'x' p FROM range(%s)")
        .formatted(v, ts, ids);
  }

  static Map<String, String> job(TableType type, String... more) {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "hoodie.table.name", "t",
                "hoodie.datasource.write.table.type",
                    type == TableType.COW ? "COPY_ON_WRITE" : "MERGE_ON_READ",
                "hoodie.datasource.write.recordkey.field", "id",
                "hoodie.datasource.write.precombine.field", "ts",
                "hoodie.datasource.write.partitionpath.field", "p",
                "hoodie.datasource.write.hive_style_partitioning", "true",
                "hoodie.datasource.write.partitionpath.urlencode", "true",
                "hoodie.upsert.shuffle.parallelism", "1"));
    for (int i = 0; i < more.length; i += 2) {
      options.put(more[i], more[i + 1]);
    }
    return options;
  }

  @Test
  void aTableWithAFeatureOfLaterLinesIsRefused() throws IOException {
    db.sql("CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id");
    Files.writeString(
        db.location("t").resolve(".hoodie/hudi-sql/settings-0000000099.properties"),
        "hudi-sql.created=true\nhudi-sql.format=3\nhudi-sql.features=identity-columns\n");

    assertThat(db.error("INSERT INTO t VALUES (2)")).contains("uses identity-columns");
    assertThat(db.error("SELECT id FROM t")).contains("uses identity-columns");
  }

  @OnBothTableTypes
  void stockUpsertsIntoOurTableAndWeKeepItsMetadata(TableType type) {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', preCombineField='ts', "
            + type.property()
            + ") AS "
            + rows("4", "ours", 1));
    db.sql("DELETE FROM t WHERE id = 1");
    db.sql("INSERT INTO t " + rows("1, 2", "back", 1));
    stock.save(rows("1, 3", "stock", 2), db.location("t"), job(type, "hoodie.index.type", "BLOOM"));
    db.sql("UPDATE t SET v = 'updated' WHERE id = 2");
    db.sql("INSERT INTO t " + rows("9, 10", "new", 1));

    List<String> expected = List.of("0|ours|0", "1|stock|1", "2|updated|2", "3|ours|3", "9|new|9");
    assertThat(db.rows("SELECT id, v, items[0].k FROM t")).isEqualTo(expected);
    assertThat(db.location("t").resolve(".hoodie/metadata/files")).isDirectory();
    assertThat(
            stock.rows(
                db.location("t"),
                Map.of("hoodie.metadata.enable", "true"),
                "SELECT id, v, m['m'] FROM reread"))
        .isEqualTo(expected);
    stock.assertReadsSameRows(db, "t");
  }

  @Tag("long")
  @OnBothTableTypes
  void weChangeATableOfHudisSql(TableType type) {
    String name = db.name() + "_t";
    String location = " LOCATION '" + db.folder().resolve("t") + "'";
    stock.sql(
        "CREATE TABLE "
            + name
            + " (id INT, v STRING, ts INT, p STRING) USING hudi PARTITIONED BY (p)"
            + location
            + " TBLPROPERTIES (primaryKey='id', preCombineField='ts', 'hoodie.embed.timeline.server'='false', "
            + type.property()
            + ")");
    stock.sql(
        "INSERT INTO " + name + " VALUES (1, 'a', 1, 'x'), (2, 'b', 1, 'x'), (3, 'c', 1, 'y')");
    db.sql("CREATE TABLE t USING hudi" + location);
    db.sql("INSERT INTO t VALUES (1, 'ours', 2, 'x'), (4, 'ours', 2, 'y')");
    db.sql("DELETE FROM t WHERE id = 2");
    stock.sql("REFRESH TABLE " + name);
    stock.sql("INSERT INTO " + name + " VALUES (4, 'stock', 3, 'y')");

    assertThat(db.rows("SELECT id, v FROM t")).containsExactly("1|ours", "3|c", "4|stock");
    stock.assertReadsSameRows(db, "t");
  }

  @OnBothTableTypes
  void aPayloadClassDecidesAnUpsert(TableType type) {
    db.sql(
        "CREATE TABLE t (id INT, a STRING, b STRING, ts INT) USING hudi TBLPROPERTIES (primaryKey='id', preCombineField='ts', "
            + "payloadClass='org.apache.hudi.common.model.OverwriteNonDefaultsWithLatestAvroPayload', "
            + type.property()
            + ")");
    db.sql("INSERT INTO t VALUES (1, 'a', 'b', 1), (2, 'a', 'b', 1)");
    db.sql("INSERT INTO t VALUES (1, NULL, 'new', 2)");
    db.sql("UPDATE t SET a = NULL WHERE id = 2");

    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|a|new|2", "2|NULL|b|1");
    stock.assertReadsSameRows(db, "t");
  }
}
