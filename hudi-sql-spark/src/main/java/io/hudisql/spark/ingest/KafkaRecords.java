package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Kafka's records, as {@link Rejects} describes records. */
public final class KafkaRecords {
  private KafkaRecords() {}

  public static InternalRow of(
      String topic, int partition, long offset, byte @Nullable [] value, @Nullable String error) {
    return Rejects.record(
        fileOf(topic, partition), offset, value == null ? null : text(value), error);
  }

  static String fileOf(String topic, int partition) {
    return topic + "-" + partition;
  }

  /** The rows of Spark's Kafka source, and then each as a record. */
  static LogicalPlan described(LogicalPlan rows) {
    List<Expression> parts =
        Stream.of("topic", "partition", "offset", "value")
            .map(name -> Plans.output(rows).get(rows.schema().fieldIndex(name)))
            .collect(Collectors.toList());
    Expression record =
        new Computed(
            Scala.seq(parts),
            Rejects.RECORD,
            row -> of(row.getString(0), row.getInt(1), row.getLong(2), row.getBinary(3), null));
    return Plans.append(rows, Collections.singletonList(Exprs.alias(record, "record")));
  }

  private static String text(byte[] value) {
    String text = new String(value, StandardCharsets.UTF_8);
    return text.indexOf('\0') < 0 && Arrays.equals(text.getBytes(StandardCharsets.UTF_8), value)
        ? text
        : "base64:" + Base64.getEncoder().encodeToString(value);
  }
}
