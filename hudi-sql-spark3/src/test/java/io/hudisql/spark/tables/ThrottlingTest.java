package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements on an S3 that asks its clients to slow down, or finds their credentials expired. */
@Tag("long")
class ThrottlingTest {
  @ParameterizedTest
  @ValueSource(strings = {"SlowDown", "ExpiredToken"})
  void theTableStaysWhole(String refusal) throws Exception {
    S3Server.run(Scenario.class, List.of(IcebergReader.jar()), refusal);
  }

  static final class Scenario {
    private final SoftAssertions softly = new SoftAssertions();
    private final S3Server.Address server;
    private final S3Relay relay;
    private final SqlEngine sql;

    private Scenario(String endpoint, Path log, boolean defaultRetries) {
      try {
        relay = new S3Relay(endpoint);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      server = new S3Server.Address(relay.endpoint(), log);
      Map<String, String> settings = new HashMap<>(server.hadoopSettings());
      settings.put("fs.s3a.directory.marker.retention", "keep");
      settings.remove("fs.s3a.attempts.maximum");
      if (!defaultRetries) {
        // Hadoop 3.3 repeats a bad request for about a minute, to the same end.
        settings.put("fs.s3a.retry.limit", "1");
        settings.put("fs.s3a.retry.interval", "1ms");
      }
      sql = S3Server.inNewDatabase(OwnJvm.spark(settings));
    }

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            boolean throttled = args[2].equals("SlowDown");
            Scenario scenario = new Scenario(args[0], Path.of(args[1]), throttled);
            List.of("cow", "mor").forEach(throttled ? scenario::throttled : scenario::expiring);
            scenario.softly.assertAll();
            if (!throttled) {
              new IcebergOnS3(scenario.sql, scenario.relay).run();
            }
          });
    }

    private void create(String type) {
      sql.sql(
          "CREATE TABLE %s USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id', type='%s') AS SELECT id, 0 AS n, id %% 2 AS p FROM range(4)"
              .formatted(type, type));
    }

    private void throttled(String table) {
      Random random = new Random(1);
      S3Relay.Refusal slowDown = relay.refuse(503, "SlowDown", number -> random.nextInt(20) == 0);
      create(table);
      sql.sql("INSERT INTO " + table + " VALUES (4, 0, 0)");
      sql.sql("UPDATE " + table + " SET n = n + 1");
      sql.sql("DELETE FROM " + table + " WHERE id = 0");
      sql.sql(
          "MERGE INTO "
              + table
              + " t USING (SELECT id, 5 AS n, id % 2 AS p FROM range(4, 6)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
      sql.sql("VACUUM " + table + " RETAIN 0 HOURS");
      assertThat(sql.rows("SELECT id, n FROM " + table))
          .containsExactly("1|1", "2|1", "3|1", "4|5", "5|5");
      assertThat(slowDown.refused).hasValueGreaterThan(5);
      relay.passAll();
      assertWhole(table);
    }

    private void expiring(String table) {
      create(table);
      String update = "UPDATE " + table + " SET n = n + 1 WHERE id = 1";
      sql.sql(update);
      int failures = 0;
      for (int valid = table.equals("cow") ? 0 : 2; ; valid += 5) {
        int first = valid;
        int before = valueIn(table);
        server.awaitSilence();
        relay.refuse(400, "ExpiredToken", number -> number >= first);
        Throwable failure = catchThrowable(() -> sql.sql(update));
        relay.passAll();
        // The next write also settles a commit whose outcome is unknown.
        sql.sql("UPDATE " + table + " SET n = n + 1 WHERE id = 2");
        String context = table + ", expired from request " + first;
        judge(context, failure, valueIn(table) - before);
        if (failure == null) {
          break;
        }
        failures++;
      }
      assertThat(failures).isGreaterThan(3);
      assertWhole(table);
    }

    private void judge(String context, Throwable failure, int change) {
      if (failure == null) {
        softly.assertThat(change).as(context).isOne();
        return;
      }
      String message = String.valueOf(failure.getMessage());
      String described = context + ": " + Failures.describe(failure);
      // The reply to a HEAD has no body in which to name the cause.
      softly.assertThat(message).as(described).containsPattern("ExpiredToken|Status Code: 400");
      if (message.contains("HUDI_COMMIT_UNKNOWN")) {
        softly.assertThat(change).as(described).isBetween(0, 1);
      } else {
        int expected = message.contains("HUDI_COMMITTED_WITH_ERROR") ? 1 : 0;
        softly.assertThat(change).as(described).isEqualTo(expected);
      }
    }

    private int valueIn(String table) {
      List<String> rows = sql.rows("SELECT n FROM " + table + " WHERE id = 1");
      assertThat(rows).hasSize(1);
      return Integer.parseInt(rows.get(0));
    }

    private void assertWhole(String table) {
      assertThat(sql.rows("CHECK TABLE " + table)).noneMatch(row -> row.contains("|problem|"));
    }
  }
}
