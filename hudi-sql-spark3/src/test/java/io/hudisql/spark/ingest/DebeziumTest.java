package io.hudisql.spark.ingest;

import static io.hudisql.spark.ingest.DebeziumTopic.NEW_KEY;
import static io.hudisql.spark.ingest.DebeziumTopic.OLD_KEY;
import static io.hudisql.spark.ingest.DebeziumTopic.PLACEHOLDER;
import static io.hudisql.spark.ingest.DebeziumTopic.postgres;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which rows Debezium's events leave. */
class DebeziumTest {
  private static final String SCHEMA = ", 'schema', 'id INT, n INT, note STRING'";

  private final TestDatabase database = new TestDatabase();
  private DebeziumTopic topic;

  @BeforeEach
  void createTableAndTopic() throws Exception {
    database.sql("CREATE TABLE t (id INT PRIMARY KEY, n INT, note STRING) USING hudi");
    topic = new DebeziumTopic(database.name(), 2);
  }

  @Test
  void eachKeyEndsAsItsLastEventSaysAndRepeatsChangeNothing() throws Exception {
    DebeziumTopic.Event[] repeated = {
      topic.event("u", 20, 1, row(2, "b")), topic.event("d", 21, 2, ""), topic.keyed(2, null)
    };
    topic.send(
        topic.event("r", 900, 5, row(1, "a snapshot's place may be above later ones")),
        topic.event("c", 10, 1, row(1, "a")),
        topic.event("c", 11, 2, row(1, "a")));
    topic.send(repeated);
    topic.send(
        topic.event("c", 22, 2, row(3, "back")),
        topic.event("u", 23, 1, row(3, "c")),
        topic.event("c", 24, 4, row(1, "a")),
        topic.event("u", 25, 5, row(2, "b")),
        // This transaction began first and committed last.
        topic.event("c", postgres(5, 26, 5), 3, row(1, "slow")));
    assertThat(merge("")).containsExactly("1|3|c", "2|3|back", "3|1|slow", "4|1|a", "5|2|b");

    topic.send(repeated);
    topic.send(
        topic.keyed(4, null),
        topic.event("r", "{'connector': 'postgresql', 'snapshot': 'incremental'}", 5, row(9, "z")));
    assertThat(merge("")).containsExactly("1|3|c", "2|3|back", "3|1|slow", "5|9|z");
    String version = database.version("t");
    merge("");
    assertThat(database.version("t")).isEqualTo(version);
  }

  @Test
  void placeholderKeepsTheValueOfTheTableOrOfAnEarlierEvent() throws Exception {
    database.sql("INSERT INTO t VALUES (1, 0, 'stored'), (2, 0, 'old'), (3, 0, 'moved often')");
    topic.send(
        topic.event("u", 10, 1, row(1, PLACEHOLDER)),
        topic.event("u", 11, 2, row(1, "new")),
        topic.event("u", 12, 2, row(2, PLACEHOLDER)));
    move(13, 3, 4);
    move(14, 4, 6);
    move(15, 6, 4);
    move(16, 4, 5);
    topic.send(topic.event("c", 17, 3, row(1, "another")));
    move(18, 2, 7);
    assertThat(merge(""))
        .containsExactly("1|1|stored", "3|1|another", "5|16|moved often", "7|18|new");

    topic.send(topic.event("u", 19, 9, row(1, PLACEHOLDER)));
    assertThat(database.error(topic.merge(SCHEMA)))
        .contains(
            "HUDI_INVALID_INPUT", "partition 1, offset 6", "column note", "snapshot the row again");
  }

  @Tag("long")
  @Test
  void batchNeverEndsWithinAChangeOfKey() throws Exception {
    database.sql("INSERT INTO t VALUES (1, 0, 'large')");
    move(10, 1, 2);
    assertThat(merge(", 'maxRecords', '1'")).containsExactly("2|10|large");

    topic.send(topic.event("d", 11, 2, "").with(NEW_KEY));
    assertThat(merge("")).containsExactly("2|10|large");
    move(11, 2, 3);
    assertThat(merge("")).containsExactly("3|11|large");
  }

