package io.hudisql.spark.ingest;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Asks Kafka what its topics hold. No other class needs Kafka's client on the classpath. */
final class KafkaCluster implements AutoCloseable {
  private static final String PREFIX = "kafka.";
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  private final Admin admin;
  private final ListOffsetsOptions visibility;
  private final Map<String, Object> settings = new HashMap<>();

  /** A topic, and the offsets that its partitions had when it was described. */
  static final class Topic {
    final String name;

    /** Differs for a topic of the same name that is made later or elsewhere. */
    final String id;

    private final Map<Integer, Long> firsts = new TreeMap<>();
    private final Map<Integer, Long> ends = new TreeMap<>();

    private Topic(TopicDescription description) {
      name = description.name();
      id = String.valueOf(description.topicId());
      description.partitions().forEach(partition -> ends.put(partition.partition(), 0L));
    }

    Set<Integer> partitions() {
      return ends.keySet();
    }

    long first(int partition) {
      return firsts.getOrDefault(partition, 0L);
    }

    long end(int partition) {
      return ends.getOrDefault(partition, 0L);
    }
  }

  KafkaCluster(Map<String, String> options) {
    options.forEach(
        (key, value) -> {
          String lower = key.toLowerCase(Locale.ROOT);
          if (lower.startsWith(PREFIX)) {
            settings.put(lower.substring(PREFIX.length()), value);
          }
        });
    boolean committed = !"read_uncommitted".equals(settings.remove("isolation.level"));
    visibility =
        new ListOffsetsOptions(
            committed ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED);
    admin = Admin.create(settings);
  }

  List<String> topicsMatching(String pattern) throws IOException {
    return await(admin.listTopics().names(), "the topics").stream()
        .filter(name -> name.matches(pattern))
        .collect(Collectors.toList());
  }

  List<Topic> describe(Collection<String> names) throws IOException {
    List<Topic> topics = new ArrayList<>();
    for (TopicDescription description :
        new TreeMap<>(
                await(
                    admin.describeTopics(new HashSet<>(names)).allTopicNames(), "topics " + names))
            .values()) {
      Topic topic = new Topic(description);
      topic.firsts.putAll(offsets(topic, OffsetSpec.earliest()));
      topic.ends.putAll(offsets(topic, OffsetSpec.latest()));
      topics.add(topic);
    }
    return topics;
  }

  /** The first offset of each partition at or after a time; -1 where there is none. */
  Map<Integer, Long> offsetsAt(Topic topic, long millis) throws IOException {
    return offsets(topic, OffsetSpec.forTimestamp(millis));
  }

  /** Reads the last so many offsets of each partition, here on the driver. */
  @SuppressWarnings("deprecation") // Older clients lack what replaces close(Duration).
  void readLast(Topic topic, int count, KafkaSource.RecordReader reader) throws IOException {
    Map<String, Object> own = new HashMap<>(settings);
    own.remove("group.id");
    own.put("isolation.level", visibility.isolationLevel().name().toLowerCase(Locale.ROOT));
    own.put("auto.offset.reset", "earliest");
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(own, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    try {
      List<TopicPartition> unread = new ArrayList<>();
      topic
          .partitions()
          .forEach(partition -> unread.add(new TopicPartition(topic.name, partition)));
      consumer.assign(unread);
      unread.forEach(
          at ->
              consumer.seek(
                  at, Math.max(topic.first(at.partition()), topic.end(at.partition()) - count)));
      long deadline = System.nanoTime() + LONGEST_SILENCE.toNanos();
      while (unread.stream().anyMatch(at -> consumer.position(at) < topic.end(at.partition()))) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          reader.read(record.key(), record.value(), record.timestamp());
        }
        if (System.nanoTime() - deadline > 0) {
          throw new IOException("Kafka did not give the last records of " + topic.name);
        }
      }
    } finally {
      // Else it would wait for the answer to its last fetch.
      consumer.close(Duration.ZERO);
    }
  }

  private Map<Integer, Long> offsets(Topic topic, OffsetSpec wanted) throws IOException {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topic
        .partitions()
        .forEach(partition -> request.put(new TopicPartition(topic.name, partition), wanted));
    Map<Integer, Long> offsets = new TreeMap<>();
    await(admin.listOffsets(request, visibility).all(), "the offsets of " + topic.name)
        .forEach((partition, found) -> offsets.put(partition.partition(), found.offset()));
    return offsets;
  }

  private static <T> T await(KafkaFuture<T> answer, String subject) throws IOException {
    try {
      return answer.get();
    } catch (ExecutionException failure) {
      throw new IOException("Kafka did not give " + subject + ": " + failure.getCause(), failure);
    } catch (InterruptedException cancelled) {
      Thread.currentThread().interrupt();
      throw new IOException("Cancelled while waiting for Kafka", cancelled);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
