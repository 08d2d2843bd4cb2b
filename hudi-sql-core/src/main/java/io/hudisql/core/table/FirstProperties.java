package io.hudisql.core.table;

import io.hudisql.core.setting.Setting;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** Writes a {@link NewTable}'s {@code hoodie.properties}, as Hudi 1.x spells them. */
final class FirstProperties {
  private FirstProperties() {}

  static void addDefaults(Map<String, String> properties) {
    properties.putIfAbsent(Settings.CODEC, "zstd");
    properties.putIfAbsent(Setting.TIMELINE_ZONE.key(), Setting.TIMELINE_ZONE.defaultValue().get());
  }

  static HoodieTableMetaClient write(
      NewTable table, Configuration conf, String location, String database, String name)
      throws IOException {
    Settings settings = table.settings();
    Properties all = new Properties();
    table.properties().forEach(all::setProperty);
    table.mergeMode().ifPresent(mode -> all.setProperty(TableProperties.MERGE_MODE, mode));
    return HoodieTableMetaClient.newTableBuilder()
        .fromProperties(all)
        .setTableVersion(
            Integer.parseInt(settings.choice(TableProperties.VERSION, "6", "8", "9").orElse("9")))
        .setDatabaseName(database)
        .setTableName(name)
        .setTableCreateSchema(table.schemaJson())
        .setBaseFileFormat(table.baseFileFormat())
        .setPartitionFields(table.partitionFields().orElse(null))
        .setKeyGeneratorClassProp(table.keyGenerator())
        .initTable(new HadoopStorageConfiguration(conf), location);
  }
}
