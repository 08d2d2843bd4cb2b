package io.hudisql.spark.ingest.debezium;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads Confluent's wire format: a zero, the id of a registered schema, and then Avro. */
final class AvroMessages {
  static final byte MAGIC = 0;

  private static final int HEAD_BYTES = 5;
  private static final int DEEPEST_NESTING = 50;

  private final SchemaRegistry registry;
  private final Map<Integer, Optional<Reader>> readers = new HashMap<>();
  private @Nullable BinaryDecoder decoder;

  private static final class Reader {
    final GenericDatumReader<Object> records;
    final WireType type;

    Reader(Schema schema) {
      records = new GenericDatumReader<>(schema, schema, new GenericData());
      type = typeOf(schema, 0);
    }
  }

  AvroMessages(SchemaRegistry registry) {
    this.registry = registry;
  }

  Message read(byte[] bytes) {
    if (bytes.length < HEAD_BYTES) {
      throw new BadEvent("it is too short to name an Avro schema");
    }
    int id = ByteBuffer.wrap(bytes).getInt(1);
    Reader reader =
        readers
            .computeIfAbsent(id, unused -> registry.schema(id).map(Reader::new))
            .orElseThrow(() -> new BadEvent("the registry has no Avro schema " + id));
    decoder =
        DecoderFactory.get().binaryDecoder(bytes, HEAD_BYTES, bytes.length - HEAD_BYTES, decoder);
    try {
      Object record = plain(reader.records.read(null, decoder));
      if (!decoder.isEnd() || !(record instanceof Map)) {
        throw new BadEvent("it is no record of Avro schema " + id);
      }
      return new Message((Map<?, ?>) record, reader.type);
    } catch (IOException
        | AvroRuntimeException
        | IndexOutOfBoundsException
        | UnsupportedOperationException malformed) {
      throw new BadEvent("it does not fit Avro schema " + id + ": " + malformed, malformed);
    }
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof CharSequence || value instanceof GenericEnumSymbol) {
      return value.toString();
    }
    if (value instanceof ByteBuffer) {
      byte[] bytes = new byte[((ByteBuffer) value).remaining()];
      ((ByteBuffer) value).get(bytes);
      return bytes;
    }
    if (value instanceof List) {
      List<@Nullable Object> elements = new ArrayList<>();
      ((List<?>) value).forEach(element -> elements.add(plain(element)));
      return elements;
    }
    if (value instanceof GenericRecord) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>(32);
      for (Schema.Field field : ((GenericRecord) value).getSchema().getFields()) {
        fields.put(field.name(), plain(((GenericRecord) value).get(field.pos())));
      }
      return fields;
    }
    if (value instanceof Map) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((key, entry) -> entries.put(key.toString(), plain(entry)));
      return entries;
    }
    return value instanceof GenericFixed ? ((GenericFixed) value).bytes() : value;
  }

  private static WireType typeOf(Schema schema, int depth) {
    if (depth > DEEPEST_NESTING) {
      throw new BadEvent("its Avro schema contains itself");
    }
    String name = Objects.toString(schema.getProp("connect.name"), "");
    switch (schema.getType()) {
      case UNION:
        List<Schema> choices = new ArrayList<>(schema.getTypes());
        choices.removeIf(choice -> choice.getType() == Schema.Type.NULL);
        return choices.size() == 1 ? typeOf(choices.get(0), depth) : WireType.UNKNOWN;
      case ARRAY:
        return WireType.array(typeOf(schema.getElementType(), depth + 1));
      case MAP:
        return WireType.map(WireType.TEXT, typeOf(schema.getValueType(), depth + 1));
      case RECORD:
        Map<String, WireType> fields = new LinkedHashMap<>();
        schema
            .getFields()
            .forEach(field -> fields.put(field.name(), typeOf(field.schema(), depth + 1)));
        return WireType.struct(name.isEmpty() ? schema.getFullName() : name, fields);
      default:
        Object parameters = schema.getObjectProp("connect.parameters");
        return WireType.scalar(
            Objects.toString(schema.getProp("connect.type"), schema.getType().getName()),
            name,
            parameters instanceof Map ? (Map<?, ?>) parameters : Collections.emptyMap());
    }
  }
}
