package io.hudisql.spark.clone;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A clone has its source's rows, whichever form Parquet's writers gave them. */
@Tag("long")
class ParquetFormsTest {
  private static final String ROWS =
      """
      SELECT id, md5(string(id)) AS text, IF(id %% 3 = 0, NULL, 'n' || id %% 7) AS few, id %% 5 = 0 AS flag,
        CAST(id %% 100 AS TINYINT) AS tiny, CAST(400 - id / 7 AS DECIMAL(9, 2)) AS price, CAST(id %% 9 - 4 AS DECIMAL(12, 2)) AS rate,
        CAST(id AS DECIMAL(30, 2)) AS big,
        IF(id %% 999 = 1, double('NaN'), id / 2) AS real, timestamp_micros((id - 100) * 1000003) AS at,
        date_add(DATE'%s', int(id %% 400)) AS day, named_struct('a', id, 'b', IF(id %% 2 = 0, NULL, array(id, id))) AS s,
        slice(array(struct(id AS n), NULL, struct(1L AS n)), 1, int(id %% 4)) AS l, sequence(0, id %% 3) AS plain,
        map('k', id) AS m, map(id, 'v') AS listed, int(id DIV 3000) AS p
      FROM range(%d, %d, 1, 1)""";

  private final TestDatabase database = new TestDatabase();
  private final Path source = database.folder().resolve("a source, 100%");
  private int written;

  @Test
  void pagesAreCopiedFromFilesOfEveryForm() {
    write("2020-01-01", Map.of());
    write("2020-01-01", Map.of("compression", "gzip"));
    write("2020-01-01", Map.of("parquet.writer.version", "v2"));
    database.sql("SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS");
    database.sql("SET spark.sql.parquet.datetimeRebaseModeInWrite=CORRECTED");
    write("1500-01-01", Map.of("compression", "zstd"));
    database.sql("SET spark.sql.parquet.writeLegacyFormat=true");
    database.sql("SET spark.sql.parquet.datetimeRebaseModeInWrite=LEGACY");
    write("1500-01-01", Map.of());

    cloneSource("primaryKey='id'");

    assertThat(shareCopied()).isGreaterThan(0.2);
    database.sql("CREATE TABLE again CLONE t");
    assertHasSourcesRows("again");
    database.sql("DELETE FROM t WHERE id % 200 > 0");
    database.sql("ALTER TABLE t DROP COLUMN listed");
    StockHudi.current().assertReadsSameRows(database, "t", "few = 'n1' AND real > 100");
  }

  @Test
  void largeFilesAreCutBetweenRowGroups() {
    write("2020-01-01", Map.of());

    cloneSource("'hoodie.parquet.max.file.size'='30000'");

    assertThat(shareCopied()).isGreaterThan(0.3);
    assertThat(new TableFolder(database.location("t")).baseFiles()).hasSizeGreaterThan(3);
    assertThat(database.rows("SELECT count(DISTINCT _hoodie_record_key) FROM t"))
        .containsExactly("6000");
  }

  @Test
  void filesThatSpanTheClonesPartitionsGoByRows() {
    write("2020-01-01", Map.of());

    database.sql(
        "CREATE TABLE t CLONE parquet.`%s` USING hudi PARTITIONED BY (flag)".formatted(source));

    assertHasSourcesRows("t");
    assertThat(new TableFolder(database.location("t")).baseFiles()).hasSize(2);
  }

  @Test
  void keysPartitionsAndConstraintsAreDecodedFromAnyColumn() {
    write("2020-01-01", Map.of());
    String checked = "primaryKey='at,price,tiny', 'hudi-sql.constraint.c'='id BETWEEN p AND %d'";

    assertThat(
            database.error(
                "CREATE TABLE t CLONE parquet.`%s` USING hudi TBLPROPERTIES (%s)"
                    .formatted(source, checked.formatted(5998))))
        .contains("HUDI_CHECK_VIOLATION");
    cloneSource(checked.formatted(5999));
    database.sql(
        "CREATE TABLE selected USING hudi PARTITIONED BY (p) TBLPROPERTIES (%s) AS SELECT * FROM parquet.`%s`"
            .formatted(checked.formatted(5999), source));

    assertThat(shareCopied()).isGreaterThan(0.2);
    String keys = "SELECT bit_xor(xxhash64(id, _hoodie_record_key, _hoodie_partition_path)) FROM ";
    assertThat(database.rows(keys + "t")).isEqualTo(database.rows(keys + "selected"));
  }

  @Test
  void aTextKeysPagesServeForTheRecordKey() {
    write("2020-01-01", Map.of());
    write("2020-01-01", Map.of("compression", "gzip"));
    write("2020-01-01", Map.of("parquet.writer.version", "v2"));
    cloneSource("primaryKey='id'");
    double withNumbers = shareCopied();
    database.sql("DROP TABLE t");

    cloneSource("primaryKey='text'");

    assertThat(shareCopied()).isGreaterThan(withNumbers);
    assertThat(database.rows("SELECT count(*) FROM t WHERE _hoodie_record_key = text"))
        .containsExactly("18000");
    assertThat(database.error("INSERT INTO t SELECT * FROM t WHERE id = 7"))
        .contains("HUDI_DUPLICATE_KEY");
  }

  private void write(String firstDay, Map<String, String> options) {
    database
        .spark()
        .sql(ROWS.formatted(firstDay, written, written + 6000))
        .write()
        .options(options)
        .option("parquet.block.size", 60_000)
        .option("parquet.page.row.count.limit", 300)
        .partitionBy("p")
        .mode("append")
        .parquet(source.toString());
    written += 6000;
  }

  private void cloneSource(String properties) {
    database.sql(
        "CREATE TABLE t CLONE parquet.`%s` USING hudi TBLPROPERTIES (%s)"
            .formatted(source, properties));
    assertHasSourcesRows("t");
  }

  private void assertHasSourcesRows(String table) {
    for (String query :
        List.of(
            "SELECT count(*), bit_xor(xxhash64(to_json(struct(*)))) FROM %s",
            "SELECT min(text), max(text), min(real), max(real), min(day), count(few) FROM %s",
            "SELECT min(price), max(price), min(rate), min(at), max(at) FROM %s",
            "SELECT id FROM %s WHERE price = -1 OR at = timestamp_micros(-1000003)")) {
      assertThat(database.rows(query.formatted(table)))
          .isEqualTo(database.rows(query.formatted("parquet.`" + source + "`")));
    }
  }

  private double shareCopied() {
    return Double.parseDouble(
        database
            .rows(
                "SELECT double(metrics.bytes_copied) / double(metrics.bytes_written) FROM (DESCRIBE HISTORY t)")
            .get(0));
  }
}
