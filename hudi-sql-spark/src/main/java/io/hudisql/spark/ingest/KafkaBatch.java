package io.hudisql.spark.ingest;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The offsets of one topic that a statement is to read. */
public final class KafkaBatch {
  private final KafkaSource source;
  private final KafkaCluster.Topic topic;
  private final Optional<Position> position;
  private final Map<Integer, Long> starts;
  private final Map<Integer, Long> ends;

  KafkaBatch(
      KafkaSource source,
      KafkaCluster.Topic topic,
      Optional<Position> position,
      Map<Integer, Long> starts,
      Map<Integer, Long> ends) {
    this.source = source;
    this.topic = topic;
    this.position = position;
    this.starts = starts;
    this.ends = ends;
  }

  String topic() {
    return topic.name;
  }

  public String positionName() {
    return source.positionName(topic);
  }

  public Map<Integer, Long> starts() {
    return starts;
  }

  public Map<Integer, Long> ends() {
    return ends;
  }

  /** The records between any offsets of the topic, a partition in each task. */
  public Optional<LogicalPlan> read(Map<Integer, Long> from, Map<Integer, Long> to)
      throws IOException {
    return source.read(
        Collections.singletonList(new KafkaBatch(source, topic, position, from, to)));
  }

  /** The first offset of each partition at or after a time, or else its end, as they are now. */
  public Map<Integer, Long> offsetsAt(long millis) throws IOException {
    try (KafkaCluster cluster = source.connect()) {
      KafkaCluster.Topic now = cluster.describe(Collections.singleton(topic.name)).get(0);
      Map<Integer, Long> offsets = cluster.offsetsAt(now, millis);
      offsets.replaceAll((partition, offset) -> offset < 0 ? now.end(partition) : offset);
      return offsets;
    }
  }

  /** What the last batch left under this name. */
  public JsonNode notes(String name) {
    return position
        .map(stored -> stored.get(name))
        .orElse(com.fasterxml.jackson.databind.node.MissingNode.getInstance());
  }

  /** Moves the table's position to other ends, with notes for the next batch. */
  public void finish(Intake intake, Map<Integer, Long> reached, String name, JsonNode notes)
      throws IOException {
    Position next = at(reached).with(name, notes);
    if (!notes(LedgerFolder.LIST).isMissingNode()) {
      next.with(LedgerFolder.LIST, notes(LedgerFolder.LIST));
    }
    intake.move(positionName(), next);
  }

  /** What earlier batches have left that is too large to repeat in each commit. */
  public Optional<JsonNode> list(Intake intake) throws IOException {
    return notes(LedgerFolder.LIST).isMissingNode()
        ? Optional.empty()
        : Optional.of(intake.listOf(position.get(), new TypeReference<JsonNode>() {}));
  }

  /** Gives the position that it has finished at another {@link #list}, or none. */
  public void replaceList(Intake intake, @Nullable Object list) {
    intake.replaceList(positionName(), list);
  }

  /** Its starts, as lines in the files of {@link Rejects#RECORD}. */
  public Map<String, Long> firstLines() {
    Map<String, Long> lines = new HashMap<>();
    starts.forEach(
        (partition, offset) -> lines.put(KafkaRecords.fileOf(topic.name, partition), offset));
    return lines;
  }

  /** By partition, the offsets of the records that the statement has rejected. */
  public Map<Integer, Roaring64NavigableMap> rejected(Intake intake) {
    Map<String, Roaring64NavigableMap> lines = intake.rejectedLines();
    Map<Integer, Roaring64NavigableMap> offsets = new HashMap<>();
    for (int partition : ends.keySet()) {
      Optional.ofNullable(lines.get(KafkaRecords.fileOf(topic.name, partition)))
          .ifPresent(found -> offsets.put(partition, found));
    }
    return offsets;
  }

  void finish(Intake intake) throws IOException {
    intake.move(positionName(), at(ends));
  }

  private Position at(Map<Integer, Long> offsets) throws IOException {
    return new Position(Position.Kind.KAFKA, Position.JSON.writeValueAsString(offsets))
        .with("topic", topic.id);
  }
}
