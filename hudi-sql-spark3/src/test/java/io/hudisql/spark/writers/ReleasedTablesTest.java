package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that commit 6da0faf wrote, with the statements in {@code released/6da0faf.sql}. */
class ReleasedTablesTest {
  private static final String LOAD =
      "INSERT INTO t SELECT * FROM read_new('csv', map('name', 'landing', 'path', 'viewfs://released/landing', 'schema', 'id INT, customer STRING, amount INT, part STRING'))";

  private final TestDatabase db = new TestDatabase();

  @ParameterizedTest
  @ValueSource(strings = {"cow", "mor"})
  void theyOpenWholeAndOnlyAWriteRaisesTheirFormat(String type) throws IOException {
    unpack();
    Path location = db.folder().resolve(type);
    Path landing = db.folder().resolve("landing");
    db.spark().conf().set("fs.viewfs.impl.disable.cache", true);
    db.spark()
        .conf()
        .set("fs.viewfs.mounttable.released.link./landing", landing.toUri().toString());
    List<Path> unpacked = files(location);

    db.sql("CREATE TABLE t USING hudi LOCATION '" + location + "'");
    assertReadWithHistory();
    assertThat(files(location)).isEqualTo(unpacked);
    assertThat(format(location)).isEqualTo("1");

    assertThat(TableHealth.pending(location)).hasSize(1);
    String dead = TableHealth.pending(location).get(0).requestedTime();
    assertThat(dataFilesOf(dead, location)).isNotEmpty();
    TableHealth.ageHeartbeats(location);
    db.sql("UPDATE t SET customer = 'Cyd' WHERE id = 3");
    assertThat(format(location)).isEqualTo("2");
    assertThat(dataFilesOf(dead, location)).isEmpty();
    TableHealth.assertSound(location);

    assertThat(db.error("UPDATE t SET amount = 0")).contains("positive");
    // Had the position been lost, the first file would bring this row back.
    db.sql("DELETE FROM t WHERE id = 4");
    Files.writeString(landing.resolve("second.csv"), "id,customer,amount,part\n5,Eve,50,a\n");
    db.sql(LOAD);
    assertThat(db.rows("SELECT * FROM t"))
        .containsExactly("1|Ann|11|a", "3|Cyd|30|b", "5|Eve|50|a");
    assertThat(db.rows("SHOW POSITIONS ON t")).containsExactly("landing|files|2 files");
  }

  private void assertReadWithHistory() {
    assertThat(db.rows("SELECT id, customer, amount, part FROM t"))
        .containsExactly("1|Ann|11|a", "3|Cy|30|b", "4|Dee|40|b");
    List<String[]> history =
        db.rows("DESCRIBE HISTORY t").stream()
            .map(row -> row.split("\\|", -1))
            .filter(cells -> !cells[2].equals("COMPACT"))
            .toList();
    assertThat(history)
        .extracting(cells -> cells[2])
        .containsExactly("INSERT", "UPDATE", "RENAME COLUMN", "ADD CONSTRAINT", "DELETE", "INSERT");
    assertThat(db.rows("SELECT id, name, amount FROM t VERSION AS OF " + history.get(0)[0]))
        .containsExactly("1|Ann|10", "2|Bo|20", "3|Cy|30");
    assertThat(db.rows("SELECT id, customer, amount FROM t VERSION AS OF " + history.get(3)[0]))
        .containsExactly("1|Ann|11", "2|Bo|20", "3|Cy|30");
    assertThat(db.rows("SHOW POSITIONS ON t")).containsExactly("landing|files|1 file");
  }

  private void unpack() throws IOException {
    try (ZipInputStream zip =
        new ZipInputStream(getClass().getResourceAsStream("/released/6da0faf.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = db.folder().resolve(entry.getName());
        Files.createDirectories(entry.isDirectory() ? file : file.getParent());
        if (!entry.isDirectory()) {
          Files.copy(zip, file);
        }
      }
    }
  }

  private static String format(Path location) throws IOException {
    Path latest =
        files(location.resolve(".hoodie/hudi-sql")).stream()
            .filter(file -> file.getFileName().toString().startsWith("settings-"))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    Properties settings = new Properties();
    try (InputStream content = Files.newInputStream(latest)) {
      settings.load(content);
    }
    return settings.getProperty("hudi-sql.format");
  }

  private static List<Path> dataFilesOf(String instant, Path location) throws IOException {
    return files(location).stream()
        .filter(file -> location.relativize(file).toString().matches("part=.*" + instant + ".*"))
        .toList();
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
