package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Versions;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cleaning spares the version that a follower stands on, and no other. */
class FollowersTest {
  private static volatile Callable<?> whileReading = () -> null;

  private final TestDatabase database = new TestDatabase();

  @Test
  void adviceResynchronisesTheFollowerOfASourceThatItCannotWrite() throws IOException {
    create("");
    Files.writeString(records(), "in the way of the folder");
    follow("t");
    database.sql("DELETE FROM people WHERE id = 2");
    assertThat(erase()).isEqualTo("NULL");

    assertAdviceResynchronises();
  }

  @Tag("long")
  @Test
  void adviceResynchronisesTheFollowerOfAReplacedSource() {
    create("");
    follow("t");
    database.sql(
        "REPLACE TABLE people USING hudi TBLPROPERTIES (primaryKey='id', type='mor') AS SELECT * FROM VALUES (1, 0), (3, 0) AS s(id, v)");

    assertAdviceResynchronises();
  }

  private void assertAdviceResynchronises() {
    String error = database.error(merge("t"));
    assertThat(error).contains("HUDI_SOURCE_CHANGED", "deletes since then were missed");
    Matcher advice =
        Pattern.compile("(TRUNCATE TABLE [\\w.]+)\\), then (RESET POSITION '[^']*' ON [\\w.]+)")
            .matcher(error);
    assertThat(advice.find()).as(error).isTrue();
    database.sql(advice.group(1));
    assertThat(database.error(merge("t"))).isEqualTo(error);
    database.sql(advice.group(2));
    follow("t");
    assertThat(ids("t")).containsExactly("1", "3");
  }

