package io.hudisql.spark.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hudi.common.fs.FSUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No damaged file reads as fewer rows, and each error names the file. */
class DamagedFilesTest {
  private static final Map<String, UnaryOperator<byte[]>> HARMS =
      new TreeMap<>(
          Map.of(
              "emptied", bytes -> new byte[0],
              "cut", bytes -> Arrays.copyOf(bytes, bytes.length / 2),
              "lengthened", bytes -> Arrays.copyOf(bytes, bytes.length + 1),
              "zeroed", bytes -> new byte[bytes.length]));

  private final TestDatabase db = new TestDatabase();
  private final Path folder = db.folder().resolve("t");

  private void create(String location, String properties) {
    db.sql(
        "CREATE TABLE t USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', %s) AS SELECT id, 'old' AS v FROM range(0, 9, 1, 1)"
            .formatted(location, properties));
    db.sql("UPDATE t SET v = 'new' WHERE id = 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyReadRefusesADamagedFile(boolean onObjectStore) throws IOException {
    CountingStore.Log store = new CountingStore.Log(db.spark());
    create(onObjectStore ? store.locationOf(folder) : folder.toString(), "type='mor'");
    for (Path file : List.of(newest(".*\\.log\\.[^.]*"), newest(".*\\.parquet"))) {
      byte[] whole = Files.readAllBytes(file);
      store.forgetContents();
      for (Map.Entry<String, UnaryOperator<byte[]>> harm : HARMS.entrySet()) {
        overwrite(file, harm.getValue().apply(whole));
        assertRefused(file, "SELECT * FROM t");
        assertReported(file);
      }
      Files.delete(file);
      assertRefused(file, "SELECT * FROM t");
      overwrite(file, new byte[0]);
      assertRefused(file, "OPTIMIZE t");
      assertRefused(file, "UPDATE t SET v = 'newer' WHERE id = 2");
      overwrite(file, whole);
    }
    assertThat(db.rows("SELECT id FROM t WHERE v = 'new'")).containsExactly("1");
    assertThat(db.rows("CHECK TABLE t")).contains("files|ok|all are whole");
  }

  @Test
  void aChangedValueFailsItsPagesChecksum() throws IOException {
    create(folder.toString(), "type='cow', 'hoodie.parquet.compression.codec'='uncompressed'");
    Path file = newest(".*\\.parquet");
    overwrite(
        file, Files.readString(file, ISO_8859_1).replaceFirst("new", "now").getBytes(ISO_8859_1));
    assertRefused(file, "SELECT * FROM t");
    assertRefused(file, "INSERT INTO t VALUES (100, 'more')");
    assertReported(file);
  }

  @Test
  void beforeVersion8OnlyATornBlockThatNoCommitCoversIsPassedOver() throws IOException {
    create(folder.toString(), "type='mor', 'hoodie.write.table.version'='6'");
    Path log = newest(".*\\.log\\.[^.]*");
    byte[] whole = Files.readAllBytes(log);
    overwrite(log, whole);
    Files.write(log, Arrays.copyOf(whole, 40), StandardOpenOption.APPEND);
    assertThat(db.rows("SELECT id FROM t WHERE v = 'new'")).containsExactly("1");

    whole[whole.length - 1]++;
    overwrite(log, whole);
    assertRefused(log, "SELECT * FROM t");
    overwrite(log, new byte[0]);
    assertRefused(log, "SELECT * FROM t");
  }

  @Test
  void checkTableHoldsChangeFilesToTheirLength() throws IOException {
    create(folder.toString(), "type='cow', 'hoodie.table.cdc.enabled'='true'");
    Path changes = newest(".*\\.cdc");
    overwrite(changes, new byte[0]);
    assertReported(changes);
  }

  private void assertRefused(Path file, String statement) {
    assertThat(db.error(statement)).contains("HUDI_FILE_DAMAGED", file.getFileName().toString());
  }

  private void assertReported(Path file) {
    assertThat(db.rows("CHECK TABLE t"))
        .anyMatch(
            row -> row.startsWith("files|problem|") && row.contains(file.getFileName().toString()));
  }

  private Path newest(String name) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(
              file ->
                  file.getFileName().toString().matches(name) && !file.toString().endsWith(".crc"))
          .max(Comparator.comparing(file -> FSUtils.getCommitTime(file.getFileName().toString())))
          .orElseThrow();
    }
  }

  /** Also removes Hadoop's checksums, which only a local disk has. */
  private static void overwrite(Path file, byte[] bytes) throws IOException {
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
    Files.write(file, bytes);
  }
}
