package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.HudiJob;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.crypto.keytools.PropertiesDrivenCryptoFactory;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What comes into a table's {@code metadata} folder, and when it goes. */
class IcebergFolderTest {
  private static final String ON = "'hudi-sql.iceberg'='true'";

  private final TestDatabase db = new TestDatabase();

  private void create(String more) {
    db.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id', type='mor'%s) AS SELECT id, 0 AS v FROM range(3)"
            .formatted(more));
  }

  private List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(db.location("t").resolve(folder))) {
      return all.filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
          .sorted()
          .toList();
    }
  }

  @Test
  void earlierVersionsStayForADay() throws IOException {
    create(", " + ON);
    db.sql("UPDATE t SET v = 1 WHERE id = 1");
    List<Path> first = files("metadata");
    db.sql("OPTIMIZE t");
    List<Path> old = files("metadata");
    db.sql("VACUUM t");
    assertThat(files("metadata")).isEqualTo(old);

    for (Path file : old) {
      Duration age = Duration.ofHours(first.contains(file) ? 26 : 25);
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    }
    db.sql("DELETE FROM t WHERE id = 2");
    db.sql("VACUUM t");
    assertThat(files("metadata"))
        .containsAll(old.stream().filter(file -> !first.contains(file)).toList())
        .filteredOn(first::contains)
        .singleElement()
        .matches(file -> file.endsWith("version-hint.text"));
  }

  @Test
  void aTableWithoutCopiesIsSweptWithoutReadingItsManifests() throws IOException {
    create(", " + ON);
    Path written = files("metadata").stream().filter(IcebergFolderTest::isManifest).findAny().get();
    db.sql("ALTER TABLE t ADD COLUMN w INT");
    Files.writeString(written, "unreadable");
    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(files("metadata")).hasSize(4).contains(written);
  }

  private static boolean isManifest(Path file) {
    return file.toString().endsWith("-m0.avro");
  }

  @Test
  void otherReleasesAreKeptOutOnlyWhileItIsOn() throws IOException {
    create("");
    assertThat(db.location("t").resolve("metadata")).doesNotExist();
    db.sql("ALTER TABLE t SET TBLPROPERTIES (" + ON + ")");
    assertThat(settings()).content().contains("hudi-sql.format=3", "features=iceberg");

    db.sql(
        "ALTER TABLE hudi.`%s` UNSET TBLPROPERTIES ('hudi-sql.iceberg')"
            .formatted(db.location("t")));
    db.sql("UPDATE t SET v = 1");
    assertThat(settings()).content().contains("hudi-sql.format=2");
    assertThat(db.location("t").resolve("metadata")).doesNotExist();
  }

  @Test
  void aTableAtAnEarlierOnesPlaceUsesNoPathAgain() throws IOException {
    create(", " + ON);
    List<Path> earlier = files("metadata");
    db.sql("DROP TABLE t");
    create(", " + ON);
    assertThat(files("metadata")).hasSameSizeAs(earlier).filteredOn(earlier::contains).hasSize(1);
  }

  private Path settings() throws IOException {
    List<Path> own = files(".hoodie/hudi-sql");
    return own.get(own.size() - 1);
  }

  @Test
  void anotherWritersMetadataIsLeftAlone() throws IOException {
    create("");
    Path theirs =
        Files.createDirectory(db.location("t").resolve("metadata")).resolve("v2.metadata.json");
    Files.writeString(theirs, "{}");
    assertThat(db.error("ALTER TABLE t SET TBLPROPERTIES (" + ON + ")"))
        .contains("HUDI_UNSUPPORTED_FEATURE", "another writer");
    db.sql("VACUUM t RETAIN 0 HOURS");
    assertThat(files("metadata")).containsExactly(theirs);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void encryptedFilesAreRefusedBeforeAnythingChanges(boolean plainFooter) throws IOException {
    create(", 'hoodie.metadata.enable'='false'");
    Path base =
        files("").stream().filter(file -> file.toString().endsWith(".parquet")).findAny().get();
    MessageType schema = MessageTypeParser.parseMessageType("message t { optional int64 id; }");
    FileEncryptionProperties.Builder keys =
        FileEncryptionProperties.builder("sixteen letters.".getBytes(StandardCharsets.UTF_8));
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(base.toUri()))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema)
            .withEncryption((plainFooter ? keys.withPlaintextFooter() : keys).build())
            .build()) {
      out.write(new SimpleGroup(schema).append("id", 1L));
    }
    Path folder = db.location("t");
    Path moved = Files.move(folder, db.folder().resolve("moved"));

    for (String statement :
        List.of(
            "ALTER TABLE hudi.`%s` SET TBLPROPERTIES (%s)",
            "CREATE TABLE u USING hudi LOCATION '%s' TBLPROPERTIES (%s)")) {
      assertThat(db.error(statement.formatted(moved, ON)))
          .contains("HUDI_UNSUPPORTED_FEATURE", "encrypted Parquet files");
    }
    assertThat(db.rows("SHOW TABLES LIKE 'u'")).isEmpty();
    Files.move(moved, folder);
    assertThat(settings()).content().doesNotContain("iceberg");
  }

  @Test
  void askingForEncryptionIsRefusedOnAnyTable() {
    create(", " + ON);
    db.sql("CREATE TABLE plain (id INT) USING hudi");
    assertThat(db.error("ALTER TABLE t SET TBLPROPERTIES ('parquet.encryption.footer.key'='k')"))
        .contains("HUDI_SETTING_REFUSED");
    db.sql("SET parquet.crypto.factory.class=" + PropertiesDrivenCryptoFactory.class.getName());
    db.sql("SET parquet.encryption.footer.key=k");
    for (String statement :
        List.of(
            "INSERT INTO t VALUES (7, 7)",
            "INSERT INTO plain VALUES (7)",
            "ALTER TABLE plain SET TBLPROPERTIES (" + ON + ")",
            "CREATE TABLE u (id INT) USING hudi TBLPROPERTIES (" + ON + ")",
            "CREATE TABLE u USING hudi AS SELECT 1 AS id")) {
      assertThat(db.error(statement))
          .contains("HUDI_UNSUPPORTED_OPERATION", "parquet.encryption.footer.key");
    }
    db.sql("RESET parquet.crypto.factory.class");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("3");
    assertThat(db.rows("SELECT * FROM plain")).isEmpty();
    assertThat(db.rows("SHOW TBLPROPERTIES plain")).noneMatch(row -> row.contains("iceberg"));
    assertThat(db.rows("SHOW TABLES LIKE 'u'")).isEmpty();
  }

  @Test
  void aJobMayGiveThePropertyOnlyToANewTable() {
    Path folder = db.folder().resolve("job");
    new HudiJob("SELECT 1 AS id", folder.toString(), "append", Map.of("hudi-sql.iceberg", "true"))
        .run(db.spark());
    assertThat(folder.resolve("metadata/version-hint.text")).exists();

    create("");
    assertThat(
            Failures.of(
                () ->
                    db.spark()
                        .table("t")
                        .limit(0)
                        .write()
                        .option("hudi-sql.iceberg", "true")
                        .insertInto("t")))
        .contains("hudi-sql.iceberg", "ALTER TABLE");
  }
}