  @Tag("long")
  @OnBothTableTypes
  void followerThatHasEveryChangeHoldsNothingBack(TableType type) {
    create(", " + type.property());
    follow("t");
    database.sql("DELETE FROM people WHERE id = 2");
    follow("t");
    database.sql("OPTIMIZE people ZORDER BY (v)");
    assertThat(erase()).isEqualTo("NULL");

    database.sql("DELETE FROM people WHERE id = 3");
    follow("t");
    assertThat(ids("t")).containsExactly("1");
    assertThat(recordNames()).hasSize(1);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "'hoodie.clean.commits.retained'='1', 'hoodie.write.table.version'='6'",
        "'hoodie.clean.commits.retained'='1', type='mor'",
        "'hoodie.clean.fileversions.retained'='1'"
      })
  void automaticCleaningAndArchivingWait(String retention) {
    create(
        ", 'hoodie.keep.min.commits'='2', 'hoodie.keep.max.commits'='3', 'hoodie.metadata.enable'='false', "
            + retention);
    String first = database.version("people");
    follow("t");
    database.sql("INSERT OVERWRITE people VALUES (1, 0), (3, 0)");
    updateNineTimes();
    follow("t");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|9", "3|9");

    updateNineTimes();
    assertThat(database.error("SELECT * FROM people VERSION AS OF " + first))
        .contains("HUDI_VERSION_CLEANED");
    follow("t");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|18", "3|18");
  }

  private void updateNineTimes() {
    for (int i = 0; i < 9; i++) {
      database.sql("UPDATE people SET v = v + 1");
    }
  }

  @Tag("long")
  @Test
  void runCleanWaits() {
    create("");
    follow("t");
    database.sql("DELETE FROM people WHERE id = 2");
    database.sql("UPDATE people SET v = 1");
    database.sql("UPDATE people SET v = 2");
    database.sql("CALL run_clean(table => 'people', retain_commits => 1)");
    database.sql("CALL run_clean(table => 'people', file_versions_retained => 1)");
    follow("t");

    assertThat(ids("t")).containsExactly("1", "3");
  }

  @Tag("long")
  @Test
  void followersThatLeftLetGo() throws IOException {
    create("");
    List<String> leaving = List.of("dropped", "erased", "replaced", "rekeyed", "reset", "t");
    leaving.subList(0, 5).forEach(this::createFollower);
    database.sql(
        "CREATE TABLE outside (id INT, v INT) USING hudi LOCATION '"
            + database.folder()
            + "/outside'");
    leaving.forEach(this::follow);
    follow("outside");
    database.sql("DELETE FROM people WHERE id = 2");
    assertThat(holding(Duration.ofDays(29))).hasSize(7);
    assertThat(holding(Duration.ofDays(31))).isEmpty();

    database.sql("DROP TABLE dropped");
    database.sql("DROP TABLE outside");
    FileUtils.deleteDirectory(database.location("erased").toFile());
    database.sql(
        "REPLACE TABLE replaced (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id')");
    database.sql("REPLACE TABLE rekeyed (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='v')");
    String position = database.rows("SHOW POSITIONS ON reset").get(0).split("\\|", -1)[0];
    database.sql("RESET POSITION '" + position + "' ON reset");
    database.sql("ALTER TABLE t RENAME TO renamed");
    assertThat(erase()).matches("follower \\w+\\.renamed has yet to read [^;]*");
    assertThat(recordNames()).hasSize(1);

    follow("renamed");
    assertThat(ids("renamed")).containsExactly("1", "3");
    assertThat(erase()).isEqualTo("NULL");
  }

  @Tag("long")
  @Test
  void vacuumDuringTheFirstReadSparesItsVersion() throws IOException {
    create("");
    database.sql("DRY RUN " + merge("t"));
    assertThat(records()).doesNotExist();
    database
        .spark()
        .udf()
        .register(
            "meanwhile",
            (UDF1<Integer, Boolean>) id -> id != 1 || whileReading.call() != null,
            DataTypes.BooleanType);
    String pausing = merge("t").replace("))) s", ")) WHERE meanwhile(id)) s");
    whileReading =
        () -> {
          throw new IOException("the first read fails");
        };
    assertThat(database.error(pausing)).contains("the first read fails");
    assertThat(recordNames()).isEmpty();

    CompletableFuture<Boolean> reading = new CompletableFuture<>();
    CompletableFuture<Boolean> erased = new CompletableFuture<>();
    whileReading = () -> reading.complete(true) ? erased.get() : Boolean.TRUE;
    CompletableFuture<?> first =
        CompletableFuture.runAsync(() -> database.sql(pausing), task -> new Thread(task).start());
    try {
      CompletableFuture.anyOf(reading, first).join();
      database.sql("DELETE FROM people WHERE id = 2");
      assertThat(erase()).contains("follower " + database.name() + ".t ");
    } finally {
      erased.complete(true);
    }
    first.join();
    assertThat(ids("t")).containsExactly("1", "2", "3");
    follow("t");
    assertThat(ids("t")).containsExactly("1", "3");
  }

  private void create(String properties) {
    database.sql(
        "CREATE TABLE people (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id'"
            + properties
            + ")");
    database.sql("INSERT INTO people VALUES (1, 0), (2, 0), (3, 0)");
    createFollower("t");
  }

  private void createFollower(String name) {
    database.sql(
        "CREATE TABLE " + name + " (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id')");
  }

  private static String merge(String table) {
    return """
        MERGE INTO %s t USING (SELECT * FROM read_new('hudi', map('table', 'people'))) s ON t.id = s.id
        WHEN MATCHED AND s._change_type = 'delete' THEN DELETE WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED AND s._change_type != 'delete' THEN INSERT *"""
        .formatted(table);
  }

  private void follow(String table) {
    database.sql(merge(table));
  }

  /** Returns what was held back. */
  private String erase() {
    return database.rows("VACUUM people RETAIN 0 HOURS").get(0).split("\\|", -1)[3];
  }

  private Set<String> holding(Duration later) throws IOException {
    Versions people =
        new Versions(TableLookup.of(database.spark(), "people", "a test").handle().latest());
    return new Followers(people, Instant.now().plus(later), Predicate.isEqual(null))
        .versions()
        .keySet();
  }

  private Path records() {
    return database.location("people").resolve(".hoodie/hudi-sql/followers");
  }

  private String[] recordNames() {
    return records().toFile().list((folder, name) -> name.endsWith(".properties"));
  }

  private List<String> ids(String table) {
    return database.rows("SELECT id FROM " + table);
  }
}
