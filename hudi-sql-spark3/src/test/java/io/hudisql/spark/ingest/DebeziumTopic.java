package io.hudisql.spark.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** A topic that a test fills with events in Debezium's shapes. In their JSON, ' stands for ". */
final class DebeziumTopic {
  static final String PLACEHOLDER = "__debezium_unavailable_value";
  static final String NEW_KEY = "__debezium.newkey";
  static final String OLD_KEY = "__debezium.oldkey";

  final String name;
  private final int partitions;
  private long clock = System.currentTimeMillis();

  /** A record, with the name of its one header or null. */
  record Event(
      int partition, @Nullable String key, @Nullable String value, @Nullable String header) {
    Event with(String newHeader) {
      return new Event(partition, key, value, newHeader);
    }
  }

  DebeziumTopic(String name, int partitions) throws Exception {
    this.name = name;
    this.partitions = partitions;
    LocalKafka.createTopic(name, partitions);
  }

  /** The only change of a transaction. */
  static String postgres(long lsn) {
    return postgres(lsn, lsn - 1, lsn);
  }

  static String postgres(long transaction, long lastCommit, long lsn) {
    return "{'connector': 'postgresql', 'name': 'shop', 'table': 't', 'ts_ms': %d, 'txId': %d, 'lsn': %d, 'sequence': '[\\'%d\\',\\'%3$d\\']'}"
        .formatted(lastCommit, transaction, lsn, lastCommit);
  }

  /**
   * @param more the row's fields after its id, each after a comma
   */
  Event event(String operation, String source, int id, String more) {
    String row = "{'id': " + id + more + "}";
    boolean deletes = operation.equals("d");
    return keyed(
        id,
        "{'before': %s, 'after': %s, 'source': %s, 'op': '%s'}"
            .formatted(deletes ? row : null, deletes ? null : row, source, operation));
  }

  Event event(String operation, long lsn, int id, String more) {
    return event(operation, postgres(lsn), id, more);
  }

  Event keyed(int id, @Nullable String value) {
    return new Event(id % partitions, "{'id': " + id + "}", value, null);
  }

  Event truncate(int partition, String source) {
    return new Event(partition, null, "{'source': " + source + ", 'op': 't'}", null);
  }

  void send(Event... events) throws Exception {
    for (Event event : events) {
      send(event.partition, json(event.key), json(event.value), event.header);
    }
  }

  void send(int partition, byte @Nullable [] key, byte @Nullable [] value, @Nullable String header)
      throws Exception {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(name, partition, clock++, key, value);
    if (header != null) {
      record.headers().add(header, key);
    }
    LocalKafka.send(record);
  }

  static byte @Nullable [] json(@Nullable String text) {
    return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
  }

  /** The MERGE into t, with more options as pairs of SQL strings after a comma. */
  String merge(String options) {
    return merge(name, options);
  }

  static String merge(String topic, String options) {
    return """
        MERGE INTO t USING (SELECT * FROM %s) s ON t.id = s.id
        WHEN MATCHED AND s._change_type = 'delete' THEN DELETE
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED AND s._change_type != 'delete' THEN INSERT *"""
        .formatted(LocalKafka.readNew(topic, ", 'decode', 'debezium'" + options));
  }

  static String evolving(String merge) {
    return merge.replace("MERGE INTO", "MERGE WITH SCHEMA EVOLUTION INTO");
  }
}
