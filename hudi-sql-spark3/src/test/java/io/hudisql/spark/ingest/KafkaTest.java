package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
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

  private String insert(String options) {
    return "INSERT INTO t SELECT CAST(value AS STRING) FROM " + LocalKafka.readNew(topic, options);
  }

  private List<String> values() {
    return database.rows("SELECT v FROM t");
  }
}
