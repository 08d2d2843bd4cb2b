package io.hudisql.planner.schema;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.keys.RecordKeys;
import io.hudisql.table.setting.Setting;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Computes the record key of a new row. */
public final class KeyEncoder implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern TIMESTAMP_TEXT =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d");

  private final TableSchema schema;
  private final List<FieldPath> fields;
  private final RecordKeys spelling;
  private final boolean plain;
  private final boolean[] inMillis;
  private final boolean timestampsAsText;
  private transient @Nullable TableKeyGenerator generator;

  public KeyEncoder(TableSchema schema, Supplier<Optional<String>> storedKey) {
    Definition table = schema.definition();
    this.schema = schema;
    fields = schema.keys();
    spelling =
        new RecordKeys(
            table, fields.stream().map(FieldPath::name).collect(Collectors.toList()), storedKey);
    plain = KeyGenerators.hasPlainKeys(table);
    // Hudi's row writer spells a timestamp as text whatever the setting, so a stored key decides.
    timestampsAsText =
        fields.stream().anyMatch(field -> field.type() instanceof TimestampType)
            && (table.createdHere() ? Optional.<String>empty() : storedKey.get())
                .map(key -> TIMESTAMP_TEXT.matcher(key).find())
                .orElse(table.settings().flag(Setting.LOGICAL_TIMESTAMP_KEYS));
    inMillis = new boolean[fields.size()];
    for (int i = 0; i < inMillis.length; i++) {
      inMillis[i] = AvroSchemas.LINE.isInMillis(table, fields.get(i));
    }
  }

  /** Whether a key follows from the key's columns alone. */
  public boolean isPlain() {
    return plain;
  }

  /** Whether a key is just the text of its one column. */
  public boolean isItsValue() {
    return plain && spelling.isBare();
  }

  public RecordKeys spelling() {
    return spelling;
  }

  /** For tables with the same key columns and kind of generator. */
  public boolean spellsAs(KeyEncoder other) {
    return spelling.isBare() == other.spelling.isBare()
        && timestampsAsText == other.timestampsAsText
        && Arrays.equals(inMillis, other.inMillis);
  }

  /** What a new table with this one's key generator needs to be told, to spell keys as it does. */
  public Map<String, String> settingsToSpellAlike() {
    Map<String, String> settings = new HashMap<>();
    if (fields.size() == 1 && spelling.isBare() && schema.definition().hasComplexKeyGenerator()) {
      settings.put(Setting.NEW_KEY_ENCODING.key(), "true");
    }
    if (timestampsAsText) {
      settings.put(Setting.LOGICAL_TIMESTAMP_KEYS.key(), "true");
    }
    return settings;
  }

  /** The key, in UTF-8, of a row whose columns start at {@code offset}. */
  public byte[] keyOf(InternalRow row, int offset) {
    if (!plain) {
      if (generator == null) {
        generator = new TableKeyGenerator(schema);
      }
      return generator.keyOf(row, offset).getBytes(StandardCharsets.UTF_8);
    }
    if (spelling.isBare()) {
      Object value = fields.get(0).get(row, offset);
      byte[] key =
          value instanceof UTF8String
              ? ((UTF8String) value).getBytes()
              : value == null ? new byte[0] : text(0, value).getBytes(StandardCharsets.UTF_8);
      if (key.length == 0) {
        throw spelling.nullKey();
      }
      return key;
    }
    List<@Nullable String> parts = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      Object value = fields.get(i).get(row, offset);
      parts.add(value == null ? null : text(i, value));
    }
    return spelling.encode(parts).getBytes(StandardCharsets.UTF_8);
  }

  private String text(int field, Object value) {
    DataType type = fields.get(field).type();
    if (timestampsAsText && type instanceof TimestampType) {
      return new java.sql.Timestamp((Long) value / 1000).toString();
    }
    // SQL takes 0.0 and -0.0 for one value, so they must be one key.
    if ((value instanceof Double || value instanceof Float)
        && ((Number) value).doubleValue() == 0) {
      return "0.0";
    }
    return inMillis[field]
        ? Long.toString(Math.floorDiv((Long) value, 1000L))
        : KeyGenerators.text(value, type);
  }
}
