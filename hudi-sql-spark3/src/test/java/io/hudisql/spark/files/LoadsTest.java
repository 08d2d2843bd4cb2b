package io.hudisql.spark.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the files of a load look like. */
class LoadsTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void countingKeysAndTheirMetaColumnsTakeAboutAByteARow() throws IOException {
    create("", "", "SELECT id FROM range(0, 60000, 1, 3)");

    assertThat(Files.size(onlyFile())).isLessThan(66_000);
    assertThat(
            db.rows(
                "SELECT count(DISTINCT _hoodie_commit_seqno), count_if(_hoodie_record_key = id) FROM t"))
        .containsExactly("60000|60000");
    StockHudi.current().assertReadsSameRows(db, "t", "id % 997 = 3");
  }

  @ParameterizedTest
  @CsvSource({"SIMPLE, 0.3", "BLOOM, 0.05"})
  void theBloomFilterGrowsWithItsFile(String index, double mostFalsePositives) throws IOException {
    create(
        "",
        ", 'hoodie.index.type'='" + index + "'",
        "SELECT concat('é', id) AS id FROM range(100)");
    assertThat(Files.size(onlyFile())).isLessThan(6000);
    int rows = 100;
    for (int more : new int[] {50, 4000, 1500}) {
      db.sql(
          "INSERT INTO t SELECT concat('é', id) FROM range(%d, %d)".formatted(rows, rows + more));
      rows += more;
      BloomFilter filter = filterOf(onlyFile());
      assertThat(IntStream.range(0, rows).filter(id -> !filter.mightContain("é" + id))).isEmpty();
      assertThat(
              IntStream.range(0, 2000).filter(id -> filter.mightContain("é-" + id)).count()
                  / 2000.0)
          .isLessThan(mostFalsePositives);
    }
  }

  @Test
  void rowsOfManyPartitionsMayComeInAnyOrder() {
    String rows = "SELECT id, IF(id < 3000, id DIV 500, id % 11) AS p FROM range(0, 6000, 1, 5)";
    create("PARTITIONED BY (p)", "", rows);

    assertThat(
            db.rows(
                "SELECT count(DISTINCT _hoodie_file_name), count(DISTINCT _hoodie_commit_seqno), count(*) FROM t"))
        .containsExactly("11|6000|6000");
    assertThat(db.rows(rows + " EXCEPT SELECT id, substr(_hoodie_partition_path, 3) + 0 FROM t"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"IF(id = 150000, id - 1, id)", "IF(id = 7, xxhash64(299999L), xxhash64(id))"})
  void oneRepeatedKeyIsFoundAmongMany(String key) {
    assertThatThrownBy(() -> create("", "", "SELECT " + key + " AS id FROM range(0, 300000, 1, 2)"))
        .hasMessageContaining("HUDI_DUPLICATE_KEY");
  }

  @Test
  void keysAreSpelledAsHudiDoes() {
    db.sql(
        """
        CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='n,s') AS SELECT * FROM VALUES
          (-9223372036854775808L, 'a_b'), (0L, ''), (10L, NULL), (NULL, 'é'), (-7L, 'x,y') AS v (n, s)
        """);

    assertThat(db.rows("SELECT _hoodie_record_key FROM t"))
        .containsExactlyInAnyOrder(
            "n:-9223372036854775808,s:a_b",
            "n:0,s:__empty__",
            "n:10,s:__null__",
            "n:__null__,s:é",
            "n:-7,s:x,y");
  }

  @ParameterizedTest
  @CsvSource({"hoodie.parquet.max.file.size, 2", "hoodie.parquet.small.file.limit, 1"})
  void aFewRowsDoNotCopyALargeFileUnlessItIsDeclaredSmall(String setting, int files) {
    create(
        "",
        ", '" + setting + "'='100000000'",
        "SELECT id, transform(sequence(1, 600), i -> xxhash64(id, i)) AS noise FROM range(1000)");
    db.sql("INSERT INTO t VALUES (-1, NULL)");
    db.sql("INSERT INTO t VALUES (-2, NULL)");

    assertThat(db.rows("SELECT DISTINCT _hoodie_file_name FROM t")).hasSize(files);
  }

  @Test
  void nestedValuesThatFitAreNotBuiltAnew() {
    String rows =
        "SELECT id, map('k', array(named_struct('s', concat('é', id)), NULL)) AS m FROM range(%d, %d)";
    create("", "", rows.formatted(0, 2));
    db.sql("INSERT INTO t " + rows.formatted(2, 3));

    assertThat(String.join("", db.rows("EXPLAIN INSERT INTO t " + rows.formatted(3, 4))))
        .contains("Range")
        .doesNotContain("lambda");
    assertThat(db.rows("SELECT m.k[0].s, size(m.k) FROM t"))
        .containsExactlyInAnyOrder("é0|2", "é1|2", "é2|2");
  }

  @Test
  void aFirstUpsertReadsItsRowsOnceAndKeepsTheNewestOfEachKey() {
    String rows = "SELECT id %% %d AS id, id DIV 4 %% 2 AS ts, id AS n FROM range(0, 12, 1, 3)";
    create("", ", orderingFields='ts'", rows.formatted(2));
    assertThat(db.rows("SELECT * FROM t")).containsExactlyInAnyOrder("0|1|6", "1|1|7");

    assertThat(db.rows("INSERT OVERWRITE t " + rows.formatted(9))).containsExactly("9|0|0|9|3");
    assertThat(db.rows("SELECT n FROM t WHERE id < 4"))
        .containsExactlyInAnyOrder("9", "10", "11", "3");
    assertThat(String.join("", db.rows("EXPLAIN INSERT OVERWRITE t " + rows.formatted(9))))
        .contains("Range")
        .doesNotContain("ExistingRDD");
  }

  @Tag("long")
  @Test
  void hudisBloomIndexFindsEachKeyOfAFileThatHasGrown() {
    String rows = "SELECT md5(string(id)) AS id, %d AS v FROM range(%d, %d)";
    create("", "", rows.formatted(0, 0, 100));
    db.sql("INSERT INTO t " + rows.formatted(0, 100, 3000));
    db.sql("INSERT INTO t " + rows.formatted(0, 3000, 3100));

    StockHudi.current()
        .save(
            rows.formatted(1, 0, 3200),
            db.location("t"),
            Map.of("hoodie.index.type", "BLOOM", "hoodie.datasource.write.operation", "upsert"));

    db.sql("REFRESH TABLE t");
    assertThat(db.rows("SELECT count(*), sum(v) FROM t")).containsExactly("3200|3200");
  }

  private void create(String partitioning, String properties, String query) {
    db.sql(
        "CREATE TABLE t USING hudi %s TBLPROPERTIES (primaryKey='id'%s) AS %s"
            .formatted(partitioning, properties, query));
  }

  private Path onlyFile() {
    List<String> names = db.rows("SELECT DISTINCT _hoodie_file_name FROM t");
    assertThat(names).hasSize(1);
    return db.location("t").resolve(names.get(0));
  }

  private static BloomFilter filterOf(Path file) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
      Map<String, String> footer = reader.getFileMetaData().getKeyValueMetaData();
      return BloomFilterFactory.fromString(
          footer.get("org.apache.hudi.bloomfilter"), footer.get("hoodie_bloom_filter_type_code"));
    }
  }
}
