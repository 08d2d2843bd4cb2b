package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Names and map keys that Avro has no place for, in the forms that the manual gives. */
@Tag("long")
class StoredFormsTest {
  private final TestDatabase db = new TestDatabase();

  @OnBothTableTypes
  void hudiReadsAndWritesThem(TableType type) {
    db.sql(
        "CREATE TABLE t (`Order ID` INT, m MAP<INT, STRUCT<`x y`: STRING>>, `my part` STRING) USING hudi"
            + " PARTITIONED BY (`my part`) TBLPROPERTIES (primaryKey = 'Order ID', "
            + type.property()
            + ")");
    db.sql("INSERT INTO t SELECT id, map(7, struct('ours')), 'p' FROM range(1, 4)");
    Path location = db.location("t");
    StockHudi.current()
        .save(
            "SELECT 2 Order_ID_d2324255, map_entries(map(7, named_struct('x_y_19fe0dc0', 'stock'))) m, 'p' my_part_f2aa2e8c",
            location,
            Map.of(
                "hoodie.table.name", "t",
                "hoodie.datasource.write.operation", "upsert",
                "hoodie.datasource.write.hive_style_partitioning", "true",
                "hoodie.datasource.write.partitionpath.urlencode", "true"));
    db.sql("UPDATE t SET m = map(7, named_struct('x y', 'changed')) WHERE `Order ID` = 3");

    List<String> expected = List.of("1|ours|p", "2|stock|p", "3|changed|p");
    assertThat(db.rows("SELECT `Order ID`, m[7].`x y`, `my part` FROM t")).isEqualTo(expected);
    assertThat(
            StockHudi.current()
                .rows(
                    location,
                    Map.of(),
                    "SELECT Order_ID_d2324255, map_from_entries(m)[7].x_y_19fe0dc0, my_part_f2aa2e8c FROM reread"))
        .isEqualTo(expected);
  }

  @Test
  void aJobNamesThemAsItsDataFrameDoes() {
    String path = db.folder().resolve("t").toString();
    for (int time : new int[] {2, 1, 3}) {
      db.spark()
          .sql(
              "SELECT 1 `id (1)`, 1 `id.2`, 'p' `my part`, %d `seen at`, map(%<d, 0) m"
                  .formatted(time))
          .write()
          .format("hudi")
          .option("hoodie.table.name", "t")
          .option("hoodie.datasource.write.table.type", "MERGE_ON_READ")
          .option("hoodie.datasource.write.recordkey.field", "id (1), `id.2`")
          .option("hoodie.datasource.write.precombine.field", "seen at")
          .option(
              "hoodie.datasource.write.payload.class",
              "org.apache.hudi.common.model.PartialUpdateAvroPayload")
          .partitionBy("my part")
          .mode("append")
          .save(path);
    }

    db.spark().read().format("hudi").load(path).createOrReplaceTempView("loaded");
    assertThat(db.rows("SELECT `id.2`, `my part`, `seen at`, m FROM loaded"))
        .containsExactly("1|p|3|{3:0}");
  }
}
