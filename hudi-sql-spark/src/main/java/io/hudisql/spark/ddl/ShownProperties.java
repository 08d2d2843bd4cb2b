package io.hudisql.spark.ddl;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.UnusualProperties;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/** A table's properties as a user would write them, wherever each is kept. */
public final class ShownProperties {
  static final String REDACTED = "*********(redacted)";

  private static final String NAMES_THE_SOURCE =
      "hoodie\\..*(sync\\.(table|database)|(table|database)\\.name"
          + "|lock\\.(filesystem\\.path|zookeeper\\.lock_key|dynamodb\\.partition_key))";

  private ShownProperties() {}

  /** All of them, with credentials hidden. */
  public static Map<String, String> of(SparkSession session, HudiTable table) {
    Map<String, String> shown = held(table);
    // Spark's patterns also match names of columns, and "urlencode".
    Map<String, String> structure = new TreeMap<>(shown);
    structure
        .keySet()
        .removeIf(
            key ->
                key.startsWith(Setting.HUDI_PREFIX)
                    && !Settings.placesRows(key)
                    && !FixedProperties.valueOf(table.tableSchema().definition(), key).isPresent());
    shown.putAll(usersOwn(table));
    shown.replaceAll((key, value) -> StoredSettings.isCredential(key) ? REDACTED : value);
    Map<String, String> redacted =
        new TreeMap<>(Scala.map(Sessions.conf(session).redactOptions(Scala.immutable(shown))));
    redacted.putAll(structure);
    return redacted;
  }

  /** Those that mean nothing to us, which only the table's entry holds. */
  public static Map<String, String> usersOwn(HudiTable table) {
    Map<String, String> own = new TreeMap<>();
    table
        .entry()
        .ifPresent(
            entry -> {
              own.putAll(Scala.map(entry.storage().properties()));
              own.putAll(Scala.map(entry.properties()));
            });
    own.keySet()
        .removeIf(
            name -> CatalogEntries.isInternal(name) || TableProperties.hudiKey(name).isPresent());
    return own;
  }

  /** The one that goes by this name, in any of its spellings. */
  public static Optional<String> find(SparkSession session, HudiTable table, String name) {
    Optional<String> shown =
        of(session, table).entrySet().stream()
            .filter(property -> canonical(property.getKey()).equals(canonical(name)))
            .map(Map.Entry::getValue)
            .findFirst();
    return shown.isPresent()
        ? shown
        : TableProperties.hudiKey(name)
            .flatMap(key -> FixedProperties.valueOf(table.tableSchema().definition(), key))
            .filter(value -> !value.isEmpty());
  }

  static String canonical(String name) {
    return TableProperties.hudiKey(name).orElse(name);
  }

  /** Those that make another table behave like this one. */
  public static Map<String, String> definition(HudiTable table) {
    return forCreate(held(table));
  }

  /**
   * The same for a second table beside it. That one's writers must not take the source's lock, or
   * its entry in a metastore, and it is no alias even if it is made from one.
   */
  public static Map<String, String> forCopy(HudiTable source) {
    Map<String, String> properties = definition(source);
    properties
        .keySet()
        .removeIf(key -> key.equals(HudiEntries.READ_OPTIMIZED) || key.matches(NAMES_THE_SOURCE));
    return properties;
  }

  /** Leaves out those that a table has from earlier, and that CREATE TABLE would refuse. */
  static Map<String, String> forCreate(Map<String, String> properties) {
    Map<String, String> accepted = new TreeMap<>(properties);
    accepted
        .entrySet()
        .removeIf(
            property ->
                !property.getKey().startsWith(Declarations.CONSTRAINT)
                    && !SettingCheck.PROPERTY.accepts(property.getKey(), property.getValue()));
    return accepted;
  }

  private static Map<String, String> held(HudiTable table) {
    TableDefinition definition = TableDefinition.from(table.tableSchema().definition());
    Map<String, String> properties = stored(table);
    properties
        .keySet()
        .removeIf(
            key ->
                !TableProperties.hudiKey(key).isPresent()
                    || FixedProperties.valueOf(definition, key).isPresent());
    properties.putAll(UnusualProperties.of(definition));
    properties.put("type", definition.mergeOnRead() ? "mor" : "cow");
    if (definition.keyed()) {
      properties.put(
          "primaryKey",
          String.join(",", table.tableSchema().declaredNames(definition.keyFields())));
    }
    if (!table.tableSchema().orderingFields().isEmpty()) {
      boolean olderName =
          table.entry().filter(entry -> !entry.properties().contains("orderingFields")).isPresent();
      properties.put(
          olderName ? "preCombineField" : "orderingFields",
          String.join(",", table.tableSchema().declaredNames(definition.orderingFields())));
    }
    ClusterColumns.property(table.tableSchema())
        .ifPresent(names -> properties.put(ClusterColumns.PROPERTY, names));
    Constraints.of(definition)
        .forEach((name, sql) -> properties.put(Declarations.CONSTRAINT + name, sql));
    return properties;
  }

  /** The settings that the table and its entry hold, without the session's. */
  static Map<String, String> stored(HudiTable table) {
    Map<String, String> settings =
        table.entry().map(HudiEntries::settingsOf).orElseGet(TreeMap::new);
    settings.putAll(
        SparkErrors.whileAnalysing(() -> StoredSettings.read(table.snapshot().metaClient())));
    return settings;
  }
}
