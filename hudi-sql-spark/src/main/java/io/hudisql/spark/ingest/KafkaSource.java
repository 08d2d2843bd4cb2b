package io.hudisql.spark.ingest;

import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.table.definition.TableProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The records of Kafka topics, read by Spark's source. Each topic has a position of its own. */
public final class KafkaSource implements Source {
  private final SparkSession session;
  private final SourceOptions options;
  private final Optional<String> listed;
  private final Optional<String> pattern;
  private final String name;
  private final Optional<String> rejectsTable;
  private final long maxRecords;
  private final boolean failOnDataLoss;
  private final boolean fromStreamer;
  private final String startingOffsets;
  private final long startingTime;
  private final Map<String, String> forSpark;
  private final StructType schema;

  public KafkaSource(SparkSession session, SourceOptions options) {
    this.session = session;
    this.options = options;
    listed = options.take("subscribe");
    pattern = options.take("subscribePattern");
    if (listed.isPresent() == pattern.isPresent()) {
      throw options.invalid("kafka needs either 'subscribe' or 'subscribePattern'");
    }
    name = options.take("name").orElse("kafka");
    rejectsTable = Rejects.tableIn(options);
    maxRecords = options.limit("maxRecords", "maxOffsetsPerTrigger");
    failOnDataLoss = options.flag("failOnDataLoss", true);
    options.atMostOneOf("startingOffsets", "startingTimestamp", SourceOptions.FROM_STREAMER);
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    startingOffsets = options.take("startingOffsets").orElse("earliest").trim();
    startingTime = options.limit("startingTimestamp");

    String servers = options.require("kafka.bootstrap.servers");
    forSpark =
        options.matching(
            "kafka\\..*|includeHeaders|minPartitions|groupIdPrefix|fetchOffset\\..*|kafkaConsumer\\.pollTimeoutMs");
    options.refuseRest("kafka");
    forSpark.put("kafka.bootstrap.servers", servers);
    // Kafka's own default would load the records of aborted transactions.
    forSpark.putIfAbsent("kafka.isolation.level", "read_committed");
    forSpark.put("failOnDataLoss", Boolean.toString(failOnDataLoss));
    schema =
        session.read().format("kafka").options(forSpark).option("subscribe", "any").load().schema();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public Optional<String> rejectsTable() {
    return rejectsTable;
  }

  /** Takes a record's key, its value, and when it was sent. */
  public interface RecordReader {
    void read(byte @Nullable [] key, byte @Nullable [] value, long millis);
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    List<KafkaBatch> batches = batches(intake);
    for (KafkaBatch batch : batches) {
      batch.finish(intake);
    }
    Optional<LogicalPlan> records = read(batches);
    records.ifPresent(rows -> intake.mayReject(this, () -> KafkaRecords.described(rows)));
    return records;
  }

  /** Reads the last so many offsets of each partition, on the driver. */
  public void readLast(String topic, int count, RecordReader reader) throws IOException {
    try (KafkaCluster cluster = connect()) {
      cluster.readLast(cluster.describe(Collections.singleton(topic)).get(0), count, reader);
    }
  }

  KafkaCluster connect() {
    return new KafkaCluster(forSpark);
  }

  /** What is new in each topic. No position is moved yet. */
  public List<KafkaBatch> batches(Intake intake) throws IOException {
    Map<String, Map<Integer, Long>> starts = new TreeMap<>();
    List<KafkaBatch> batches = new ArrayList<>();
    try (KafkaCluster cluster = connect()) {
      List<KafkaCluster.Topic> topics =
          cluster.describe(
              listed.isPresent()
                  ? TableProperties.columnList(listed.get())
                  : cluster.topicsMatching(pattern.get()));
      if (topics.isEmpty()) {
        throw options.invalid("no topic matches");
      }
      // A topic that a pattern finds later is new, and is read whole.
      Set<String> known = intake.positions(Position.Kind.KAFKA).keySet();
      boolean hasBegun =
          pattern.isPresent() && topics.stream().map(this::positionName).anyMatch(known::contains);
      long backlog = 0;
      for (KafkaCluster.Topic topic : topics) {
        Map<Integer, Long> start = start(intake, cluster, topic, hasBegun);
        starts.put(topic.name, start);
        backlog +=
            start.entrySet().stream()
                .mapToLong(entry -> topic.end(entry.getKey()) - entry.getValue())
                .sum();
      }

      long allowed = Math.min(maxRecords, backlog);
      for (KafkaCluster.Topic topic : topics) {
        Map<Integer, Long> start = Objects.requireNonNull(starts.get(topic.name));
        Map<Integer, Long> end = new TreeMap<>(start);
        for (Map.Entry<Integer, Long> offset : end.entrySet()) {
          long waiting = topic.end(offset.getKey()) - offset.getValue();
          long share =
              waiting == 0
                  ? 0
                  : Math.min(waiting, (long) Math.ceil((double) allowed / backlog * waiting));
          share = Math.min(share, allowed);
          offset.setValue(offset.getValue() + share);
          allowed -= share;
          backlog -= waiting;
        }
        batches.add(
            new KafkaBatch(
                this,
                topic,
                intake.position(positionName(topic), Position.Kind.KAFKA),
                start,
                end));
      }
    }
    return batches;
  }

  Optional<LogicalPlan> read(List<KafkaBatch> batches) throws IOException {
    Map<String, Map<Integer, Long>> starts = new TreeMap<>();
    Map<String, Map<Integer, Long>> ends = new TreeMap<>();
    Map<String, Set<Integer>> assigned = new TreeMap<>();
    for (KafkaBatch batch : batches) {
      Map<Integer, Long> start = new TreeMap<>(batch.starts());
      Map<Integer, Long> end = new TreeMap<>(batch.ends());
      start.entrySet().removeAll(end.entrySet());
      end.keySet().retainAll(start.keySet());
      starts.put(batch.topic(), start);
      ends.put(batch.topic(), end);
      assigned.put(batch.topic(), start.keySet());
    }
    if (assigned.values().stream().allMatch(Set::isEmpty)) {
      return Optional.empty();
    }
    return Optional.of(
        QueryPlans.of(
            session
                .read()
                .format("kafka")
                .options(forSpark)
                .option("assign", Position.JSON.writeValueAsString(assigned))
                .option("startingOffsets", Position.JSON.writeValueAsString(starts))
                .option("endingOffsets", Position.JSON.writeValueAsString(ends))
                .load()));
  }

  /** The next offset to read in each partition, checked against what the topic still holds. */
  private Map<Integer, Long> start(
      Intake intake, KafkaCluster cluster, KafkaCluster.Topic topic, boolean hasBegun)
      throws IOException {
    String source = positionName(topic);
    Optional<Position> position = intake.position(source, Position.Kind.KAFKA);
    if (position.isPresent() && !position.get().get("topic").asText().equals(topic.id)) {
      throw intake.changed(
          source,
          "the topic was created anew, or is on another cluster. RESET POSITION, or give this source a 'name' of its own");
    }
    Map<Integer, Long> stored =
        position.isPresent()
            ? offsetsIn(Position.JSON.readTree(position.get().at()))
            : hasBegun ? Collections.emptyMap() : firstStart(intake, cluster, topic);

    Map<Integer, Long> start = new TreeMap<>();
    for (int partition : topic.partitions()) {
      long offset =
          stored.getOrDefault(
              partition, position.isPresent() || !hasBegun ? 0 : topic.first(partition));
      long first = topic.first(partition);
      long end = topic.end(partition);
      if (failOnDataLoss && (offset < first || offset > end)) {
        throw intake.changed(
            source,
            "partition "
                + partition
                + " should go on at offset "
                + offset
                + ", but holds only those from "
                + first
                + " up to "
                + end
                + ". To accept the loss, set 'failOnDataLoss' to false");
      }
      start.put(partition, Math.min(end, Math.max(first, offset)));
    }
    return start;
  }

  private Map<Integer, Long> firstStart(
      Intake intake, KafkaCluster cluster, KafkaCluster.Topic topic) throws IOException {
    Map<Integer, Long> start = new TreeMap<>();
    if (fromStreamer) {
      // Spelled topic,0:offset,1:offset
      String checkpoint = intake.streamerCheckpoint();
      if (!checkpoint.matches(Pattern.quote(topic.name) + "(?:,\\d+:\\d+)++")) {
        throw intake.foreignCheckpoint("topic " + topic.name);
      }
      for (String pair : checkpoint.substring(topic.name.length() + 1).split(",", -1)) {
        String[] parts = pair.split(":", -1);
        start.put(Integer.parseInt(parts[0]), Long.parseLong(parts[1]));
      }
      return start;
    }
    if (startingTime != Long.MAX_VALUE) {
      start.putAll(cluster.offsetsAt(topic, startingTime));
    } else if (startingOffsets.equalsIgnoreCase("latest")) {
      topic.partitions().forEach(partition -> start.put(partition, -1L));
    } else if (!startingOffsets.equalsIgnoreCase("earliest")) {
      start.putAll(givenOffsets(topic));
    }
    // As in Spark, -1 stands for the end and -2 for the beginning.
    for (int partition : topic.partitions()) {
      long given = start.getOrDefault(partition, -2L);
      start.put(
          partition,
          given == -1 ? topic.end(partition) : given == -2 ? topic.first(partition) : given);
    }
    return start;
  }

  private Map<Integer, Long> givenOffsets(KafkaCluster.Topic topic) {
    String problem =
        "'startingOffsets' must be earliest, latest or like {\"" + topic.name + "\": {\"0\": 17}}";
    try {
      Map<Integer, Long> offsets =
          offsetsIn(Position.JSON.readTree(startingOffsets).path(topic.name));
      if (offsets.isEmpty() || !topic.partitions().containsAll(offsets.keySet())) {
        throw options.invalid(problem);
      }
      return offsets;
    } catch (IOException | NumberFormatException malformed) {
      throw options.invalid(problem).causedBy(malformed);
    }
  }

  private static Map<Integer, Long> offsetsIn(com.fasterxml.jackson.databind.JsonNode json) {
    Map<Integer, Long> offsets = new TreeMap<>();
    json.fieldNames()
        .forEachRemaining(
            key -> offsets.put(Integer.parseInt(key), Long.parseLong(json.get(key).asText())));
    return offsets;
  }

  String positionName(KafkaCluster.Topic topic) {
    return name + ":" + topic.name;
  }
}
