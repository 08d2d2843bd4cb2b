package io.hudisql.spark.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What statements write into the record index, as Hudi's own reader finds it. */
class RecordIndexTest {
  private static final List<String> PARTITIONS = List.of("part=a", "part=b", "part=c");

  /** Within a partition, Hudi looks for all keys in the file group of the first. */
  private static final Collection<List<String>> KEYS =
      IntStream.range(0, 300)
          .mapToObj(Integer::toString)
          .collect(
              Collectors.groupingBy(
                  key -> HoodieTableMetadataUtil.mapRecordKeyToFileGroupIndex(key, 3)))
          .values();

  private final TestDatabase db = new TestDatabase();

  @ParameterizedTest
  @CsvSource({"cow, GLOBAL_RECORD_LEVEL_INDEX", "mor, RECORD_LEVEL_INDEX"})
  void hasEachLiveKeyAndNoOther(String type, String index) throws Exception {
    db.sql(
        """
        CREATE TABLE t (id INT, n INT, part STRING) USING hudi PARTITIONED BY (part) LOCATION '%s'
        TBLPROPERTIES (primaryKey = 'id', type = '%s', 'hoodie.index.type' = '%s',
          'hoodie.metadata.record.level.index.min.filegroup.count' = '3')\
        """
            .formatted(db.folder(), type, index));
    for (String statement :
        List.of(
            "INSERT INTO t SELECT id, 0, IF(id % 2 = 0, 'a', 'b') FROM range(100)",
            "UPDATE t SET n = 1 WHERE id % 3 = 0",
            "DELETE FROM t WHERE id % 10 = 1",
            "INSERT INTO t VALUES (11, 2, 'a'), (150, 2, 'b')",
            "UPDATE t SET part = 'b' WHERE id IN (2, 4)",
            "UPDATE t SET id = IF(id = 6, 8, IF(id = 8, 6, id + 200)) WHERE id IN (6, 8, 10)",
            """
            MERGE INTO t USING (SELECT id FROM range(95, 105)) s ON t.id = s.id
            WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, n, part) VALUES (s.id, 3, 'b')\
            """,
            "UPDATE t SET part = 'c' WHERE id < 20")) {
      db.sql(statement);
      assertThat(isRecordedByUs()).as(statement).isTrue();
      assertThat(indexed(index)).as(statement).containsExactlyInAnyOrderElementsOf(stored());
    }
    // Hudi's writer goes on from there.
    db.sql("INSERT OVERWRITE t PARTITION (part = 'a') SELECT id + 250, 4 FROM range(20)");
    assertThat(isRecordedByUs()).isFalse();
    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(indexed(index)).containsExactlyInAnyOrderElementsOf(stored());
    assertThat(db.rows("SELECT count(*) FROM t WHERE id IN (3, 4, 5, 6, 150, 250, 251, 252)"))
        .containsExactly("8");
  }

  @ParameterizedTest
  @CsvSource({"mor, GLOBAL_RECORD_LEVEL_INDEX", "cow, RECORD_LEVEL_INDEX"})
  void isBuiltForTheRowsThatATableHas(String type, String index) throws Exception {
    db.sql(
        """
        CREATE TABLE t (id INT, n INT, part STRING) USING hudi PARTITIONED BY (part) LOCATION '%s'
        TBLPROPERTIES (primaryKey = 'id', type = '%s',
          'hoodie.metadata.record.level.index.min.filegroup.count' = '3')\
        """
            .formatted(db.folder(), type));
    db.sql("INSERT INTO t SELECT id, 0, IF(id = 0, 'c', IF(id % 2 = 0, 'a', 'b')) FROM range(100)");
    db.sql("DELETE FROM t WHERE id % 10 = 1");
    // As a build that was killed leaves it.
    Path folder = Files.createDirectory(db.folder().resolve(".hoodie/metadata/record_index"));
    Files.writeString(folder.resolve("record-index-0077-0_0-1-1_20200101000000000.hfile"), "half");
    for (String statement :
        List.of(
            "CREATE INDEX record_index ON t (id) OPTIONS (isPartitioned = '%s')"
                .formatted(!index.startsWith("GLOBAL")),
            "INSERT INTO t SELECT id, 1, 'c' FROM range(200, 230)",
            "DELETE FROM t WHERE id % 10 = 2",
            "REFRESH INDEX record_index ON t",
            "INSERT OVERWRITE t PARTITION (part = 'a') SELECT id + 250, 4 FROM range(20)",
            "VACUUM t RETAIN 0 HOURS")) {
      db.sql(statement);
      assertThat(indexed(index)).as(statement).containsExactlyInAnyOrderElementsOf(stored());
    }
  }

  @Test
  void logsThatARollbackHasMissedAreErased() throws Exception {
    db.sql(
        """
        CREATE TABLE t (id INT PRIMARY KEY) USING hudi LOCATION '%s'
        TBLPROPERTIES ('hoodie.index.type' = 'GLOBAL_RECORD_LEVEL_INDEX')\
        """
            .formatted(db.folder()));
    db.sql("INSERT INTO t VALUES (1)");
    db.sql("INSERT INTO t VALUES (2)");
    String version = db.rows("SELECT max(version) FROM (DESCRIBE HISTORY t)").get(0);
    Path log;
    try (Stream<Path> files = Files.list(db.folder().resolve(".hoodie/metadata/record_index"))) {
      log =
          files
              .filter(file -> file.toString().matches(".*" + version + "\\.log\\.2_[\\d-]+"))
              .findAny()
              .get();
    }
    byte[] keys = Files.readAllBytes(log);
    db.sql("CALL rollback_to_instant('t', '" + version + "')");
    // As Hudi's rollback of a killed write leaves it.
    Files.write(log, keys);

    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(log).doesNotExist();
    assertThat(indexed("GLOBAL")).isEqualTo(stored());
  }

  /** Hudi's writer gives its logs the numbers of a Spark task. */
  private boolean isRecordedByUs() throws IOException {
    String version = db.rows("SELECT max(version) FROM (DESCRIBE HISTORY t)").get(0);
    try (Stream<Path> files = Files.list(db.folder().resolve(".hoodie/metadata/files"))) {
      return files.anyMatch(file -> file.toString().endsWith(version + ".log.1_0-0-0"));
    }
  }

  private List<String> stored() {
    return db.rows(
        "SELECT _hoodie_record_key, _hoodie_partition_path, split(_hoodie_file_name, '_')[0] FROM"
            + " t");
  }

  private List<String> indexed(String index) throws Exception {
    HoodieTableMetaClient table = new MetadataAudit(db.folder()).table();
    List<Option<String>> scopes =
        index.startsWith("GLOBAL")
            ? List.of(Option.empty())
            : PARTITIONS.stream()
                .filter(name -> Files.exists(db.folder().resolve(name)))
                .map(Option::of)
                .toList();
    try (HoodieTableMetadata metadata =
        new HoodieBackedTableMetadata(
            new HoodieLocalEngineContext(table.getStorageConf()),
            table.getStorage(),
            HoodieMetadataConfig.newBuilder().enable(true).build(),
            db.folder().toString())) {
      return scopes.stream()
          .flatMap(
              scope ->
                  KEYS.stream()
                      .flatMap(
                          some ->
                              metadata
                                  .readRecordIndexLocationsWithKeys(
                                      HoodieListData.eager(some), scope)
                                  .collectAsList()
                                  .stream()))
          .map(
              entry ->
                  String.join(
                      "|",
                      entry.getLeft(),
                      entry.getRight().getPartitionPath(),
                      entry.getRight().getFileId()))
          .toList();
    }
  }
}
