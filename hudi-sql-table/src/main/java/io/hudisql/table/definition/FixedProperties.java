package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hudi.common.table.HoodieTableConfig;

/** The properties that a table has from its creation on, since its files depend on them. */
public final class FixedProperties {
  public static final String KEY_GENERATOR = Setting.KEY_GENERATOR.key();
  public static final String HIVE_STYLE = Setting.HIVE_STYLE.key();
  public static final String URL_ENCODE = Setting.URL_ENCODE.key();
  public static final String SCHEMA_ON_READ = Setting.SCHEMA_ON_READ.key();

  public static final String DROP_PARTITION_COLUMNS = Setting.DROP_PARTITION_COLUMNS.key();
  public static final String META_FIELDS = Setting.META_FIELDS.key();

  private static final Map<String, Function<Definition, String>> DERIVED = new HashMap<>();

  static {
    derive(Setting.PRIMARY_KEY, table -> String.join(",", table.keyFields()));
    derive(Setting.ORDERING_FIELDS, table -> String.join(",", table.orderingFields()));
    derive(
        Setting.PARTITION_FIELDS,
        table ->
            table.config().getProps().getProperty(HoodieTableConfig.PARTITION_FIELDS.key(), ""));
    derive(Setting.VERSION, table -> Integer.toString(table.version()));
    derive(Setting.MERGE_MODE, table -> table.mergeMode().name());
    // Version 9 turns Hudi's own payloads into merge modes, and records which one was asked for.
    derive(
        Setting.PAYLOAD_CLASS,
        table ->
            table
                .config()
                .getProps()
                .getProperty(
                    Setting.RECORDED_PREFIX + "legacy.payload.class",
                    table.config().getPayloadClass()));
    derive(
        Setting.KEY_GENERATOR, table -> String.valueOf(table.config().getKeyGeneratorClassName()));
    derive(Setting.META_FIELDS, table -> Boolean.toString(table.hasMetaFields()));
  }

  private FixedProperties() {}

  private static void derive(Setting setting, Function<Definition, String> value) {
    DERIVED.put(setting.key(), value);
  }

  /** The table's value, if the {@link TableProperties#normalize normalized} key is one of these. */
  public static Optional<String> valueOf(Definition table, String key) {
    Function<Definition, String> derived = DERIVED.get(key);
    if (derived != null) {
      return Optional.of(derived.apply(table));
    }
    boolean isFlagOrTables =
        key.startsWith(Setting.RECORDED_PREFIX)
            || Arrays.asList(HIVE_STYLE, URL_ENCODE, DROP_PARTITION_COLUMNS).contains(key);
    return Optional.ofNullable(
        table.config().getProps().getProperty(key, isFlagOrTables ? "false" : null));
  }

  /** The table's value, if the key is one of these and {@code wanted} is another. */
  public static Optional<String> conflict(Definition table, String key, String wanted) {
    return valueOf(table, key).filter(actual -> !plain(actual).equalsIgnoreCase(plain(wanted)));
  }

  /** The same, for the index type and the buckets too. */
  public static Optional<String> conflictWithLayout(Definition table, String key, String wanted) {
    return Settings.placesRows(key)
        ? table.settings().text(key).filter(actual -> !actual.equalsIgnoreCase(wanted))
        : conflict(table, key, wanted);
  }

  private static String plain(String value) {
    return String.join(",", TableProperties.columnList(value)).replaceAll("(?i):SIMPLE\\b", "");
  }
}
