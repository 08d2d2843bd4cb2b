package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Commits are archived within their retention, so that a listing of the timeline stays short.
 * {@code -Dhudisql.commits=1000} makes more of them.
 */
@Tag("long")
@Isolated
class LongHistoryTest {
  private static final int COMMITS = Integer.getInteger("hudisql.commits", 210);
  private static final int NAMES_ON_A_PAGE = 1000;

  private final TestDatabase db = new TestDatabase();
  private final List<String> versions = new ArrayList<>();
  private int mostNames;

  private void create(String properties) {
    db.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', %s) AS SELECT id, 0 AS n, id AS p FROM range(2)"
            .formatted(properties));
    versions.add(db.version("t"));
  }

  private void updateUpTo(int commits) {
    Path hoodie = db.location("t").resolve(".hoodie");
    while (versions.size() < commits) {
      db.sql("UPDATE t SET n = n + 1 WHERE id = 0");
      versions.add(db.version("t"));
      for (String folder : List.of("timeline", "metadata/.hoodie/timeline", "metadata/files")) {
        int names =
            hoodie.resolve(folder).toFile().list((in, name) -> !name.endsWith(".crc")).length;
        mostNames = Math.max(mostNames, names);
      }
    }
  }

  private List<String> active() {
    return new TableFolder(db.location("t")).commits();
  }

  private String asOf(String table, int number) {
    return "SELECT sum(n) FROM %s VERSION AS OF '%s'".formatted(table, versions.get(number));
  }

  @ParameterizedTest
  @ValueSource(strings = {"type='cow'", "type='mor'"})
  void everyVersionStaysWhileTheTimelineIsShort(String type) {
    create(type);
    updateUpTo(COMMITS);
    System.out.printf("%s, %d commits: at most %d names%n", type, COMMITS, mostNames);
    assertThat(mostNames).isLessThan(NAMES_ON_A_PAGE);
    assertThat(active()).hasSizeBetween(100, 160).doesNotContain(versions.get(60));
    assertThat(db.rows("DESCRIBE HISTORY t")).hasSizeGreaterThanOrEqualTo(COMMITS);

    db.sql("CALL run_clean('t')");
    db.sql("VACUUM t");
    for (int number : List.of(0, 1, 49, 50, 77, COMMITS - 1)) {
      assertThat(db.rows(asOf("t", number))).containsExactly(Integer.toString(number));
    }
    assertThat(
            db.rows(
                "SELECT n FROM hudi_table_changes('t', 'latest_state', '%s', '%s')"
                    .formatted(versions.get(3), versions.get(7))))
        .containsExactly("7");
    StockHudi.current().assertReadsSameRows(db, "t");
    assertThat(stockAsOf()).containsExactly("7");
    db.sql("RESTORE TABLE t TO VERSION AS OF '%s'".formatted(versions.get(7)));
    assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("7");
    TableHealth.assertSound(db.location("t"));
  }

  private List<String> stockAsOf() {
    StockHudi stock = StockHudi.current();
    stock.sql("CREATE DATABASE IF NOT EXISTS " + db.name());
    stock.sql(
        "CREATE TABLE %s.old USING hudi LOCATION '%s'".formatted(db.name(), db.location("t")));
    return stock.rows(
        "SELECT sum(n) FROM %s.old TIMESTAMP AS OF '%s'".formatted(db.name(), versions.get(7)));
  }

  @Test
  void anOvertakenCommitStaysAfterThoseThatOvertookIt() {
    create("type='cow'");
    updateUpTo(48);
    List<String> overtaking = new ArrayList<>();
    Race race = new Race(db);
    race.run(
        "UPDATE t SET n = 1000 WHERE p = 1",
        attempt -> {
          for (int i = 0; i < 5; i++) {
            race.rival("UPDATE t SET n = n + 1 WHERE p = 0");
            overtaking.add(
                race.rival("DESCRIBE HISTORY t LIMIT 1").rows().get(0).split("\\|", -1)[0]);
          }
        });
    versions.addAll(overtaking);
    versions.add(db.version("t"));

    while (active().contains(versions.get(0))) {
      updateUpTo(versions.size() + 1);
    }

    assertThat(db.rows(asOf("t", 52))).containsExactly("52");
    assertThat(db.rows(asOf("t", 53))).containsExactly("1052");
  }

  @Test
  void aFollowersVersionStaysActive() {
    create("type='cow'");
    db.sql("CREATE TABLE copy (id BIGINT, n INT, p BIGINT) USING hudi");
    updateUpTo(60);
    String follow = "INSERT INTO copy SELECT id, n, p FROM read_new('hudi', map('table', 't'))";
    db.sql(follow);
    updateUpTo(COMMITS);
    assertThat(active()).doesNotContain(versions.get(0)).contains(versions.get(59));
    db.sql(follow);
    assertThat(db.rows("SELECT max(n) FROM copy")).containsExactly(Integer.toString(COMMITS - 1));
  }

  @Test
  void cleaningKeepsTheArchivedVersionsOfItsHoursAndNoOthers() throws IOException {
    TimeZone usual = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Etc/GMT+12"));
      create("type='cow'");
      updateUpTo(8);
    } finally {
      TimeZone.setDefault(usual);
    }
    // In the zone that the table has from now on, those versions are hours old.
    Path properties = db.location("t").resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties, Files.readString(properties).replace("Etc/GMT+12", usual.getID()));
    Files.deleteIfExists(properties.resolveSibling(".hoodie.properties.crc"));
    updateUpTo(160);
    assertThat(active()).doesNotContain(versions.get(20));

    db.sql("ALTER TABLE t SET TBLPROPERTIES ('hoodie.clean.hours.retained'='1')");
    updateUpTo(COMMITS);
    assertThat(db.error(asOf("t", 6))).contains("HUDI_VERSION_CLEANED");
    for (int number : List.of(7, 8, 20, 77)) {
      assertThat(db.rows(asOf("t", number))).containsExactly(Integer.toString(number));
    }
    TableHealth.assertSound(db.location("t"));
  }
}