  @Tag("long")
  @Test
  void batchTooLargeForOneTaskKeepsAKeysEventsTogether() throws Exception {
    for (int id = 0; id < 40; id++) {
      topic.send(topic.event("c", 10 + 2 * id, id, row(0, "x".repeat(900_000) + id)));
      move(11 + 2 * id, id, 101 + id);
    }
    database.sql(topic.merge(SCHEMA));

    assertThat(
            database.rows(
                "SELECT count(*), count_if(note = repeat('x', 900000) || (id - 101)) FROM t"))
        .containsExactly("40|40");
  }

  @Tag("long")
  @Test
  void storedValuesComeFromTheColumnsThatTheStatementFills() throws Exception {
    database.sql(
        "CREATE TABLE u (k BIGINT, text VARCHAR(30), n INT, place BIGINT, day STRING) USING hudi"
            + " PARTITIONED BY (day) TBLPROPERTIES (primaryKey = 'k', orderingFields = 'n', type ="
            + " 'mor')");
    database.sql("INSERT INTO u VALUES (1, 'large', 5, 0, 'mon'), (2, 'gone', 5, 0, 'mon')");
    // A delete has zeros where its table has NOT NULL.
    topic.send(
        topic.event("u", 10, 1, row(6, PLACEHOLDER)),
        topic.event("d", 11, 2, ", 'n': 0"),
        topic.event("u", 12, 3, row(-1, PLACEHOLDER)));
    String merge =
        topic
            .merge(SCHEMA)
            .replace("INTO t", "INTO u t")
            .replace("(SELECT * FROM", "(WITH e AS (SELECT * FROM")
            .replace(
                ") s ON t.id = s.id",
                ") SELECT id AS k, note AS text, n, _change_order AS place, 'mon' AS day,"
                    + " _change_type FROM e WHERE n > 0) s ON t.k = s.k");

    assertThat(database.error(merge.replace("note AS", "upper(note) AS")))
        .contains("must store this column");
    database.sql(merge);
    assertThat(database.rows("SELECT * FROM u")).containsExactly("1|large|6|0|mon");
  }

  @Tag("long")
  @Test
  void truncateEndsTheEarlierRowsOfEveryPartition() throws Exception {
    topic.send(
        topic.event("c", 10, 1, row(1, "a")),
        topic.event("c", 11, 2, row(1, "a")),
        topic.event("c", 12, 4, row(1, "a")));
    merge("");
    topic.send(
        topic.event("c", 13, 6, row(1, "a")),
        topic.event("c", 14, 3, row(1, "a")),
        topic.truncate(0, postgres(20)),
        topic.event("c", 21, 5, row(2, "b")),
        topic.event("c", 22, 2, row(2, "b")));
    // This leaves the TRUNCATE, and takes a row that came after it.
    topic.send(
        topic.event("c", 23, 7, row(2, "b")),
        topic.event("c", 24, 9, row(2, "b")),
        topic.event("c", 25, 11, row(2, "b")));
    assertThat(merge(", 'maxRecords', '2'")).contains("1|1|a");
    assertThat(merge(", 'maxRecords', '1'")).doesNotContain("1|1|a");
    assertThat(merge("")).containsExactly("11|2|b", "2|2|b", "5|2|b", "7|2|b", "9|2|b");

    topic.send(topic.event("c", 14, 3, row(1, "a")), topic.truncate(1, postgres(20)));
    assertThat(merge("")).hasSize(5);

    database.sql("TRANSACTION 'another source' VERSION 1 INSERT INTO t VALUES (100, 0, '')");
    topic.send(topic.truncate(1, postgres(30)));
    assertThat(database.error(topic.merge(SCHEMA))).contains("TRUNCATE at topic", "other sources");
    assertThat(database.rows("DRY RUN " + topic.merge(SCHEMA + ", 'onTruncate', 'skip'")))
        .containsExactly("0|0|0|0|0");
    assertThat(merge(", 'onTruncate', 'delete'")).isEmpty();
  }

