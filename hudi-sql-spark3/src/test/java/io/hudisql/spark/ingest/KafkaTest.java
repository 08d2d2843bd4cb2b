package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KafkaTest {
  private final TestDatabase database = new TestDatabase();
  private final String topic = database.name();

  @BeforeEach
  void createTableAndTopic() throws Exception {
    database.sql("CREATE TABLE t (v STRING) USING hudi");
    LocalKafka.createTopic(topic, 2);
  }

  @Test
  void takesEachRecordOnceInCappedBatches() throws Exception {
    database.sql(insert(""));
    LocalKafka.send(topic, 0, "a", "b", "c");
    LocalKafka.send(topic, 1, "d");
    assertThat(database.rows(insert(", 'maxRecords', '3'"))).containsExactly("3|0|0|3|0");
    LocalKafka.ADMIN.createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();
    try (KafkaProducer<String, String> producer = LocalKafka.producer(Map.of())) {
      producer.send(new ProducerRecord<>(topic, 2, null, "e")).get();
    }
    database.sql(insert(""));
    database.sql(insert(""));

    assertThat(values()).containsExactly("a", "b", "c", "d", "e");
    assertThat(database.rows("DESCRIBE HISTORY t")).hasSize(3);
    assertThat(database.rows("SHOW POSITIONS ON t"))
        .containsExactly("kafka:" + topic + "|kafka|{\"0\":3,\"1\":1,\"2\":1}");
  }

  @Test
  void badRecordsAreSetAside() throws Exception {
    database.sql("CREATE TABLE orders (id INT PRIMARY KEY) USING hudi");
    LocalKafka.send(topic, 1, "{\"id\": 1}", "{\"id\"", "{}", "\0");
    String insert =
        "INSERT INTO orders SELECT from_json(CAST(value AS STRING), 'id INT', map('mode', 'FAILFAST')).id FROM "
            + LocalKafka.readNew(topic, ", 'rejectsTable', 'r'");

    assertThat(database.rows(insert)).containsExactly("1|0|0|1|3");
    assertThat(database.rows("SELECT file, line, record FROM r"))
        .containsExactlyInAnyOrder(
            topic + "-1|1|{\"id\"", topic + "-1|2|{}", topic + "-1|3|base64:AA==");
  }

  @Test
  void offsetsLostToRetentionAreAnError() throws Exception {
    LocalKafka.send(topic, 0, "a");
    database.sql(insert(""));
    LocalKafka.send(topic, 0, "lost", "b");
    LocalKafka.ADMIN
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();

    assertThat(database.error(insert("")))
        .contains("HUDI_SOURCE_CHANGED", "partition 0", "offset 1", "from 2");
    database.sql(insert(", 'failOnDataLoss', 'false'"));
    assertThat(values()).containsExactly("a", "b");
  }

  @Test
  void topicMadeAnewIsAnError() throws Exception {
    LocalKafka.send(topic, 0, "a");
    database.sql(insert(""));
    LocalKafka.ADMIN.deleteTopics(List.of(topic)).all().get();
    LocalKafka.createTopic(topic, 2);
    try (KafkaProducer<String, String> producer = LocalKafka.producer(Map.of())) {
      producer.send(new ProducerRecord<>(topic, 0, null, "b")).get();
    }

    assertThat(database.error(insert(""))).contains("created anew");
    database.sql("RESET POSITION 'kafka:" + topic + "' ON t");
    database.sql(insert(""));
    assertThat(values()).containsExactly("a", "b");
  }

  @Test
  void leavesOutAbortedAndOpenTransactions() throws Exception {
    try (KafkaProducer<String, String> producer =
        LocalKafka.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 0, null, "aborted")).get();
      producer.abortTransaction();
      LocalKafka.send(topic, 0, "plain");
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 0, null, "open")).get();
      database.sql(insert(""));
      assertThat(values()).containsExactly("plain");
      producer.abortTransaction();
    }
  }

  @Test
  void startsWhereItIsTold() throws Exception {
    LocalKafka.send(topic, 0, "a", "b", "c");
    StreamerCheckpoints.leave(database, "t", topic + ",0:2,1:0");
    database.sql(insert(", 'name', 'streamer', 'startFromStreamer', 'true'"));
    database.sql(insert(", 'name', 'given', 'startingOffsets', '{\"" + topic + "\": {\"0\": 1}}'"));
    String latest = insert(", 'name', 'latest', 'startingOffsets', 'latest'");
    database.sql(latest);
    LocalKafka.send(topic, 1, "d");
    database.sql(latest);

    assertThat(values()).containsExactly("b", "c", "c", "d");
  }

  @Test
  void latestSkipsNothingOfAnEmptyOrALaterTopic() throws Exception {
    String latest =
        insert(", 'startingOffsets', 'latest'")
            .replace("'subscribe', '" + topic, "'subscribePattern', '" + topic + "(-later)?");
    database.sql(latest);
    LocalKafka.send(topic, 0, "a");
    LocalKafka.createTopic(topic + "-later", 1);
    LocalKafka.send(topic + "-later", 0, "b");
    database.sql(latest);
    database.sql(insert(", 'name', 'past', 'startingTimestamp', '1'"));

    assertThat(values()).containsExactly("a", "a", "b");
  }

  @Test
  void debeziumExampleKeepsACopy() throws Exception {
    String columns = "id INT, name STRING";
    LocalKafka.send(
        topic,
        0,
        event("u", 20, "{'id': 1, 'name': 'Al'}"),
        event("c", 10, "{'id': 1, 'name': 'A'}"),
        event("u", 20, "{'id': 1, 'name': 'Al'}"));
    LocalKafka.send(
        topic,
        1,
        event("r", 11, "{'id': 2, 'name': 'B'}"),
        event("d", 31, "{'id': 2, 'name': null}"),
        null);
    runExample(columns);
    LocalKafka.send(
        topic,
        0,
        event("u", 15, "{'id': 1, 'name': 'late'}"),
        event("u", 21, "{'id': 2, 'name': 'late'}"));
    runExample(columns);
    assertThat(database.rows("SELECT id, name FROM customers WHERE NOT deleted"))
        .containsExactly("1|Al");

    LocalKafka.send(
        topic,
        1,
        "{\"schema\": {}, \"payload\": "
            + event("c", 40, "{'id': 2, 'name': 'Bo', 'city': 'Oslo'}")
            + "}");
    assertThat(Failures.of(() -> runExample(columns))).contains("a column that \"columns\" lacks");
    assertThat(Failures.of(() -> runExample(columns + ", city STRING, seen TIMESTAMP")))
        .contains("Declare a time");
    runExample(columns + ", city STRING");
    assertThat(database.rows("SELECT id, name, city FROM customers WHERE NOT deleted"))
        .containsExactly("1|Al|NULL", "2|Bo|Oslo");
    StockHudi.current().assertReadsSameRows(database, "customers");
  }

  @Tag("long")
  @Test
  void debeziumExampleTakesLoneTombstonesAndSnapshotsWithoutLsn() throws Exception {
    String columns = "id INT, name STRING";
    for (int id = 1; id <= 4; id++) {
      send(id, event("c", 10L + id, "{'id': " + id + ", 'name': 'first'}"));
    }
    runExample(columns);
    send(1, null);
    send(2, event("r", null, "{'id': 2, 'name': 'snapshot'}"));
    send(3, null);
    send(3, event("c", 20L, "{'id': 3, 'name': 'back'}"));
    send(4, event("u", 21L, "{'id': 4, 'name': 'gone'}"));
    send(4, null);
    send(5, event("r", null, "{'id': 5, 'name': 'new'}"));
    send(6, event("r", 30L, "{'id': 6, 'name': 'snapshot'}"));
    send(6, event("u", 29L, "{'id': 6, 'name': 'began earlier'}"));
    send(7, null);
    runExample(columns);
    send(1, event("c", 10L, "{'id': 1, 'name': 'repeat'}"));
    send(5, event("u", 31L, "{'id': 5, 'name': 'newer'}"));
    runExample(columns);

    assertThat(database.rows("SELECT id, name FROM customers WHERE NOT deleted"))
        .containsExactly("2|snapshot", "3|back", "5|newer", "6|began earlier");
  }

  @Tag("long")
  @Test
  void debeziumExampleKeepsValuesThatAnUpdateLeftOut() throws Exception {
    String columns =
        "id INT, n INT, note STRING, photo BINARY, tags ARRAY<STRING>, scores ARRAY<BIGINT>, rates ARRAY<DOUBLE>, ids ARRAY<STRING>, attrs STRING";
    String row =
        "{'id': %d, 'n': %s, 'note': '%s', 'photo': '%s', 'tags': ['%3$s'], 'scores': %s, 'rates': %s, 'ids': ['%s'], 'attrs': '{\\'%3$s\\':\\'%3$s\\'}'}";
    String placeholder = "__debezium_unavailable_value";
    byte[] bytes = placeholder.getBytes(StandardCharsets.UTF_8);
    IntFunction<String> whole = id -> row.formatted(id, 1, "a", "Yg==", "[3]", "[0.5]", "u");
    IntFunction<String> partial =
        id ->
            row.formatted(
                id,
                null,
                placeholder,
                Base64.getEncoder().encodeToString(bytes),
                Arrays.toString(bytes),
                Arrays.toString(placeholder.chars().asDoubleStream().toArray()),
                UUID.nameUUIDFromBytes(bytes));
    send(1, event("c", 10L, whole.apply(1)));
    runExample(columns);
    send(1, event("u", 11L, partial.apply(1)));
    send(2, event("c", 12L, whole.apply(2)));
    send(2, event("u", 13L, partial.apply(2)));
    send(3, event("u", 14L, partial.apply(3)));
    assertThat(Failures.of(() -> runExample(columns))).contains("Row 3 has a placeholder");
    send(3, event("r", null, whole.apply(3)));
    runExample(columns);

    assertThat(database.rows("SELECT id, n FROM customers"))
        .containsExactly("1|NULL", "2|NULL", "3|1");
    assertThat(
            database.rows(
                "SELECT DISTINCT note, string(photo), to_json(struct(tags, scores, rates, ids)), attrs FROM customers"))
        .containsExactly(
            "a|b|{'tags':['a'],'scores':[3],'rates':[0.5],'ids':['u']}|{'a':'a'}"
                .replace('\'', '"'));
  }

  private void send(int id, @Nullable String event) throws Exception {
    String key = id % 2 == 0 ? "{\"id\":%d}" : "{\"schema\":{},\"payload\":{\"id\":%d}}";
    LocalKafka.sendKeyed(topic, id % 2, key.formatted(id), event);
  }

  private static String event(String operation, @Nullable Number lsn, String row) {
    boolean deletes = operation.equals("d");
    return "{'before': %s, 'after': %s, 'source': {'connector': 'postgresql', 'lsn': %d}, 'op': '%s'}"
        .formatted(deletes ? row : null, deletes ? null : row, lsn, operation)
        .replace('\'', '"');
  }

  private void runExample(String columns) throws IOException {
    Map.of("servers", LocalKafka.SERVERS, "topic", topic, "columns", columns)
        .forEach(database.spark().conf()::set);
    for (String statement :
        Files.readString(Path.of("..", "examples", "debezium.sql")).split(";\n", 0)) {
      database.sql(statement);
    }
  }

  private String insert(String options) {
    return "INSERT INTO t SELECT CAST(value AS STRING) FROM " + LocalKafka.readNew(topic, options);
  }

  private List<String> values() {
    return database.rows("SELECT v FROM t");
  }
}
