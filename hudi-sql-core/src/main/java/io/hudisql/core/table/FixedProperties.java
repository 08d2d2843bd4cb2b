package io.hudisql.core.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** The properties that a table has from its creation on, since its files depend on them. */
public final class FixedProperties {
  public static final String KEY_GENERATOR = "hoodie.datasource.write.keygenerator.class";
  public static final String HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning";
  public static final String URL_ENCODE = "hoodie.datasource.write.partitionpath.urlencode";
  public static final String SCHEMA_ON_READ = "hoodie.schema.on.read.enable";

  private static final String DROP_PARTITION_COLUMNS =
      "hoodie.datasource.write.drop.partition.columns";
  private static final String META_FIELDS = "hoodie.populate.meta.fields";

  private FixedProperties() {}

  /** The table's value, if the {@link TableProperties#normalize normalized} key is one of these. */
  public static Optional<String> valueOf(TableDefinition table, String key) {
    HoodieTableConfig config = table.config();
    switch (key) {
      case TableProperties.PRIMARY_KEY:
        return Optional.of(String.join(",", table.keyFields()));
      case TableProperties.ORDERING_FIELDS:
        return Optional.of(String.join(",", table.orderingFields()));
      case TableProperties.PARTITION_FIELDS:
        return Optional.of(
            config.getProps().getProperty(HoodieTableConfig.PARTITION_FIELDS.key(), ""));
      case TableProperties.VERSION:
        return Optional.of(Integer.toString(table.version()));
      case TableProperties.MERGE_MODE:
        return Optional.of(table.mergeMode().name());
      case TableProperties.PAYLOAD_CLASS:
        return Optional.of(config.getPayloadClass());
      case KEY_GENERATOR:
        return Optional.of(String.valueOf(config.getKeyGeneratorClassName()));
      case META_FIELDS:
        return Optional.of(Boolean.toString(table.hasMetaFields()));
      default:
        boolean isFlagOrTables =
            key.startsWith("hoodie.table.")
                || Arrays.asList(HIVE_STYLE, URL_ENCODE, DROP_PARTITION_COLUMNS).contains(key);
        return Optional.ofNullable(
            config.getProps().getProperty(key, isFlagOrTables ? "false" : null));
    }
  }

  /** The table's value, if the key is one of these and {@code wanted} is another. */
  public static Optional<String> conflict(TableDefinition table, String key, String wanted) {
    return valueOf(table, key).filter(actual -> !plain(actual).equalsIgnoreCase(plain(wanted)));
  }

  private static String plain(String value) {
    return String.join(",", TableProperties.columnList(value)).replaceAll("(?i):SIMPLE\\b", "");
  }

  /** What CREATE TABLE needs to be told, besides key, ordering and type, to make such a table. */
  public static Map<String, String> unusual(TableDefinition table) {
    Map<String, String> usual = new TreeMap<>();
    usual.put(TableProperties.VERSION, "9");
    usual.put(META_FIELDS, "true");
    usual.put(DROP_PARTITION_COLUMNS, "false");
    usual.put(HoodieTableConfig.CDC_ENABLED.key(), "false");
    if (table.keyed()) {
      usual.put(
          TableProperties.MERGE_MODE,
          table.orderingFields().isEmpty() ? "COMMIT_TIME_ORDERING" : "EVENT_TIME_ORDERING");
    }
    if (!table.partitionFields().isEmpty()) {
      usual.put(HIVE_STYLE, "true");
      usual.put(URL_ENCODE, "true");
    }
    Map<String, String> unusual = new TreeMap<>();
    usual.forEach(
        (key, value) -> conflict(table, key, value).ifPresent(actual -> unusual.put(key, actual)));
    List<String> more = new ArrayList<>();
    if (table.config().isCDCEnabled()) {
      more.add(HoodieTableConfig.CDC_SUPPLEMENTAL_LOGGING_MODE.key());
    }
    if (table.mergeMode() == RecordMergeMode.CUSTOM) {
      more.addAll(Arrays.asList(TableProperties.PAYLOAD_CLASS, TableProperties.MERGE_STRATEGY));
    }
    if (!valueOf(table, KEY_GENERATOR)
        .get()
        .matches("null|.*\\.(Simple|Complex|Nonpartitioned)(Avro)?KeyGenerator")) {
      more.addAll(Arrays.asList(KEY_GENERATOR, TableProperties.PARTITION_FIELDS));
    }
    table.config().propsMap().keySet().stream()
        .filter(key -> key.startsWith("hoodie.keygen.") || Settings.placesRows(key))
        .forEach(more::add);
    more.stream()
        .filter(key -> table.config().contains(key) || !key.startsWith("hoodie.table."))
        .forEach(
            key ->
                valueOf(table, key)
                    .filter(value -> !value.isEmpty())
                    .ifPresent(value -> unusual.put(key, value)));
    return unusual;
  }

  /** Writes entries of {@code hoodie.properties}, where Hudi's own jobs find them. */
  public static void store(HoodieTableMetaClient table, Map<String, String> entries) {
    Properties changed = new Properties();
    entries.forEach(changed::setProperty);
    HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), changed);
  }
}
