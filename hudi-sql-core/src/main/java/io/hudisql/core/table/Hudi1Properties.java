package io.hudisql.core.table;

import io.hudisql.core.timeline.Instants;
import io.hudisql.table.definition.FirstProperties;
import io.hudisql.table.definition.NewTable;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.Setting;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A {@link NewTable}'s {@code hoodie.properties}, as Hudi 1.x spells them. */
public final class Hudi1Properties implements FirstProperties {

  @Override
  public void addDefaults(Map<String, String> properties) {
    properties.putIfAbsent(Settings.CODEC, "zstd");
    // Hudi's bare client names commits in local time whatever the table says. West of UTC, they
    // would sort before ours, and their changes would be hidden by the files that they follow.
    boolean west =
        ZoneId.systemDefault().getRules().getStandardOffset(Instant.now()).getTotalSeconds() < 0;
    properties.putIfAbsent(Setting.TIMELINE_ZONE.key(), west ? "LOCAL" : "UTC");
  }

  @Override
  public Properties of(NewTable table, String database, String name) {
    Settings settings = table.settings();
    Properties all = new Properties();
    table.properties().forEach(all::setProperty);
    table.mergeMode().ifPresent(mode -> all.setProperty(TableProperties.MERGE_MODE, mode));
    Properties recorded =
        HoodieTableMetaClient.newTableBuilder()
            .fromProperties(all)
            .setTableVersion(
                Integer.parseInt(
                    settings.choice(TableProperties.VERSION, "6", "8", "9").orElse("9")))
            .setDatabaseName(database)
            .setTableName(name)
            .setTableCreateSchema(table.schemaJson())
            .setBaseFileFormat(table.baseFileFormat())
            .setPartitionFields(table.partitionFields().orElse(null))
            .setKeyGeneratorClassProp(table.keyGenerator())
            .setRecordDeleteFieldAndMarker(
                all.getProperty(DefaultHoodieRecordPayload.DELETE_KEY),
                all.getProperty(DefaultHoodieRecordPayload.DELETE_MARKER))
            .build();
    if ("LOCAL".equals(recorded.getProperty(Setting.TIMELINE_ZONE.key()))) {
      recorded.setProperty(Instants.ZONE, ZoneId.systemDefault().getId());
    }
    return recorded;
  }
}
