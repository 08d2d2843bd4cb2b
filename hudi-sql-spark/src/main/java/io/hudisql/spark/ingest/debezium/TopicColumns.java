package io.hudisql.spark.ingest.debezium;

import io.hudisql.spark.ingest.KafkaSource;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns that events are read into: the declared ones, or else those of the newest event. */
final class TopicColumns implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int[] RECORDS_TO_TRY = {4, 256, 16384};

  /** With CHAR and VARCHAR as they were declared. */
  final StructType type;

  final boolean areDeclared;
  private final long time;
  private final long sent;

  private TopicColumns(StructType type, boolean areDeclared, long time, long sent) {
    this.type = type;
    this.areDeclared = areDeclared;
    this.time = time;
    this.sent = sent;
  }

  static TopicColumns of(DebeziumOptions options, KafkaSource kafka, String topic)
      throws IOException {
    if (options.declared != null) {
      return new TopicColumns(options.declared, true, 0, 0);
    }
    Messages messages = new Messages(options.registry);
    for (int count : RECORDS_TO_TRY) {
      List<TopicColumns> found = new ArrayList<>();
      kafka.readLast(
          topic, count, (key, value, sent) -> of(messages, key, value, sent).ifPresent(found::add));
      if (!found.isEmpty()) {
        // The sort is stable, so of equals the one with the higher offset comes last.
        found.sort(
            Comparator.<TopicColumns>comparingLong(event -> event.time)
                .thenComparingLong(event -> event.sent));
        return found.get(found.size() - 1);
      }
    }
    throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
        ReadNew.NAME,
        "topic "
            + topic
            + " has no recent event with a key and a schema to take columns from. Give them in the option 'schema'");
  }

  private static Optional<TopicColumns> of(
      Messages messages, byte @Nullable [] key, byte @Nullable [] value, long sent) {
    try {
      Message event = messages.read(value);
      DataType row = event.type.field("after").column;
      DataType keyType = messages.read(key).type.column;
      if (event.isEmpty() || key == null || !(row instanceof StructType)) {
        return Optional.empty();
      }
      StructType columns = (StructType) row;
      // A topic of several tables has their names in its keys.
      for (StructField field :
          keyType instanceof StructType ? ((StructType) keyType).fields() : new StructField[0]) {
        columns = columns.getFieldIndex(field.name()).isDefined() ? columns : columns.add(field);
      }
      return Optional.of(
          new TopicColumns(columns, false, LogPlace.timeOf(event.part("source")), sent));
    } catch (BadEvent namedWhenItsBatchIsRead) {
      return Optional.empty();
    }
  }

  /** Whether a column that only such an event has was added since, rather than dropped before. */
  boolean predates(long eventTime, long eventSent) {
    return time < eventTime || sent < eventSent;
  }

  /** As a plan has them. */
  StructType schema() {
    return (StructType) CharVarcharUtils.replaceCharVarcharWithString(type);
  }
}
