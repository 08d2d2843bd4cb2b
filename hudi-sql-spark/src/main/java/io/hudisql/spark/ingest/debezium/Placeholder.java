package io.hudisql.spark.ingest.debezium;

import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL leaves a large (TOAST) value out of an update that does not change it. This is what
 * Debezium sends in its place, in each type of column.
 */
final class Placeholder implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String OPTION = "unavailable.value.placeholder";
  private static final String HEX = "hex:";

  private final byte[] bytes;
  private final String text;
  private final String uuid;
  private final List<String> spellings;

  Placeholder(SourceOptions options) {
    String given = options.take(OPTION).orElse("__debezium_unavailable_value");
    if (given.isEmpty() || (given.startsWith(HEX) && !given.matches(HEX + "(\\p{XDigit}{2})+"))) {
      throw options.invalid("'" + OPTION + "' must be text, or hex: and the digits of its bytes");
    }
    bytes =
        given.startsWith(HEX)
            ? ConnectorModes.fromHex(given.substring(HEX.length()))
            : given.getBytes(StandardCharsets.UTF_8);
    text = new String(bytes, StandardCharsets.UTF_8);
    uuid = UUID.nameUUIDFromBytes(bytes).toString();
    spellings =
        Arrays.asList(
            text,
            Base64.getEncoder().encodeToString(bytes),
            Base64.getUrlEncoder().encodeToString(bytes),
            org.apache.commons.codec.binary.Hex.encodeHexString(bytes),
            com.fasterxml.jackson.databind.node.JsonNodeFactory.instance
                .objectNode()
                .put(text, text)
                .toString());
  }

  boolean standsIn(@Nullable Object value) {
    if (value instanceof String) {
      return spellings.contains(value);
    }
    if (value instanceof byte[]) {
      return Arrays.equals(bytes, (byte[]) value);
    }
    if (value instanceof Map) {
      return text.equals(((Map<?, ?>) value).get(text));
    }
    if (!(value instanceof List)) {
      return false;
    }
    List<?> elements = (List<?>) value;
    return (elements.size() == 1 && (uuid.equals(elements.get(0)) || standsIn(elements.get(0))))
        || (elements.size() == bytes.length
            && IntStream.range(0, bytes.length)
                .allMatch(i -> String.valueOf(elements.get(i)).matches(bytes[i] + "(\\.0+)?")));
  }
}
