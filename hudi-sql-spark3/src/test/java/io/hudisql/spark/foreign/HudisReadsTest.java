package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.format.HudiFormat;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our reader gives what Hudi's gives under its options, and in its functions. */
class HudisReadsTest {
  private static final String OURS = HudiFormat.class.getName();
  private static final String HUDIS = "org.apache.hudi.DefaultSource";
  private static final String TYPE = "hoodie.datasource.query.type";
  private static final String BEGIN = "hoodie.datasource.read.begin.instanttime";
  private static final String END = "hoodie.datasource.read.end.instanttime";

  private final TestDatabase db = new TestDatabase();
  private final List<String> versions = new ArrayList<>();

  @Test
  void queryTypesOverLogs() {
    queryTypes(TableType.MOR, 9);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"COW, 9", "COW, 6", "MOR, 6"})
  void queryTypes(TableType type, int version) {
    fill(type.property() + ", 'hoodie.write.table.version'='" + version + "'");
    assertSame(Map.of());
    assertSame(Map.of(TYPE, "read_optimized"));
    assertSame(Map.of("hoodie.datasource.merge.type", "skip_merge"));
    assertSame(Map.of("as.of.instant", versions.get(1)));
    db.sql("SET TIME ZONE 'Asia/Tokyo'");
    String spelled =
        versions.get(0).replaceAll("(....)(..)(..)(..)(..)(..)(...)", "$1-$2-$3 $4:$5:$6.$7");
    assertSame(Map.of("as.of.instant", spelled));
    assertSame(Map.of(TYPE, "incremental", BEGIN, "000", END, completionOf(1, version)));
    // From version 8 the bounds are times of completion, so this includes the commit that it names.
    assertSame(Map.of(TYPE, "incremental", BEGIN, versions.get(1)));
  }

  @Tag("long")
  @OnBothTableTypes
  void functions(TableType type) {
    fill(type.property() + ", 'hoodie.index.type'='RECORD_INDEX'");
    String option = "hoodie.datasource.read.";
    assertSame(
        db.spark().sql("SELECT * FROM hudi_query_timeline('t')"),
        read(HUDIS, Map.of(option + "table.valued.function.timeline.relation", "true")));
    for (String pattern : List.of("*", "p=y")) {
      assertSame(
          db.spark().sql("SELECT * FROM hudi_filesystem_view('t', '" + pattern + "')"),
          read(
              HUDIS,
              Map.of(
                  option + "create.filesystem.relation",
                  "true",
                  option + "table.valued.function.filesystem.relation.subpath",
                  pattern)));
    }
    assertSame(
        db.spark().sql("SELECT * FROM hudi_metadata('t')"),
        db.spark().read().format(HUDIS).load(db.location("t") + "/.hoodie/metadata"));
  }

  @Test
  void anIncrementalQueryTakesFiltersAndAPattern() {
    fill("type='cow'");
    String option = "hoodie.datasource.read.incr.";
    Map<String, String> options =
        Map.of(
            TYPE,
            "incremental",
            BEGIN,
            "000",
            option + "filters",
            "id > 1,id < 9",
            option + "path.glob",
            "/p=x/*");
    assertThat(QueryResult.of(db.spark().read().options(options).table("t").select("id")).rows())
        .containsExactly("5");
  }

  @Test
  void aPathTakesVersionsRenamesAndPartitions() {
    fill("type='cow'");
    db.sql("ALTER TABLE t RENAME COLUMN v TO w");
    db.sql("ALTER TABLE t ADD COLUMN v STRING");
    assertThat(rows(read(OURS, Map.of()).where("id = 1").select("w", "v")))
        .containsExactly("a2|NULL");
    assertThat(
            rows(
                read(OURS, Map.of("versionAsOf", versions.get(0)))
                    .select("_hoodie_record_key", "v")))
        .containsExactlyInAnyOrder("1|a", "2|b", "3|c", "4|d");
    Map.of("/*/*", "1 3 4 5", "/p=x", "1 5", "/p={y,z}/*.parquet", "3 4")
        .forEach(
            (inside, ids) ->
                assertThat(
                        rows(
                            db.spark()
                                .read()
                                .format(OURS)
                                .load(db.location("t") + inside)
                                .select("id")))
                    .containsExactlyInAnyOrder(ids.split(" ", -1)));
    assertThat(Failures.of(() -> db.spark().read().format(OURS).load(db.location("t") + "/p=w")))
        .contains("HUDI_NOT_A_TABLE", "p=w");
  }

  @Test
  void anOptionThatOnlyHudiHeedsGoesToTheBundle() {
    db.sql("CREATE TABLE t USING hudi AS SELECT 1 id");
    String timeline = "hoodie.datasource.read.table.valued.function.timeline.relation";
    assertThat(read(OURS, Map.of(timeline, "true")).columns()).startsWith("Timestamp");
    for (String passedOver :
        List.of("versionAsOf", "version_as_of", "hoodie.datasource.query.typ")) {
      assertThat(Failures.of(() -> read(OURS, Map.of(timeline, "true", passedOver, "1"))))
          .contains("HUDI_SETTING_REFUSED");
    }
  }

  private static List<String> rows(Dataset<Row> rows) {
    return QueryResult.of(rows).rows();
  }

  @Test
  void cachesOfEveryNameFollowAWriteAndALoadedPathDoesNot() {
    fill("type='cow'");
    db.sql(
        "CREATE TABLE t_ro USING hudi OPTIONS ('hoodie.query.as.ro.table'='true') LOCATION '%s'"
            .formatted(db.location("t")));
    List<Dataset<Row>> cached =
        List.of(db.spark().table("hudi.`" + db.location("t") + "`"), db.spark().table("t_ro"));
    Dataset<Row> loaded = read(OURS, Map.of());
    cached.forEach(rows -> assertThat(rows.cache().count()).isEqualTo(4));
    db.sql("DELETE FROM t WHERE id = 1");
    cached.forEach(rows -> assertThat(rows.count()).isEqualTo(3));
    cached.forEach(Dataset::unpersist);
    assertThat(loaded.count()).isEqualTo(4);
  }

  @Tag("long")
  @Test
  void skipMergeGivesEveryBlockOfALog() throws IOException {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor', 'hoodie.write.table.version'='6', 'hoodie.metadata.enable'='false') AS SELECT id, 0 v FROM range(3)");
    db.sql("UPDATE t SET v = 1 WHERE id = 1");
    db.sql("UPDATE t SET v = 2 WHERE id = 1");
    db.sql("DELETE FROM t WHERE id = 1");
    // On HDFS, Hudi 0.x appends to a log. Here the later blocks stay in logs of their own too.
    List<Path> logs;
    try (Stream<Path> files = Files.list(db.location("t"))) {
      logs = files.filter(file -> file.toString().matches(".*\\.log\\.[\\d_-]+")).sorted().toList();
    }
    for (Path later : logs.subList(1, 3)) {
      Files.write(logs.get(0), Files.readAllBytes(later), StandardOpenOption.APPEND);
    }
    Files.deleteIfExists(logs.get(0).resolveSibling("." + logs.get(0).getFileName() + ".crc"));
    Map<String, String> unmerged = Map.of("hoodie.datasource.merge.type", "skip_merge");

    assertThat(read(OURS, unmerged).where("id = 1").select("v").as(Encoders.INT()).collectAsList())
        .containsExactlyInAnyOrder(0, 1, 2, 2);
    assertSame(unmerged);
  }

  private void fill(String properties) {
    db.sql(
        "CREATE TABLE t (p STRING, id INT, v STRING) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', %s)"
            .formatted(properties));
    for (String statement :
        List.of(
            "INSERT INTO t VALUES ('x', 1, 'a'), ('x', 2, 'b'), ('y', 3, 'c'), ('z', 4, 'd')",
            "UPDATE t SET v = 'a2' WHERE id = 1",
            "DELETE FROM t WHERE id = 2",
            "UPDATE t SET v = 'c2' WHERE id = 3",
            "INSERT INTO t VALUES ('x', 5, 'e')")) {
      db.sql(statement);
      versions.add(db.version("t"));
    }
  }

  private String completionOf(int commit, int tableVersion) {
    return tableVersion < 8
        ? versions.get(commit)
        : db.rows(
                "SELECT completion_time FROM hudi_query_timeline('t') WHERE timestamp = '%s'"
                    .formatted(versions.get(commit)))
            .get(0);
  }

  private Dataset<Row> read(String format, Map<String, String> options) {
    return db.spark().read().format(format).options(options).load(db.location("t").toString());
  }

  private void assertSame(Map<String, String> options) {
    assertSame(read(OURS, options), read(HUDIS, options));
  }

  private static void assertSame(Dataset<Row> ours, Dataset<Row> hudis) {
    assertThat(ours.schema().catalogString()).isEqualTo(hudis.schema().catalogString());
    assertThat(ours.toJSON().collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(hudis.toJSON().collectAsList());
  }
}
