package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Statistics and page indexes mislead neither our reader nor stock Hudi's. */
class OtherReadersTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void nanAndTheZerosAreFoundByEveryFilter() {
    db.sql(
        """
        CREATE TEMPORARY VIEW given AS SELECT id, double(text) AS d, float(text) AS f, id DIV 100 AS p FROM (
          SELECT id, CASE WHEN id < 100 THEN element_at(array('1', 'NaN', '5'), int(id % 3 + 1))
                          WHEN id < 200 THEN element_at(array('-0.0', '-1'), int(id % 2 + 1))
                          WHEN id < 300 THEN 'NaN' ELSE '0.0' END AS text FROM range(400))""");
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id') AS SELECT * FROM given");
    assertFiltersAgree();
    // Hudi builds the statistics anew, from footers.
    db.sql("REFRESH INDEX column_stats ON t");
    assertFiltersAgree();
  }

  private void assertFiltersAgree() {
    for (String condition :
        List.of(
            "d = 5",
            "f > 2 AND f < 9 AND id < 50",
            "d > 9",
            "f = float('NaN')",
            "d > double('inf')",
            "d = 0",
            "f >= 0")) {
      List<String> expected = db.rows("SELECT id FROM given WHERE " + condition);
      assertThat(expected).isNotEmpty();
      assertThat(db.rows("SELECT id FROM t WHERE " + condition))
          .as(condition)
          .hasSameElementsAs(expected);
      assertThat(
              StockHudi.current()
                  .rows(db.location("t"), Map.of(), "SELECT id FROM reread WHERE " + condition))
          .as(condition)
          .hasSameElementsAs(expected);
    }
    assertThat(db.rows("SELECT count(*) FROM t WHERE d = double('-0.0')")).containsExactly("150");
  }

  /** Parquet's own writer makes such a file, as earlier releases of ours did. */
  @Test
  void aFileWithALoneRowIsFoundAndMended() {
    String location = db.folder().resolve("t").toString();
    String rows = "SELECT id, repeat(md5(string(id)), 4) AS s FROM range(0, 20001, 1, 1)";
    StockHudi.current()
        .save(
            rows,
            Path.of(location),
            Map.of(
                "hoodie.table.name", "t",
                "hoodie.datasource.write.recordkey.field", "id",
                "hoodie.datasource.write.operation", "bulk_insert",
                "hoodie.metadata.enable", "false"));
    db.sql("CREATE TABLE t USING hudi LOCATION '" + location + "'");
    assertThat(db.rows("CHECK TABLE t"))
        .anyMatch(row -> row.matches("files.problem.1 file.*OPTIMIZE.*"));

    assertThat(db.rows("OPTIMIZE t").get(0)).startsWith("1|1|");
    assertThat(db.rows("CHECK TABLE t")).contains("files|ok|all are whole");
    assertThat(db.rows("OPTIMIZE t")).containsExactly("0|0|0|0");
    assertThat(db.rows("SELECT count(*) FROM (SELECT * FROM t INTERSECT " + rows + ")"))
        .containsExactly("20001");
  }

  @OnBothTableTypes
  void rowsKnowTheirFile(TableType type) throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', %s) AS SELECT id, 0 AS n, concat('a ', id %% 5) AS p FROM range(10)"
            .formatted(type.property()));
    db.sql("UPDATE t SET n = 1 WHERE id = 3");
    List<Row> rows =
        db.spark()
            .sql(
                "SELECT input_file_name(), input_file_block_start(), input_file_block_length(), _hoodie_partition_path FROM t")
            .collectAsList();
    assertThat(rows).hasSize(10);
    for (Row row : rows) {
      Path file = Path.of(URI.create(row.getString(0)));
      assertThat(file.getParent()).isEqualTo(db.location("t").resolve(row.getString(3)));
      assertThat(List.of(row.getLong(1), row.getLong(2))).containsExactly(0L, Files.size(file));
    }
  }
}
