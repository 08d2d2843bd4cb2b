package io.hudisql.spark.ingest.debezium;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;

/**
 * A record's key or value, in whichever format it came. Its fields hold maps, lists, strings,
 * numbers, booleans and arrays of bytes.
 */
final class Message {
  /** Stands for a missing key, or the value of a tombstone. */
  static final Message NONE = new Message(Collections.emptyMap(), WireType.UNKNOWN);

  final Map<?, ?> fields;
  final WireType type;

  Message(Map<?, ?> fields, WireType type) {
    this.fields = fields;
    this.type = type;
  }

  /** The struct in a field, or {@link #NONE}. */
  Message part(String name) {
    Object value = fields.get(name);
    return value instanceof Map ? new Message((Map<?, ?>) value, type.field(name)) : NONE;
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  /** Empty if the field is NULL or absent. */
  String text(String name) {
    return Objects.toString(fields.get(name), "");
  }

  long number(String name, long otherwise) {
    Object value = fields.get(name);
    return value instanceof Number ? ((Number) value).longValue() : otherwise;
  }
}
