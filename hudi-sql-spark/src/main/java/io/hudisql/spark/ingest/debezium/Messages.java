package io.hudisql.spark.ingest.debezium;

import org.jspecify.annotations.Nullable;

/** Reads one task's keys, or its values, each in the format that its first byte shows. */
final class Messages {
  private final JsonMessages json = new JsonMessages();
  private final AvroMessages avro;

  Messages(SchemaRegistry registry) {
    avro = new AvroMessages(registry);
  }

  Message read(byte @Nullable [] bytes) {
    if (bytes == null) {
      return Message.NONE;
    }
    return bytes.length > 0 && bytes[0] == AvroMessages.MAGIC ? avro.read(bytes) : json.read(bytes);
  }
}
