package io.hudisql.core.table;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.schema.ColumnHistory;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.keygen.constant.KeyGeneratorType;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Lays down the {@code .hoodie} folder of a new table. */
public final class NewTable {

  private final Map<String, String> properties;
  private final Settings settings;
  private final HoodieSchema schema;
  private final List<String> partitionFields;

  /** Checks the properties, which are {@link TableProperties#normalize normalized}. */
  public NewTable(HoodieSchema schema, List<String> partitionFields, Map<String, String> given) {
    this.schema = schema;
    this.partitionFields = partitionFields;
    this.properties = withDefaults(given);
    this.settings = Settings.of(properties, Collections.emptyMap());
    settings.validate();
    if (settings.bucketIndex() && !properties.containsKey(TableProperties.PRIMARY_KEY)) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          Settings.INDEX_TYPE, "BUCKET", "a bucket index needs a primaryKey");
    }
    properties.put(Settings.INDEX_TYPE, settings.indexType());
  }

  private static Map<String, String> withDefaults(Map<String, String> given) {
    Map<String, String> all = new TreeMap<>(given);
    all.put(StoredSettings.CREATED_HERE, "true");
    all.putIfAbsent(Settings.CODEC, "zstd");
    all.putIfAbsent(TableProperties.TYPE, HoodieTableType.COPY_ON_WRITE.name());
    all.putIfAbsent(FixedProperties.HIVE_STYLE, "true");
    all.putIfAbsent(FixedProperties.URL_ENCODE, "true");
    all.putIfAbsent("hoodie.table.timeline.timezone", "UTC");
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

  public HoodieTableMetaClient create(
      Configuration conf, String location, String database, String name) throws IOException {
    HoodieTableMetaClient table =
        builder(database, name).initTable(new HadoopStorageConfiguration(conf), location);
    Map<String, String> stored = new TreeMap<>(properties);
    stored.keySet().removeIf(table.getTableConfig()::contains);
    StoredSettings.write(table, stored);
    // Hudi's own writers take defaults from hoodie.properties, so they find the same buckets.
    Properties placement = new Properties();
    stored.forEach(
        (key, value) -> {
          if (Settings.placesRows(key) && !settings.indexType().equals("SIMPLE")) {
            placement.setProperty(key, value);
          }
        });
    if (!placement.isEmpty()) {
      HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), placement);
    }
    return table;
  }

  /** The definition that {@link #create} would store, for planning without writing. */
  public TableDefinition definition(String database, String name, String location) {
    HoodieTableConfig config = new HoodieTableConfig();
    config.setAll(builder(database, name).build());
    return new TableDefinition(
        database + "." + name, location, config, schema.toString(), ColumnHistory.NONE, settings);
  }

  private HoodieTableMetaClient.TableBuilder builder(String database, String name) {
    Properties all = new Properties();
    properties.forEach(all::setProperty);
    settings
        .choice(TableProperties.MERGE_MODE, "COMMIT_TIME_ORDERING", "EVENT_TIME_ORDERING", "CUSTOM")
        .ifPresent(
            mode -> {
              if (mode.startsWith("EVENT")
                  && !properties.containsKey(TableProperties.ORDERING_FIELDS)) {
                throw ErrorClass.HUDI_INVALID_PROPERTY.with(
                    "recordMergeMode", mode, "it needs orderingFields");
              }
              all.setProperty(TableProperties.MERGE_MODE, mode);
            });
    return HoodieTableMetaClient.newTableBuilder()
        .fromProperties(all)
        .setTableVersion(
            Integer.parseInt(settings.choice(TableProperties.VERSION, "6", "8", "9").orElse("9")))
        .setDatabaseName(database)
        .setTableName(name)
        .setTableCreateSchema(schema.toString())
        .setBaseFileFormat(
            settings.choice("hoodie.table.base.file.format", "PARQUET").orElse("PARQUET"))
        .setPartitionFields(
            partitionFields.isEmpty()
                ? null
                : settings
                    .text(TableProperties.PARTITION_FIELDS)
                    .orElse(String.join(",", partitionFields)))
        .setKeyGeneratorClassProp(
            settings.text(FixedProperties.KEY_GENERATOR).orElse(keyGenerator().getClassName()));
  }

  private KeyGeneratorType keyGenerator() {
    if (partitionFields.isEmpty()) {
      return KeyGeneratorType.NON_PARTITION;
    }
    boolean compositeKey = settings.text(TableProperties.PRIMARY_KEY).orElse("").contains(",");
    return compositeKey || partitionFields.size() > 1
        ? KeyGeneratorType.COMPLEX
        : KeyGeneratorType.SIMPLE;
  }
}
