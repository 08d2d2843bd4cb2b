package io.hudisql.core.table;

import io.hudisql.core.error.ErrorClass;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieTableType;

/** Turns table properties, as people type them, into Hudi's own keys and values. */
public final class TableProperties {
  public static final String PRIMARY_KEY = "hoodie.table.recordkey.fields";
  public static final String ORDERING_FIELDS = "hoodie.table.ordering.fields";
  public static final String TYPE = "hoodie.table.type";
  public static final String MERGE_MODE = "hoodie.record.merge.mode";
  public static final String PAYLOAD_CLASS = "hoodie.compaction.payload.class";
  public static final String MERGE_STRATEGY = "hoodie.record.merge.strategy.id";
  public static final String VERSION = "hoodie.write.table.version";
  public static final String PARTITION_FIELDS = "hoodie.datasource.write.partitionpath.field";

  private static final Map<String, String> ALIASES = new HashMap<>();

  static {
    alias(PRIMARY_KEY, "primarykey", "hoodie.datasource.write.recordkey.field");
    alias(
        ORDERING_FIELDS,
        "orderingfields",
        "precombinefield",
        "hoodie.table.precombine.field",
        "hoodie.datasource.write.precombine.field");
    alias(TYPE, "type", "hoodie.datasource.write.table.type");
    alias(MERGE_MODE, "recordmergemode", "hoodie.write.record.merge.mode");
    alias(PAYLOAD_CLASS, "payloadclass", "hoodie.datasource.write.payload.class");
    alias(MERGE_STRATEGY, "recordmergestrategyid", "hoodie.write.record.merge.strategy.id");
    alias(VERSION, "hoodie.table.version");
    Retention.KEYS.forEach(key -> alias(key, Retention.olderSpelling(key)));
  }

  private TableProperties() {}

  private static void alias(String key, String... names) {
    for (String name : names) {
      ALIASES.put(name, key);
    }
  }

  /** Hudi's key for a property, or nothing if the property is the user's own. */
  public static Optional<String> hudiKey(String name) {
    String lower = name.trim().toLowerCase(Locale.ROOT);
    String key = ALIASES.getOrDefault(lower, lower);
    return key.startsWith("hoodie.") ? Optional.of(key) : Optional.empty();
  }

  /** The Hudi settings among {@code properties}. Two spellings of one setting must agree. */
  public static Map<String, String> normalize(Map<String, String> properties) {
    Map<String, String> settings = new TreeMap<>();
    properties.forEach(
        (name, value) ->
            hudiKey(name)
                .ifPresent(
                    key -> {
                      String clean = key.equals(TYPE) ? tableType(value).name() : value.trim();
                      String earlier = settings.put(key, clean);
                      if (earlier != null && !earlier.equalsIgnoreCase(clean)) {
                        throw ErrorClass.HUDI_INVALID_PROPERTY.with(
                            name, value, "another spelling of it is set to '" + earlier + "'");
                      }
                    }));
    return settings;
  }

  /** Reads {@code a,b}, {@code a, `b`} and dbt's {@code ['a', 'b']} alike. */
  public static List<String> columnList(String text) {
    return Arrays.stream(text.replaceAll("[\\[\\]()'\"`]", "").split(",", -1))
        .map(String::trim)
        .filter(name -> !name.isEmpty())
        .collect(Collectors.toList());
  }

  private static HoodieTableType tableType(String text) {
    switch (text.trim().toLowerCase(Locale.ROOT).replaceAll("[- ]", "_")) {
      case "cow":
      case "copy_on_write":
        return HoodieTableType.COPY_ON_WRITE;
      case "mor":
      case "merge_on_read":
        return HoodieTableType.MERGE_ON_READ;
      default:
        throw ErrorClass.HUDI_INVALID_PROPERTY.with("type", text, "use 'cow' or 'mor'");
    }
  }
}
