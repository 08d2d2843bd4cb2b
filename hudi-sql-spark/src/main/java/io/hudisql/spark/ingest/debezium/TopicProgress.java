package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.io.Serializable;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a table's position holds of a topic's events, beside its offsets. */
final class TopicProgress implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final ObjectMapper JSON =
      new ObjectMapper().setSerializationInclusion(JsonInclude.Include.NON_NULL);
  private static final int FORMAT = 1;

  @JsonProperty int format = FORMAT;
  @JsonProperty final TreeMap<Integer, PartitionProgress> partitions = new TreeMap<>();
  @JsonProperty @Nullable Truncation truncation;

  /** The database's tables that have sent events, or two of them. */
  @JsonProperty private final TreeSet<String> tables = new TreeSet<>();

  static TopicProgress parse(JsonNode stored, String table) throws IOException {
    return stored.isMissingNode()
        ? new TopicProgress()
        : read(stored, FORMAT, TopicProgress.class, table);
  }

  /** Something that a position holds, unless it has a format that a later release wrote. */
  static <T> T read(JsonNode stored, int format, Class<T> type, String table) throws IOException {
    if (stored.path("format").asInt() != format) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table,
          "Debezium's positions in format " + stored.path("format"),
          "read before an upgrade");
    }
    return JSON.treeToValue(stored, type);
  }

  JsonNode toJson() {
    return JSON.valueToTree(this);
  }

  TopicProgress copy() {
    return org.apache.commons.lang3.SerializationUtils.clone(this);
  }

  PartitionProgress copyOf(int partition) {
    return org.apache.commons.lang3.SerializationUtils.clone(
        partitions.getOrDefault(partition, new PartitionProgress()));
  }

  void noteTable(String name) {
    if (!hasSeveralTables()) {
      tables.add(name);
    }
  }

  boolean hasSeveralTables() {
    return tables.size() > 1;
  }

  boolean hasTruncatedSince(TopicProgress earlier) {
    return truncation != null
        && (earlier.truncation == null || !earlier.truncation.covers(truncation));
  }

  /** Takes in how far a task has come. */
  void add(TopicProgress task) {
    partitions.putAll(task.partitions);
    task.tables.forEach(this::noteTable);
    if (task.truncation != null) {
      truncation = Truncation.later(truncation, task.truncation);
    }
  }
}
