package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieTableType;

/** Turns table properties, as people type them, into Hudi's own keys and values. */
public final class TableProperties {
  public static final String PRIMARY_KEY = Setting.PRIMARY_KEY.key();
  public static final String ORDERING_FIELDS = Setting.ORDERING_FIELDS.key();
  public static final String TYPE = Setting.TYPE.key();
  public static final String MERGE_MODE = Setting.MERGE_MODE.key();
  public static final String PAYLOAD_CLASS = Setting.PAYLOAD_CLASS.key();
  public static final String MERGE_STRATEGY = Setting.MERGE_STRATEGY.key();
  public static final String VERSION = Setting.VERSION.key();
  public static final String PARTITION_FIELDS = Setting.PARTITION_FIELDS.key();

  /** An item of a list: up to a comma outside backticks. */
  private static final Pattern LISTED = Pattern.compile("(?:`[^`]*`|[^,])+");

  private TableProperties() {}

  /** The key under which the table holds a property; nothing if it is left to the catalog. */
  public static Optional<String> hudiKey(String name) {
    String key = Setting.find(name).map(Setting::key).orElse(name.trim().toLowerCase(Locale.ROOT));
    return key.startsWith(Setting.HUDI_PREFIX)
            || key.equals(Setting.APPEND_ONLY.key())
            || key.equals(Setting.ICEBERG.key())
        ? Optional.of(key)
        : Optional.empty();
  }

  /** The Hudi settings among {@code properties}. Two spellings of one setting must agree. */
  public static Map<String, String> normalize(Map<String, String> properties) {
    Map<String, String> settings = new TreeMap<>();
    properties.forEach(
        (name, value) ->
            hudiKey(name)
                .ifPresent(
                    key -> {
                      String clean = clean(key, value);
                      String earlier = settings.put(key, clean);
                      if (earlier != null && !earlier.equalsIgnoreCase(clean)) {
                        throw ErrorClass.HUDI_INVALID_PROPERTY.with(
                            name, value, "another spelling of it is set to '" + earlier + "'");
                      }
                    }));
    return settings;
  }

  private static String clean(String key, String value) {
    if (key.equals(TYPE)) {
      return tableType(value).name();
    }
    return Arrays.asList(PRIMARY_KEY, ORDERING_FIELDS, PARTITION_FIELDS, Settings.BUCKET_FIELDS)
            .contains(key)
        ? withStoredNames(value.trim())
        : value.trim();
  }

  /** A list of columns under their {@link AvroNames}; the text itself if it has no others. */
  public static String withStoredNames(String list) {
    List<String> names = new ArrayList<>();
    boolean changed = false;
    Matcher item = LISTED.matcher(list.replaceFirst("(?s)^\\[(.*)]$|^\\((.*)\\)$", "$1$2"));
    while (item.find()) {
      String text = item.group().trim().replaceAll("^['\"]\\s*|\\s*['\"]$", "");
      // A custom key generator takes a kind after each name.
      String name = text.replaceFirst("(?i):\\s*(simple|timestamp)$", "");
      if (!name.isEmpty()) {
        List<String> parts = AvroNames.parts(name);
        changed |= !parts.stream().allMatch(AvroNames::isValid);
        names.add(AvroNames.of(parts) + text.substring(name.length()));
      }
    }
    return changed ? String.join(",", names) : list;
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
