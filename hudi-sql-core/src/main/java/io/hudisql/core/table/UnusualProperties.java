package io.hudisql.core.table;

import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.table.HoodieTableConfig;

/** The {@link FixedProperties} in which a table differs from a new one. */
public final class UnusualProperties {
  private UnusualProperties() {}

  /** What CREATE TABLE needs to be told, besides key, ordering and type, to make such a table. */
  public static Map<String, String> of(TableDefinition table) {
    Map<String, String> usual = new TreeMap<>();
    usual.put(TableProperties.VERSION, "9");
    usual.put(FixedProperties.META_FIELDS, "true");
    usual.put(FixedProperties.DROP_PARTITION_COLUMNS, "false");
    usual.put(HoodieTableConfig.CDC_ENABLED.key(), "false");
    // Version 9 records one of Hudi's own payloads as the merge mode and the rules that it implies.
    boolean hasImpliedRules =
        table.hasOwnMerger() && !table.config().getLegacyPayloadClass().isEmpty();
    if (table.keyed() && !hasImpliedRules) {
      usual.put(
          TableProperties.MERGE_MODE,
          table.orderingFields().isEmpty() ? "COMMIT_TIME_ORDERING" : "EVENT_TIME_ORDERING");
    }
    if (!table.partitionFields().isEmpty()) {
      usual.put(FixedProperties.HIVE_STYLE, "true");
      usual.put(FixedProperties.URL_ENCODE, "true");
    }
    Map<String, String> unusual = new TreeMap<>();
    usual.forEach(
        (key, value) ->
            FixedProperties.conflict(table, key, value)
                .ifPresent(actual -> unusual.put(key, actual)));
    List<String> more = new ArrayList<>();
    if (table.config().isCDCEnabled()) {
      more.add(HoodieTableConfig.CDC_SUPPLEMENTAL_LOGGING_MODE.key());
    }
    if (table.mergeMode() == RecordMergeMode.CUSTOM) {
      more.addAll(Arrays.asList(TableProperties.PAYLOAD_CLASS, TableProperties.MERGE_STRATEGY));
    } else if (hasImpliedRules) {
      more.add(TableProperties.PAYLOAD_CLASS);
    }
    if (!FixedProperties.valueOf(table, FixedProperties.KEY_GENERATOR)
        .get()
        .matches("null|.*\\.(Simple|Complex|Nonpartitioned)(Avro)?KeyGenerator")) {
      more.addAll(Arrays.asList(FixedProperties.KEY_GENERATOR, TableProperties.PARTITION_FIELDS));
    }
    table.config().propsMap().keySet().stream()
        .filter(
            key ->
                key.startsWith(Setting.HUDI_PREFIX + "keygen.")
                    || key.startsWith(HoodieTableConfig.RECORD_MERGE_PROPERTY_PREFIX)
                    || Settings.placesRows(key))
        .forEach(more::add);
    more.stream()
        .filter(key -> table.config().contains(key) || !key.startsWith(Setting.RECORDED_PREFIX))
        .forEach(
            key ->
                FixedProperties.valueOf(table, key)
                    .filter(value -> !value.isEmpty())
                    .ifPresent(value -> unusual.put(key, value)));
    return unusual;
  }
}