  @Test
  void eventThatIsReadAgainAfterATruncateIsRejectedOnce() throws Exception {
    database.sql("ALTER TABLE t ADD CONSTRAINT positive CHECK (n >= 0)");
    String rejecting = ", 'rejectsTable', 'rejects'";
    topic.send(
        topic.event("c", 10, 2, row(1, "a")),
        topic.event("c", 11, 4, row(1, "a")),
        topic.truncate(0, postgres(20)),
        topic.event("c", 21, 1, row(-1, "b")),
        topic.event("c", 22, 3, row(2, "b")),
        topic.event("c", 23, 5, row(-1, "b")));
    assertThat(merge(rejecting + ", 'maxRecords', '4'")).containsExactly("2|1|a", "3|2|b", "4|1|a");

    assertThat(database.rows(topic.merge(SCHEMA + rejecting)))
        .singleElement()
        .asString()
        .endsWith("|1");
    assertThat(database.rows("SELECT id FROM t")).containsExactly("3");
    assertThat(database.rows("SELECT line FROM rejects")).containsExactly("0", "2");
  }

  @Test
  void placeholderAfterATruncateTakesTheNewRowsValue() throws Exception {
    database.sql("INSERT INTO t SELECT id, 0, 'old' FROM range(1, 4)");
    topic.send(
        topic.truncate(0, postgres(20)),
        topic.event("c", 21, 1, row(1, "new")),
        topic.event("u", 22, 1, row(2, PLACEHOLDER)));
    assertThat(merge("")).containsExactly("1|2|new");
  }

  @Test
  void truncateEndsARowWhoseReturnIsRejected() throws Exception {
    database.sql("ALTER TABLE t ADD CONSTRAINT positive CHECK (n >= 0)");
    database.sql("INSERT INTO t SELECT id, 0, 'old' FROM range(1, 6)");
    topic.send(
        topic.truncate(0, postgres(20)),
        topic.event("c", 21, 1, row(-1, "new")),
        topic.event("c", 22, 2, ", 'n': 1.5"),
        topic.event("c", 23, 3, row(1, "new")),
        topic.event("c", 24, 4, ", 'n': 1.5, 'note': 'new'"),
        topic.event("u", 25, 4, row(1, PLACEHOLDER)));
    assertThat(merge(", 'rejectsTable', 'rejects'")).containsExactly("3|1|new");
    assertThat(database.rows("SELECT count(*) FROM rejects")).containsExactly("4");
  }

  @Tag("long")
  @Test
  void mySqlsEventsGoByTheirBinlog() throws Exception {
    String source =
        "{'connector': 'mysql', 'name': 'shop', 'table': 't', 'server_id': %d, 'file':"
            + " 'mysql-bin.%06d', 'pos': %d, 'row': %d, 'ts_ms': %d}";
    DebeziumTopic.Event repeated =
        topic.event("u", source.formatted(1, 9, 900, 0, 1000), 1, row(2, "b"));
    topic.send(
        topic.event("c", source.formatted(1, 9, 100, 0, 1000), 1, row(1, "a")),
        topic.event("c", source.formatted(1, 9, 100, 1, 1000), 3, row(1, PLACEHOLDER)),
        repeated,
        topic.event("u", source.formatted(1, 10, 4, 1, 1000), 1, row(3, "c")),
        // A compressed transaction has one position, and counts its rows anew.
        topic.event("c", source.formatted(1, 10, 4, 0, 1000), 5, row(1, "a")),
        repeated,
        // The binlog was reset, and then another server took over.
        topic.event("c", source.formatted(1, 9, 500, 0, 2000), 7, row(1, "a")),
        topic.event("c", source.formatted(2, 9, 200, 0, 2000), 9, row(1, "a")));

    assertThat(merge("")).containsExactly("1|3|c", "3|1|" + PLACEHOLDER, "5|1|a", "7|1|a", "9|1|a");
  }

  @Test
  void badEventNamesItsPlaceOrIsSetAside() throws Exception {
    topic.send(
        topic.event("c", 10, 1, row(1, "a")),
        topic.keyed(1, "{'op': "),
        topic.event("c", 11, 3, ", 'n': 1.5"),
        topic.keyed(5, "{'id': 5}"),
        topic.event("c", 12, 7, ", 'city': 'Oslo'"),
        topic.event("u", 13, 9, row(1, PLACEHOLDER)),
        topic.event("c", 14, 11, ", 'n': 'n/a'"));
    assertThat(database.error(topic.merge(SCHEMA)))
        .contains(
            "HUDI_INVALID_INPUT",
            "topic " + topic.name + ", partition 1, offset 1",
            "not JSON",
            "rejectsTable");

    assertThat(merge(", 'rejectsTable', 'rejects'")).containsExactly("1|1|a");
    assertThat(database.rows("SELECT line, error FROM rejects"))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("1|").contains("not JSON"),
            row -> assertThat(row).startsWith("2|").contains("column n, '1.5' does not fit INT"),
            row -> assertThat(row).startsWith("3|").contains("envelope"),
            row -> assertThat(row).startsWith("4|").contains("column city", "ignoreUnknownColumns"),
            row -> assertThat(row).startsWith("5|").contains("placeholder"),
            row -> assertThat(row).startsWith("6|").contains("'n/a' does not fit INT"));

