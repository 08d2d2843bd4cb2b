package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hudi's bare client names its commits in its process's zone, whatever the table says. */
@Isolated
class TimeZoneTest {
  private final TestDatabase db = new TestDatabase();

  @ParameterizedTest
  @ValueSource(strings = {"America/Los_Angeles", "Asia/Tokyo"})
  void itsNextCommitSortsAfterOursAndTimesKeepTheirMeaning(String zone) {
    TimeZone usual = TimeZone.getDefault();
    String theirs;
    try {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      db.sql("CREATE TABLE t USING hudi AS SELECT 1 AS n");
      HoodieInstantTimeGenerator.setCommitTimeZone(HoodieTimelineTimeZone.LOCAL);
      theirs = HoodieInstantTimeGenerator.formatDateBasedOnTimeZone(Date.from(Instant.now()));
    } finally {
      TimeZone.setDefault(usual);
    }
    assertThat(theirs).isGreaterThan(new TableFolder(db.location("t")).commits().get(0));

    Instant between = Instant.now();
    db.sql("UPDATE t SET n = 2");

    assertThat(db.rows("SELECT n FROM t TIMESTAMP AS OF '" + between + "'")).containsExactly("1");
    assertThat(db.error("SELECT n FROM t TIMESTAMP AS OF '" + between.minusSeconds(3600) + "'"))
        .contains("HUDI_VERSION_NOT_FOUND");
    assertThat(db.rows("SHOW CREATE TABLE t").toString()).doesNotContain(zone);
  }

  @Test
  void oneProcessCleansTablesOfBothZones() {
    TimeZone usual = TimeZone.getDefault();
    db.sql("CREATE TABLE universal USING hudi AS SELECT 1 AS n");
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
      db.sql("CREATE TABLE local USING hudi AS SELECT 1 AS n");
      for (String table : List.of("universal", "local")) {
        db.sql("UPDATE " + table + " SET n = 2");
        db.sql("VACUUM " + table + " RETAIN 0 HOURS");
        assertThat(new TableFolder(db.location(table)).baseFiles()).hasSize(1);
      }
    } finally {
      TimeZone.setDefault(usual);
    }
  }
}
