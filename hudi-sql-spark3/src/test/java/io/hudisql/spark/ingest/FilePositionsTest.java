package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.commit.StoredPositions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each file is loaded once, whatever happens to the files and to the table. */
class FilePositionsTest {
  private static final long TIME = 1_700_000_000_000L;

  private final TestDatabase database = new TestDatabase();
  private final String copy = "COPY INTO t FROM '" + database.folder() + "' FILEFORMAT = CSV";

  @BeforeEach
  void createTable() {
    database.sql("CREATE TABLE t (id INT) USING hudi");
  }

  @Test
  void lateFilesAndThoseOfOneTimeAreLoaded() throws IOException {
    write(1, TIME);
    write(2, TIME);
    database.sql(copy + " COPY_OPTIONS (maxFiles = 1)");
    write(3, TIME);
    write(4, 1000);
    database.sql(copy);
    database.sql(copy);

    assertThat(ids()).containsExactly("1", "2", "3", "4");
    assertThat(database.rows("DESCRIBE HISTORY t")).hasSize(2);
  }

  @Test
  void fileThatComesAgainIsSkippedUnlessItHasChanged() throws IOException {
    write(1, TIME);
    database.sql(copy);
    Path file = write(1, TIME + 5000);
    database.sql(copy);
    Files.writeString(file, "id\n9\n");

    assertThat(database.error(copy)).contains("HUDI_SOURCE_CHANGED", file.toString());
    database.sql(copy + " COPY_OPTIONS (changedFiles = 'ignore')");
    assertThat(ids()).containsExactly("1");
    database.sql(copy + " COPY_OPTIONS (changedFiles = 'reload')");
    database.sql(copy);
    assertThat(ids()).containsExactly("1", "9");
  }

  @Test
  void changeInTheMiddleIsNoticedWhateverTheTimeSays() throws IOException {
    Path file = writeLarge("1", TIME);
    database.sql(copy);
    writeLarge("1", TIME + 5000);
    assertThat(database.rows(copy)).containsExactly("0|0|0|0|0");

    for (long time : new long[] {TIME + 5000, TIME + 9000}) {
      writeLarge("2", time);
      assertThat(database.error(copy)).contains("HUDI_SOURCE_CHANGED", file + " has changed");
    }
  }

  @Tag("long")
  @Test
  void everyPartOfALargeFileIsHashed() throws IOException {
    Path file = database.folder().resolve("large.json");
    String load = "COPY INTO t FROM '" + file + "' FILEFORMAT = JSON";
    String rows = ("{\"id\":%d}" + (" ".repeat(1023) + "\n").repeat(33 << 10)).repeat(2);
    Files.writeString(file, rows.formatted(1, 2));
    database.sql(load);
    Files.writeString(file, rows.formatted(1, 2));
    assertThat(database.rows(load)).containsExactly("0|0|0|0|0");

    Files.writeString(file, rows.formatted(1, 3));
    assertThat(database.error(load)).contains("has changed");
  }

  @Test
  void ledgerWithHashesOfEndsStillOpens() throws IOException {
    Path small = write(1, TIME);
    Path large = writeLarge("1", TIME);
    CRC32 ends = new CRC32();
    ends.update("id\n1\nid\n1\n".getBytes(StandardCharsets.UTF_8));
    String position =
        """
        {"format":1,"kind":"FILES","at":"2 files","list":"","recent":{"file:%s":[5,%d,%d,0],"file:%s":[%d,%2$d,7,0]}}"""
            .formatted(small, TIME, ends.getValue() + 1, large, Files.size(large));
    StoredPosition.rewrite(database, "files", none -> position);
    assertThat(database.rows(copy)).containsExactly("0|0|0|0|0");

    Files.writeString(small, "id\n9\n");
    assertThat(database.error(copy)).contains(small + " has changed");
    write(1, TIME + 5000);
    assertThat(database.rows(copy)).containsExactly("0|0|0|0|0");
    writeLarge("2", TIME + 5000);
    assertThat(database.error(copy)).contains(large + " was written again and may have changed");
  }

  private Path writeLarge(String middle, long time) throws IOException {
    String blank = "\n".repeat(100_000);
    Path file =
        Files.writeString(database.folder().resolve("large.csv"), "id" + blank + middle + blank);
    return Files.setLastModifiedTime(file, FileTime.fromMillis(time));
  }

  @Test
  void commitsStaySmallAndRestoreFindsTheEarlierList() throws IOException {
    List<String> versions = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      for (int id = 100 * round; id < 100 * round + 100; id++) {
        write(id, TIME);
      }
      database.sql(copy);
      versions.add(database.version("t"));
    }
    assertThat(new StoredPositions(table()).all().get("files")).hasSizeLessThan(200);

