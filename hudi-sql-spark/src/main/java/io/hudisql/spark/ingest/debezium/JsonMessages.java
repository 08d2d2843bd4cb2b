package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.jspecify.annotations.Nullable;

/** Reads what Kafka Connect's JSON converter writes, with its schemas or without. */
final class JsonMessages {
  private static final JsonFactory JSON = new JsonFactory();
  private static final String SCHEMA = "schema";
  private static final String PAYLOAD = "payload";

  /** The last message with a schema, up to its payload. That is most of it, and seldom changes. */
  private byte[] head = new byte[0];

  private WireType headType = WireType.UNKNOWN;

  /** A number with a fraction, as it was written, since only its column knows how to round it. */
  static final class Digits {
    private final String text;

    Digits(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  Message read(byte[] bytes) {
    int start = startsWithHead(bytes) ? head.length : 0;
    try (JsonParser parser = JSON.createParser(bytes, start, bytes.length - start)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new BadEvent("it is no JSON object");
      }
      Message message = start > 0 ? new Message(object(parser), headType) : whole(parser, bytes);
      if (start == 0 && parser.nextToken() != null) {
        throw new BadEvent("it has more than one JSON value");
      }
      return message;
    } catch (JsonProcessingException malformed) {
      throw new BadEvent("it is not JSON: " + malformed.getOriginalMessage(), malformed);
    } catch (IOException malformed) {
      throw new BadEvent("it is not JSON: " + malformed.getMessage(), malformed);
    }
  }

  private boolean startsWithHead(byte[] bytes) {
    return bytes.length > head.length
        && bytes[head.length] == '{'
        && ByteArrayMethods.arrayEquals(
            bytes, Platform.BYTE_ARRAY_OFFSET, head, Platform.BYTE_ARRAY_OFFSET, head.length);
  }

  private Message whole(JsonParser parser, byte[] bytes) throws IOException {
    Map<String, @Nullable Object> fields = new HashMap<>();
    long payloadAt = 0;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      parser.nextToken();
      if (name.equals(PAYLOAD) && fields.containsKey(SCHEMA)) {
        payloadAt = parser.currentTokenLocation().getByteOffset();
      }
      fields.put(name, value(parser));
    }
    Message outer = new Message(fields, WireType.UNKNOWN);
    Object schema = fields.get(SCHEMA);
    boolean isWrapped =
        fields.size() == 2
            && fields.containsKey(SCHEMA)
            && fields.containsKey(PAYLOAD)
            && (schema == null || schema instanceof Map);
    if (!isWrapped) {
      return outer;
    }
    if (fields.get(PAYLOAD) == null) {
      return Message.NONE;
    }
    headType = typeOf(outer.part(SCHEMA));
    head = Arrays.copyOf(bytes, (int) Math.max(0, payloadAt));
    return new Message(outer.part(PAYLOAD).fields, headType);
  }

  private static Map<String, @Nullable Object> object(JsonParser parser) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(32);
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      fields.put(name, value(parser));
    }
    return fields;
  }

  private static @Nullable Object value(JsonParser parser) throws IOException {
    switch (parser.currentToken()) {
      case START_OBJECT:
        return object(parser);
      case START_ARRAY:
        List<@Nullable Object> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          elements.add(value(parser));
        }
        return elements;
      case VALUE_NUMBER_INT:
        return parser.getNumberValue();
      case VALUE_NUMBER_FLOAT:
        return new Digits(parser.getText());
      case VALUE_STRING:
        return parser.getText();
      case VALUE_NULL:
        return null;
      default:
        return parser.getBooleanValue();
    }
  }

  private static WireType typeOf(Message schema) {
    switch (schema.text("type")) {
      case "array":
        return WireType.array(typeOf(schema.part("items")));
      case "map":
        return WireType.map(typeOf(schema.part("keys")), typeOf(schema.part("values")));
      case "struct":
        Map<String, WireType> fields = new LinkedHashMap<>();
        Object listed = schema.fields.get("fields");
        for (Object field : listed instanceof List ? (List<?>) listed : Collections.emptyList()) {
          if (field instanceof Map) {
            Message described = new Message((Map<?, ?>) field, WireType.UNKNOWN);
            fields.put(described.text("field"), typeOf(described));
          }
        }
        return WireType.struct(schema.text("name"), fields);
      default:
        return WireType.scalar(
            schema.text("type"), schema.text("name"), schema.part("parameters").fields);
    }
  }
}
