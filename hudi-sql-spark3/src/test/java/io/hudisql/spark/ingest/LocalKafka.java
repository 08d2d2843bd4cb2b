package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.testing.FreePorts;
import io.hudisql.spark.testing.ScratchFolders;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** A real broker in this JVM, started on first use and ended with it. */
final class LocalKafka {
  static final String SERVERS = start();
  static final Admin ADMIN = Admin.create(Map.of("bootstrap.servers", SERVERS));

  private static final KafkaProducer<String, String> PRODUCER = producer(Map.of());

  private static final KafkaProducer<byte[], byte[]> BYTES =
      new KafkaProducer<>(
          Map.<String, Object>of("bootstrap.servers", SERVERS),
          new ByteArraySerializer(),
          new ByteArraySerializer());

  private LocalKafka() {}

  /** The controller answers before the broker has heard of the topic, or leads its partitions. */
  static void createTopic(String name, int partitions) throws Exception {
    Uuid id =
        ADMIN.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).topicId(name).get();
    while (!id.equals(idOf(name))) {
      Thread.sleep(10);
    }
    ADMIN
        .listOffsets(
            IntStream.range(0, partitions)
                .boxed()
                .collect(
                    Collectors.toMap(
                        partition -> new TopicPartition(name, partition),
                        partition -> OffsetSpec.latest())))
        .all()
        .get();
  }

  private static Uuid idOf(String topic) throws Exception {
    try {
      return ADMIN.describeTopics(List.of(topic)).allTopicNames().get().get(topic).topicId();
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof UnknownTopicOrPartitionException) {
        return Uuid.ZERO_UUID;
      }
      throw failure;
    }
  }

  static KafkaProducer<String, String> producer(Map<String, Object> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("bootstrap.servers", SERVERS);
    return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
  }

  static void send(String topic, int partition, @Nullable String... values) throws Exception {
    List<Future<?>> sent = new ArrayList<>();
    for (String value : values) {
      sent.add(PRODUCER.send(new ProducerRecord<>(topic, partition, "key", value)));
    }
    for (Future<?> record : sent) {
      record.get();
    }
  }

  static void send(ProducerRecord<byte[], byte[]> record) throws Exception {
    BYTES.send(record).get();
  }

  /** The call of {@code read_new}, with more options as pairs of SQL strings after a comma. */
  static String readNew(String topic, String options) {
    return "read_new('kafka', map('kafka.bootstrap.servers', '%s', 'subscribe', '%s'%s))"
        .formatted(SERVERS, topic, options);
  }

  private static String start() {
    Properties settings = new Properties();
    Path folder = ScratchFolders.create("kafka");
    try (Reader shared = Files.newBufferedReader(Path.of("..", "conf", "kafka.properties"))) {
      settings.load(shared);
      String broker = "127.0.0.1:" + FreePorts.next();
      String controller = "127.0.0.1:" + FreePorts.next();
      settings.put("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
      settings.put("controller.quorum.voters", "1@" + controller);
      settings.put("log.dirs", folder.toString());
      Files.writeString(
          folder.resolve("meta.properties"),
          "version=1\nnode.id=1\ncluster.id=" + Uuid.randomUuid());
      new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM, Scala.none()).startup();
      return broker;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
