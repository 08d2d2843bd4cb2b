package io.hudisql.spark2.table;

import io.hudisql.table.definition.FirstProperties;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.NewTable;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;

/** A {@link NewTable}'s {@code hoodie.properties}, as Hudi 0.11 spells them. */
public final class Hudi0Properties implements FirstProperties {
  private static final List<String> KNOWN =
      Arrays.asList(
          TableProperties.PRIMARY_KEY,
          TableProperties.ORDERING_FIELDS,
          TableProperties.TYPE,
          Setting.BASE_FILE_FORMAT.key());

  /** Parquet 1.10 has no Zstandard of its own, and Hudi 0.11's jobs name commits in local time. */
  @Override
  public void addDefaults(Map<String, String> properties) {
    properties.putIfAbsent(Settings.CODEC, "snappy");
  }

  @Override
  public Properties of(NewTable table, String database, String name) {
    Settings settings = table.settings();
    table.properties().forEach(Hudi0Properties::checkKnown);
    settings.choice(
        TableProperties.VERSION, Integer.toString(HoodieTableVersion.current().versionCode()));
    Properties properties =
        HoodieTableMetaClient.withPropertyBuilder()
            .setTableType(settings.text(TableProperties.TYPE).get())
            .setDatabaseName(database)
            .setTableName(name)
            .setTableCreateSchema(table.schemaJson())
            .setBaseFileFormat(table.baseFileFormat())
            .setRecordKeyFields(settings.text(TableProperties.PRIMARY_KEY).orElse(null))
            .setPreCombineField(settings.text(TableProperties.ORDERING_FIELDS).orElse(null))
            .setPartitionFields(table.partitionFields().orElse(null))
            .setKeyGeneratorClassProp(table.keyGenerator())
            .setHiveStylePartitioningEnable(settings.flag(FixedProperties.HIVE_STYLE, true))
            .setUrlEncodePartitioning(settings.flag(FixedProperties.URL_ENCODE, true))
            .setPopulateMetaFields(settings.flag(FixedProperties.META_FIELDS, true))
            .setShouldDropPartitionColumns(
                settings.flag(FixedProperties.DROP_PARTITION_COLUMNS, false))
            .build();
    properties.setProperty(TableProperties.PAYLOAD_CLASS, payloadClass(table));
    return properties;
  }

  private static void checkKnown(String key, String value) {
    if ((key.startsWith(Setting.RECORDED_PREFIX) && !KNOWN.contains(key))
        || key.equals(TableProperties.MERGE_STRATEGY)) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with("The property " + key, "Leave it out");
    }
    if (key.equals(TableProperties.ORDERING_FIELDS) && value.contains(",")) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "More than one ordering field", "Combine them into one column");
    }
  }

  private static String payloadClass(NewTable table) {
    Optional<String> named = table.settings().text(TableProperties.PAYLOAD_CLASS);
    String mode = table.mergeMode().orElse("");
    if (!mode.isEmpty() && named.isPresent() != mode.equals("CUSTOM")) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(
          "recordMergeMode", mode, "on Hudi 0.11, CUSTOM and payloadClass go together");
    }
    boolean eventTime =
        table.settings().text(TableProperties.ORDERING_FIELDS).isPresent()
            && !mode.startsWith("COMMIT");
    return named.orElse(
        (eventTime ? DefaultHoodieRecordPayload.class : OverwriteWithLatestAvroPayload.class)
            .getName());
  }
}