    // A placeholder does no harm in a column that the table lacks.
    database.sql("CREATE TABLE u (id INT PRIMARY KEY, n INT) USING hudi");
    assertThat(
            database.rows(
                "DRY RUN "
                    + topic
                        .merge(SCHEMA + ", 'rejectsTable', 'rejects'")
                        .replace("INTO t", "INTO u t")))
        .containsExactly("2|0|0|2|5");
    // The position of the rejects is no other source.
    topic.send(topic.truncate(1, postgres(20)));
    assertThat(merge("")).isEmpty();
  }

  @Test
  void strayRecordWithAnotherKindOfKeyIsSetAside() throws Exception {
    byte[] junk = "junk".getBytes(StandardCharsets.UTF_8);
    topic.send(
        topic.event("c", 10, 1, row(1, "a")),
        new DebeziumTopic.Event(1, "{'note': 'x'}", "junk", null));
    topic.send(1, new byte[] {0, 0, 0, 0, 0, 0, 0, 7}, junk, null);
    assertThat(merge(", 'rejectsTable', 'rejects'")).containsExactly("1|1|a");

    topic.send(topic.keyed(1, "junk"), new DebeziumTopic.Event(1, "{'note': 'x'}", "junk", null));
    merge(", 'rejectsTable', 'rejects'");
    topic.send(topic.event("u", 11, 1, row(2, PLACEHOLDER)));
    assertThat(merge(", 'rejectsTable', 'rejects'")).containsExactly("1|1|a");
    assertThat(database.rows("SELECT line FROM rejects")).containsExactly("1", "2", "3", "4", "5");
  }

  @Tag("long")
  @Test
  void placeholderNeverTakesAValueThatARejectedEventHasOutdated() throws Exception {
    database.sql("ALTER TABLE t ADD CONSTRAINT positive CHECK (n >= 0)");
    database.sql("INSERT INTO t SELECT id, 0, 'old' FROM range(1, 9)");
    String rejecting = ", 'rejectsTable', 'rejects'";
    topic.send(
        topic.event("u", 10, 1, ", 'n': 1.5, 'note': 'new'"),
        topic.event("u", 11, 1, row(1, PLACEHOLDER)),
        topic.keyed(2, "{'op': "),
        topic.event("u", 12, 3, row(1, "new")),
        topic.event("u", 13, 3, row(-1, PLACEHOLDER)),
        topic.event("u", 14, 4, row(-1, "new")),
        // These two leave the large value as it is.
        topic.event("u", 15, 5, row(-1, PLACEHOLDER)),
        topic.event("u", 16, 6, ", 'n': 1.5, 'note': '" + PLACEHOLDER + "'"),
        topic.event("u", 17, 7, row(-1, "new")),
        // The other half of a change of key does not wait for a rejected one.
        topic.event("d", 18, 8, "").with(NEW_KEY),
        topic.event("c", 18, 18, ", 'n': 1.5").with(OLD_KEY));
    assertThat(merge(rejecting)).hasSize(7).allMatch(row -> row.endsWith("|0|old"));
    topic.send(topic.event("u", 19, 7, row(1, "mended")));
    merge(rejecting);
    for (int id : new int[] {1, 2, 3, 5, 6, 7}) {
      topic.send(topic.event("u", 20 + id, id, row(2, PLACEHOLDER)));
    }
    move(30, 4, 14);
    assertThat(database.error(topic.merge(SCHEMA))).contains("column note", "was rejected");
    assertThat(merge(rejecting))
        .containsExactly("1|0|old", "2|0|old", "3|0|old", "5|2|old", "6|2|old", "7|2|mended");
    assertThat(
            database.rows(
                "SELECT get_json_object(record, '$.after.id') FROM rejects WHERE error LIKE '%was"
                    + " rejected%'"))
        .containsExactly("1", "1", "14", "2", "3");
  }

  @Test
  void refusesOptionsThatCannotCount() {
    assertThat(database.error(topic.merge(""))).contains("option 'schema'");
    assertThat(database.error(topic.merge(SCHEMA + ", 'minPartitions', '9'")))
        .contains("'minPartitions'");
    assertThat(database.error(topic.merge(", 'timeUnit', 'milliseconds'")))
        .contains("only with 'schema'");
    assertThat(database.error(topic.merge(SCHEMA + ", 'timeUnit', 'at=milliseconds'")))
        .contains("cannot have 'at=");
    assertThat(database.error(DebeziumTopic.merge("a,b", SCHEMA))).contains("one topic");
    assertThat(database.error(topic.merge("").replace("'debezium'", "'maxwell'")))
        .contains("'decode' must be debezium");
  }

  /** A connector dies with some partitions ahead of others, and goes on from an earlier event. */
  @Tag("long")
  @Test
  void copyFollowsRandomChangesThroughRestartsAndSmallBatches() throws Exception {
    Random random = new Random(Long.getLong("hudisql.seed", 1));
    Map<Integer, String> notes = new TreeMap<>();
    Map<Integer, Long> numbers = new TreeMap<>();
    List<DebeziumTopic.Event> log = new ArrayList<>();
    int acknowledged = 0;
    for (int round = 0; round < 3; round++) {
      for (int change = 0; change < 40; change++) {
        long lsn = 10L + log.size();
        int id = random.nextInt(12);
        int other = random.nextInt(12);
        int kind = random.nextInt(4);
        if (round == 1 && change == 20) {
          log.add(topic.truncate(0, postgres(lsn)));
          notes.clear();
        } else if (kind == 0 || !notes.containsKey(id)) {
          log.add(
              topic.event(
                  notes.put(id, "v" + lsn) == null ? "c" : "u", lsn, id, row(lsn, "v" + lsn)));
        } else if (kind == 1) {
          notes.remove(id);
          log.addAll(List.of(topic.event("d", lsn, id, ""), topic.keyed(id, null)));
        } else if (notes.containsKey(other)) {
          log.add(topic.event("u", lsn, id, row(lsn, PLACEHOLDER)));
        } else {
          notes.put(other, notes.remove(id));
          numbers.put(other, lsn);
          log.addAll(moving(lsn, id, other));
        }
        numbers.put(id, lsn);
      }
      int[] dies = {log.size() - random.nextInt(9), log.size() - random.nextInt(9)};
      for (int i = acknowledged; i < log.size(); i++) {
        if (i < dies[log.get(i).partition()]) {
          topic.send(log.get(i));
        }
      }
      merge(", 'maxRecords', '" + (10 + random.nextInt(40)) + "'");
      acknowledged = log.size() - 9 - random.nextInt(30);
      while (log.get(acknowledged).value() == null) {
        acknowledged--;
      }
      topic.send(log.subList(acknowledged, log.size()).toArray(DebeziumTopic.Event[]::new));
      acknowledged = log.size();

      assertThat(merge(""))
          .containsExactlyInAnyOrderElementsOf(
              notes.keySet().stream()
                  .map(id -> id + "|" + numbers.get(id) + "|" + notes.get(id))
                  .toList());
    }
    StockHudi.current().assertReadsSameRows(database, "t");
  }

  private void move(long lsn, int from, int to) throws Exception {
    topic.send(moving(lsn, from, to).toArray(DebeziumTopic.Event[]::new));
  }

  private List<DebeziumTopic.Event> moving(long lsn, int from, int to) {
    return List.of(
        topic.event("d", lsn, from, "").with(NEW_KEY),
        topic.keyed(from, null).with(NEW_KEY),
        topic.event("c", lsn, to, row(lsn, PLACEHOLDER)).with(OLD_KEY));
  }

  private static String row(long n, String note) {
    return ", 'n': " + n + ", 'note': '" + note.replace("'", "") + "'";
  }

  private List<String> merge(String options) {
    database.sql(topic.merge(SCHEMA + options));
    return database.rows("SELECT * FROM t");
  }
}