    database.sql("RESTORE t VERSION AS OF " + versions.get(0));
    assertThat(database.rows(copy)).containsExactly("200|0|0|200|0");
    assertThat(ids()).hasSize(300).doesNotHaveDuplicates();
  }

  @Test
  void fileIsForgottenAWeekAfterItHasGone() throws IOException {
    Instant now = Instant.now();
    Path leaving = write(0, TIME);
    Optional<Position> position = Optional.empty();
    List<String> counts = new ArrayList<>();
    for (int day : new int[] {0, 1, 7, 9}) {
      FileLedger ledger = new FileLedger(table(), new Configuration(), position);
      for (int id = 100 * day; id < 100 * day + 20; id++) {
        org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(write(id, TIME).toUri());
        ledger.add(
            new InputFile(path.getFileSystem(new Configuration()).getFileStatus(path)),
            FileLedger.UNKNOWN);
      }
      position = ledger.save(now.plus(Duration.ofDays(day)));
      counts.add(position.orElseThrow().at());
      Files.deleteIfExists(leaving);
    }

    assertThat(counts).containsExactly("20 files", "40 files", "60 files", "79 files");
  }

  @Test
  void listsThatNoVersionNamesAreDeleted() throws IOException {
    for (int id = 0; id < 20; id++) {
      write(id, TIME);
    }
    database.sql(copy);
    LedgerFolder folder = new LedgerFolder(table());
    for (int orphan = 0; orphan < 7; orphan++) {
      folder.add(new byte[1]);
    }
    Path lists = database.location("t").resolve(".hoodie/hudi-sql/positions");
    try (Stream<Path> files = Files.list(lists)) {
      files.forEach(file -> assertThat(file.toFile().setLastModified(TIME)).isTrue());
    }
    folder.add(new byte[1]);

    assertThat(lists.toFile().list((parent, name) -> name.endsWith(".gz"))).hasSize(2);
    assertThat(database.rows(copy)).containsExactly("0|0|0|0|0");
  }

  @Test
  void racingLoadsShareTheFiles() throws IOException {
    for (int id = 0; id < 4; id++) {
      write(id, TIME);
    }
    IntStream.range(0, 4)
        .mapToObj(
            unused ->
                CompletableFuture.runAsync(
                    () -> database.sql(copy + " COPY_OPTIONS (maxFiles = 1)"),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(ids()).containsExactly("0", "1", "2", "3");
  }

  @Test
  void avroFilesOfTwoSchemasLoadWhole() {
    database.sql("ALTER TABLE t ADD COLUMN v STRING");
    database.sql(
        "INSERT OVERWRITE DIRECTORY '" + database.folder() + "/a' USING avro SELECT 1 AS id");
    database.sql(
        "INSERT OVERWRITE DIRECTORY '"
            + database.folder()
            + "/b' USING avro SELECT 'b' AS v, 2 AS id");
    database.sql("COPY INTO t FROM '" + database.folder() + "/*' FILEFORMAT = AVRO");

    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|NULL", "2|b");
  }

  @Test
  void positionOutlivesAnotherWritersArchiving() throws IOException {
    write(1, TIME);
    database.sql(copy);
    String ours = database.version("t");
    for (int id = 10; id < 14; id++) {
      StockHudi.current()
          .save(
              "SELECT " + id + " AS id",
              database.location("t"),
              Map.of(
                  "hoodie.keep.min.commits",
                  "2",
                  "hoodie.keep.max.commits",
                  "3",
                  "hoodie.clean.commits.retained",
                  "1",
                  "hoodie.commits.archival.batch",
                  "1",
                  "hoodie.metadata.enable",
                  "false"));
    }
    assertThat(new TableFolder(database.location("t")).commits()).doesNotContain(ours);

    write(2, TIME);
    database.sql(copy);
    assertThat(ids()).containsExactly("1", "10", "11", "12", "13", "2");
  }

  @Test
  void startsWhereHudiStreamerStopped() throws IOException {
    String fromStreamer = copy + " COPY_OPTIONS (startFromStreamer = true)";
    write(1, TIME);
    write(2, TIME + 1000);
    assertThat(database.error(fromStreamer)).contains("no checkpoint of Hudi Streamer");
    StreamerCheckpoints.leave(database, "t", Long.toString(TIME));
    database.sql(fromStreamer);
    write(3, TIME);
    database.sql(fromStreamer);

    assertThat(ids()).containsExactly("2", "3");
  }

  private Snapshot table() throws IOException {
    return TableLookup.of(database.spark(), "t", "a test").handle().latest();
  }

  private List<String> ids() {
    return database.rows("SELECT id FROM t");
  }

  private Path write(int id, long time) throws IOException {
    Path file = Files.writeString(database.folder().resolve(id + ".csv"), "id\n" + id + "\n");
    return Files.setLastModifiedTime(file, FileTime.fromMillis(time));
  }
}
