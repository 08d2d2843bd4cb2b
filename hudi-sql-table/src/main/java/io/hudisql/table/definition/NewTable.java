package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;

/** What a new table records about itself. */
public final class NewTable {

  private final Map<String, String> properties;
  private final Settings settings;
  private final String schemaJson;
  private final List<String> partitionFields;

  /** Checks the properties, which are {@link TableProperties#normalize normalized}. */
  public NewTable(String schemaJson, List<String> partitionFields, Map<String, String> given) {
    this.schemaJson = schemaJson;
    this.partitionFields = partitionFields;
    this.properties = withDefaults(given);
    this.settings = Settings.of(properties, Collections.emptyMap());
    settings.validate();
    if (!properties.containsKey(Settings.CLEAN_POLICY)) {
      Retention.ignoredAmount(properties, Retention.policy(properties).get())
          .ifPresent(
              key -> {
                throw ErrorClass.HUDI_INVALID_PROPERTY.with(
                    key,
                    properties.getOrDefault(key, ""),
                    "another amount of history is given too. Give one, or choose by "
                        + Settings.CLEAN_POLICY);
              });
    }
    if (settings.bucketIndex() && !properties.containsKey(TableProperties.PRIMARY_KEY)) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          Settings.INDEX_TYPE, "BUCKET", "a bucket index needs a primaryKey");
    }
    properties.put(Settings.INDEX_TYPE, settings.indexType());
  }

  private static Map<String, String> withDefaults(Map<String, String> given) {
    Map<String, String> all = new TreeMap<>(given);
    all.put(StoredSettings.CREATED_HERE, "true");
    FirstProperties.LINE.addDefaults(all);
    all.putIfAbsent(TableProperties.TYPE, HoodieTableType.COPY_ON_WRITE.name());
    all.putIfAbsent(FixedProperties.HIVE_STYLE, "true");
    all.putIfAbsent(FixedProperties.URL_ENCODE, "true");

    all.putIfAbsent(Settings.INDEX_TYPE, impliedIndexType(given));
    if (!Retention.isDeclared(all)) {
      all.put(Settings.HOURS_RETAINED, "168");
    }
    return all;
  }

  /** The index of a new table whose properties name none. */
  public static String impliedIndexType(Map<String, String> given) {
    if (given.containsKey(Settings.BUCKETS)) {
      return "BUCKET";
    }
    return Settings.of(given, Collections.emptyMap()).asksForGlobalRecordIndex()
        ? "RECORD_INDEX"
        : "SIMPLE";
  }

  /** For {@code hoodie.properties}. */
  public Properties hudiProperties(String database, String name) {
    Properties recorded = FirstProperties.LINE.of(this, database, name);
    // Hudi's own writers take defaults from there, so they find the same buckets.
    if (!settings.indexType().equals("SIMPLE")) {
      properties.forEach(
          (key, value) -> {
            if (Settings.placesRows(key)) {
              recorded.setProperty(key, value);
            }
          });
    }
    return recorded;
  }

  /** For {@link StoredSettings}: what Hudi has not recorded. */
  public Map<String, String> settingsBeside(Properties recorded) {
    properties.forEach((key, value) -> checkRecorded(recorded, key, value));
    Map<String, String> stored = new TreeMap<>(properties);
    stored.keySet().removeIf(key -> recorded.containsKey(key) && !Settings.placesRows(key));
    return stored;
  }

  /** Hudi derives much of what it records, and passes over a value that is given for that. */
  private static void checkRecorded(Properties recorded, String key, String value) {
    if (key.startsWith(Setting.RECORDED_PREFIX)
        && !Setting.find(key).isPresent()
        && !key.equals(HoodieTableConfig.NAME.key())
        && !value.equalsIgnoreCase(recorded.getProperty(key, "false"))) {
      throw SettingCheck.PROPERTY.refusal(
          key,
          "Hudi derives it. Use PARTITIONED BY, "
              + Setting.KEY_GENERATOR
              + " or "
              + Setting.PAYLOAD_CLASS
              + ", or leave it out");
    }
  }

  public Map<String, String> properties() {
    return properties;
  }

  public Settings settings() {
    return settings;
  }

  public String schemaJson() {
    return schemaJson;
  }

  public Optional<String> mergeMode() {
    Optional<String> mode = settings.text(Setting.MERGE_MODE);
    if (mode.orElse("").startsWith("EVENT")
        && !properties.containsKey(TableProperties.ORDERING_FIELDS)) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          "recordMergeMode", mode.get(), "it needs orderingFields");
    }
    return mode;
  }

  public String baseFileFormat() {
    return settings.choice(Setting.BASE_FILE_FORMAT.key(), "PARQUET").orElse("PARQUET");
  }

  public Optional<String> partitionFields() {
    return partitionFields.isEmpty()
        ? Optional.empty()
        : Optional.of(
            settings
                .text(TableProperties.PARTITION_FIELDS)
                .orElse(String.join(",", partitionFields)));
  }

  public String keyGenerator() {
    boolean composite =
        settings.text(TableProperties.PRIMARY_KEY).orElse("").contains(",")
            || partitionFields.size() > 1;
    String kind = partitionFields.isEmpty() ? "Nonpartitioned" : composite ? "Complex" : "Simple";
    return settings
        .text(FixedProperties.KEY_GENERATOR)
        .orElse("org.apache.hudi.keygen." + kind + "KeyGenerator");
  }
}
