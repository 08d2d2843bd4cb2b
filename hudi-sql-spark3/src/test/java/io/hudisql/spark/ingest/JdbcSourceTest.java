package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class JdbcSourceTest {
  @AutoClose private static LocalPostgres postgres;

  private final TestDatabase database = new TestDatabase();
  private final String source = database.name();

  @BeforeAll
  static void startServer() throws IOException {
    postgres = new LocalPostgres();
  }

  @BeforeEach
  void createTables() throws SQLException {
    database.sql("CREATE TABLE t (id BIGINT) USING hudi");
    postgres.execute("CREATE TABLE " + source + " (id bigint, \"Changed at\" timestamptz)");
  }

  @Test
  void takesRowsPastTheMarkInCappedBatches() throws SQLException {
    add("(3, NULL), (1, NULL), (2, NULL), (2, NULL)");
    assertThat(database.rows(insert("'column', 'ID', 'maxRows', '2'")))
        .containsExactly("3|0|0|3|0");
    add("(4, NULL)");
    database.sql(insert("'column', 'id'"));
    database.sql(insert("'column', 'id'"));

    assertThat(ids()).containsExactly("1", "2", "2", "3", "4");
    assertThat(database.rows("SHOW POSITIONS ON t"))
        .containsExactly("jdbc:" + source + ".id|jdbc|4");
    add("(NULL, NULL)");
    assertThat(database.error(insert("'column', 'id'"))).contains("NULL in id");
  }

  @Test
  void noRowsStayOnExecutorsAfterADryRunOrAFailure() throws SQLException {
    add("(1, NULL)");
    SparkContext spark = database.spark().sparkContext();
    // Other tests share the context, so this one's RDDs are known by where they were made.
    spark.setCallSite(source);
    try {
      assertThat(database.rows("DRY RUN " + insert("'column', 'id'"))).containsExactly("1|0|0|1|0");
      add("(NULL, NULL)");
      assertThat(database.error(insert("'column', 'id'"))).contains("NULL in id");
    } finally {
      spark.clearCallSite();
    }
    assertThat(Scala.map(spark.getPersistentRDDs()).values())
        .noneMatch(rdd -> rdd.getCreationSite().equals(source));
  }

  @Test
  void laterRowWithTheTimeOfTheMarkIsTaken() throws SQLException {
    String byTime = insert("'column', 'changed at'");
    add("(1, '2024-01-01 10:00:00.123456Z')");
    database.sql(byTime);
    database.sql("SET TIME ZONE 'Asia/Tokyo'");
    // As in the shell and the Thrift server.
    database.sql("SET spark.sql.datetime.java8API.enabled = true");
    add("(2, '2024-01-01 10:00:00.123456Z')");
    database.sql(byTime);
    database.sql(byTime);
    add("(3, '2024-01-01 10:00:00.123457Z')");
    database.sql("SET TIME ZONE 'America/New_York'");
    database.sql(byTime);

    assertThat(ids()).containsExactly("1", "2", "3");
  }

  @Test
  void furtherRowAtTheMarkIsTakenOrElseIsAnError() throws SQLException {
    String byId = insert("'column', 'id', 'overlapRows', '200'");
    add("(1, NULL)");
    database.sql(byId);
    postgres.execute("UPDATE " + source + " SET \"Changed at\" = now()");
    assertThat(database.rows(byId)).containsExactly("0|0|0|0|0");
    add("(2, NULL)");
    database.sql(byId);
    add("(2, now())");
    database.sql(byId);
    assertThat(ids()).containsExactly("1", "2", "2");

    add("(3, NULL), ".repeat(200) + "(3, NULL)");
    database.sql(byId);
    add("(3, now())");
    assertThat(database.error(byId)).contains("HUDI_SOURCE_CHANGED", "the 204 that were read");
  }

  @Test
  void rowThatCommitsBelowTheMarkIsTakenOnce() throws SQLException {
    String byId = insert("'column', 'id'");
    try (Connection slow = postgres.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("INSERT INTO " + source + " VALUES (2, NULL), (3, NULL)");
      add("(1, NULL), (3, NULL), (4, NULL)");
      database.sql(byId);
      slow.commit();
    }
    postgres.execute("UPDATE " + source + " SET \"Changed at\" = now() WHERE id = 1");
    database.sql(byId);
    database.sql(byId);

    assertThat(ids()).containsExactly("1", "2", "3", "3", "4");
  }

  @Tag("long")
  @Test
  void databaseAppliesTheCapWhateverTheTimeZone() throws Exception {
    database.sql("SET TIME ZONE 'Asia/Tokyo'");
    database.sql("SET spark.sql.datetime.java8API.enabled = true");
    String byTime = insert("'column', 'changed at', 'maxRows', '2', 'overlapRows', '2'");
    for (int minute = 1; minute <= 7; minute++) {
      add("(%1$d, '2024-01-01 10:0%1$d:00Z')".formatted(minute));
    }
    for (int run = 0; run < 3; run++) {
      assertThat(database.rows(byTime)).containsExactly("2|0|0|2|0");
    }
    add("(8, '2024-01-01 10:04:30Z')");
    assertThat(database.rows(byTime)).containsExactly("2|0|0|2|0");
    assertThat(ids()).containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
    assertThat(postgres.log())
        .filteredOn(line -> line.contains(source + " "))
        .anyMatch(line -> line.matches(".*ORDER BY \"Changed at\" ASC NULLS LAST LIMIT 2\\b.*"))
        .anyMatch(line -> line.contains("COUNT(*)"));

    add("(9, '2024-01-01 10:00:30Z')");
    assertThat(database.error(byTime)).contains("more rows have come", "overlapRows");
  }

  @Tag("long")
  @Test
  void rowsAreCountedUntilADayAfterTheyWereRead() throws Exception {
    String byId = insert("'column', 'id', 'overlapRows', '1', 'name', 'n'");
    add("(10, NULL), (20, NULL), (30, NULL)");
    database.sql(byId);
    StoredPosition.rewrite(
        database, "n", json -> json.replaceFirst("\"since\":\\d+", "\"since\":0"));
    add("(40, NULL), (50, NULL)");
    database.sql(byId);
    add("(35, NULL)");
    assertThat(database.error(byId)).contains("the 2 that were read", "'startAfterValue' to '20'");

    database.sql("RESET POSITION 'n' ON t");
    database.sql(
        insert("'column', 'id', 'startAfterValue', '20'")
                .replace("INSERT INTO t SELECT id FROM", "MERGE INTO t USING")
            + " s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)");
    assertThat(ids()).containsExactly("10", "20", "30", "35", "40", "50");
  }

  @Tag("long")
  @Test
  void positionWithoutAnOverlapStillOpens() throws Exception {
    String byId = insert("'column', 'id', 'name', 'n'");
    add("(1, NULL), (2, NULL)");
    database.sql(byId);
    String hash = database.rows("SELECT xxhash64('{\"id\":2}')").get(0);
    StoredPosition.rewrite(
        database,
        "n",
        json ->
            json.replaceFirst(
                ".*\"hashed\":(\"[-\\d]+\").*(\"database\":\"\\w+\").*",
                "{\"format\":1,\"kind\":\"JDBC\",\"at\":\"2\",$2,\"count\":1,\"ties\":["
                    + hash
                    + "],\"columns\":$1}"));
    add("(2, now()), (4, NULL)");
    database.sql(byId);
    add("(3, NULL)");
    database.sql(byId);

    assertThat(ids()).containsExactly("1", "2", "2", "3", "4");
    assertThat(database.error(insert("'column', 'id', 'maxRow', '1'")))
        .contains("no option 'maxRow'");
  }

  @Test
  void startsWhereItIsToldAndKeepsThatTextAValue() throws SQLException, IOException {
    add("(1, NULL), (2, NULL), (3, NULL)");
    assertThat(database.error(insert("'column', 'id', 'startAfterValue', '0 OR 1=1'")))
        .contains("not of type BIGINT");
    database.sql(insert("'column', 'id', 'startAfterValue', '1', 'name', 'given'"));
    StreamerCheckpoints.leave(database, "t", "2");
    database.sql(insert("'column', 'id', 'startFromStreamer', 'true'"));

    assertThat(ids()).containsExactly("2", "3", "3");
  }

  @Test
  void anotherDatabaseDoesNotInheritThePosition() throws SQLException {
    add("(1, NULL)");
    String insert = insert("'column', 'id'");
    database.sql(insert);

    assertThat(database.error(insert.replace("user=test", "user=test&currentSchema=public")))
        .contains("another database");
    assertThat(database.rows(insert.replace("user=test", "user=test&ssl=false")))
        .containsExactly("0|0|0|0|0");
  }

  @Test
  void passwordReachesNoPlanAndNoFile() throws Exception {
    add("(1, NULL)");
    String insert = insert("'column', 'id'");
    assertThat(database.spark().sessionState().sqlParser().parsePlan(insert).toString())
        .contains("read_new")
        .doesNotContain(LocalPostgres.PASSWORD);
    assertThat(database.rows("EXPLAIN EXTENDED " + insert).toString())
        .doesNotContain(LocalPostgres.PASSWORD);
    assertThat(database.error(insert.replace("SELECT id", "SELECT idd")))
        .doesNotContain(LocalPostgres.PASSWORD);
    assertThat(database.error(insert + " ) ("))
        .contains("PARSE_SYNTAX_ERROR")
        .doesNotContain(LocalPostgres.PASSWORD);
    database.sql(insert);

    try (Stream<Path> files = Files.walk(database.location("t"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
            .doesNotContain(LocalPostgres.PASSWORD);
      }
    }
  }

  private void add(String rows) throws SQLException {
    postgres.execute("INSERT INTO " + source + " VALUES " + rows);
  }

  private String insert(String options) {
    return "INSERT INTO t SELECT id FROM read_new('jdbc', map('url', '%s', 'password', '%s', 'dbtable', '%s', %s))"
        .formatted(postgres.url(), LocalPostgres.PASSWORD, source, options);
  }

  private List<String> ids() {
    return database.rows("SELECT id FROM t");
  }
}
