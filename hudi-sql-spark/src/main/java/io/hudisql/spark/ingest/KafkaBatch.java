package io.hudisql.spark.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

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
    intake.move(positionName(), at(reached).with(name, notes));
  }

  void finish(Intake intake) throws IOException {
    intake.move(positionName(), at(ends));
  }

  private Position at(Map<Integer, Long> offsets) throws IOException {
    return new Position(Position.Kind.KAFKA, Position.JSON.writeValueAsString(offsets))
        .with("topic", topic.id);
  }
}
