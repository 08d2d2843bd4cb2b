package io.hudisql.spark.ddl;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** SET and UNSET TBLPROPERTIES, and COMMENT ON TABLE. Hudi's settings are stored with the table. */
public final class PropertyChange {
  private static final String INDEX_SWITCH =
      "hoodie\\.metadata\\.(enable|.*(index|bloom\\.filter|stats)\\.enable)";

  private static final String ICEBERG = Setting.ICEBERG.key();

  private final HudiTable table;
  private final TableDefinition definition;
  private final Map<String, String> set;
  private final List<String> unset;
  private final Map<String, String> settings;
  private final Set<String> removedSettings = new HashSet<>();

  public PropertyChange(HudiTable table, Map<String, String> set, List<String> unset) {
    this.table = table;
    this.definition = TableDefinition.from(table.tableSchema().definition());
    this.set = set;
    this.unset = unset;
    settings = TableProperties.normalize(set);
    unset.forEach(name -> TableProperties.hudiKey(name).ifPresent(removedSettings::add));
    Stream.concat(set.keySet().stream(), unset.stream()).forEach(this::checkName);
    SettingCheck.PROPERTY.check(set);
    if (MaterializedViews.isOne(definition)) {
      MaterializedViews.checkSettings(table.name(), settings.keySet());
    }
    settings.forEach(this::checkSetting);
    removedSettings.forEach(key -> refuseIf(isFixed(key), key, "the table's files depend on it"));
    settings.keySet().removeIf(key -> FixedProperties.valueOf(definition, key).isPresent());
    definition.settings().without(removedSettings).with(settings).validate();
    replaceRetention();
    TableFeatures.checkWritable(
        definition.withSchema(
            definition.schemaJson(),
            definition.settings().with(settings).without(removedSettings)));
  }

  /** A name that would be refused today has never had an effect, however it starts. */
  private boolean isFixed(String key) {
    return SettingCheck.PROPERTY.knows(key)
        && (FixedProperties.valueOf(definition, key).isPresent()
            || (Setting.find(key).isPresent()
                && (Settings.placesRows(key) || key.matches(INDEX_SWITCH))));
  }

  /** A retention of another kind takes the place of the table's, which could outrank it. */
  private void replaceRetention() {
    Retention.policy(settings)
        .ifPresent(
            policy -> {
              Retention.ignoredAmount(settings, policy)
                  .ifPresent(
                      key -> refuseIf(true, key, "it does not count under the policy " + policy));
              removedSettings.addAll(Retention.supersededBy(settings));
            });
  }

  private void checkName(String name) {
    refuseIf(
        name.startsWith(Declarations.CONSTRAINT)
            || (definition.settings().declarations().containsKey(name) && !name.equals(ICEBERG)),
        name,
        "use ADD CONSTRAINT, DROP CONSTRAINT or ALTER COLUMN");
    refuseIf(
        name.equalsIgnoreCase(ClusterColumns.PROPERTY), name, "use ALTER TABLE ... CLUSTER BY");
    refuseIf(
        name.startsWith("spark.sql.")
            || name.equalsIgnoreCase("EXTERNAL")
            || CatalogEntries.isInternal(name),
        name,
        "the catalog keeps that one");
    refuseIf(
        !table.entry().isPresent()
            && !TableProperties.hudiKey(name).filter(StoredSettings::isStorable).isPresent()
            && !TableProperties.hudiKey(name)
                .flatMap(key -> FixedProperties.valueOf(definition, key))
                .isPresent()
            && SettingCheck.PROPERTY.accepts(name, set.getOrDefault(name, "")),
        name,
        "only a catalog can hold it, so name the table rather than its path");
  }

  private void checkSetting(String key, String value) {
    FixedProperties.conflict(definition, key, value)
        .ifPresent(
            actual ->
                refuseIf(
                    true,
                    key,
                    "it is '"
                        + actual
                        + "' and the table's files depend on it. "
                        + CreateStatement.REBUILD_HINT));
    refuseIf(
        key.equals(Setting.READ_OPTIMIZED.key()),
        key,
        "register the table's location under another name with that option");
    Optional<String> current = definition.settings().text(key);
    if (current.filter(value::equalsIgnoreCase).isPresent()) {
      return;
    }
    refuseIf(
        key.matches(INDEX_SWITCH),
        key,
        "it would neither build nor remove the index. Use CREATE INDEX or DROP INDEX");
    if (Settings.placesRows(key) && !isFirstDeclaration(key)) {
      Settings after = definition.settings().with(settings);
      boolean sameRules =
          key.equals(Settings.INDEX_TYPE)
              && after.indexType().matches("(GLOBAL_)?(SIMPLE|BLOOM)")
              && !definition.settings().bucketIndex()
              && (!after.globalIndex()
                  || definition.settings().globalIndex()
                  || definition.settings().indexType().equals("FLINK_STATE"));
      refuseIf(
          !sameRules,
          key,
          "the rows would have to be placed anew. " + CreateStatement.REBUILD_HINT);
    }
  }

  /** Hudi does not record how its writers place rows, so the owner of such a table has to say. */
  private boolean isFirstDeclaration(String key) {
    return !definition.createdHere() && !ShownProperties.stored(table).containsKey(key);
  }

  private void refuseIf(boolean refused, String property, String reason) {
    if (refused) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "change the property " + property, table.name(), reason);
    }
  }

  public void apply(SparkSession session) throws IOException {
    IcebergSync iceberg = new IcebergSync(session, table.handle(session), table.entry());
    boolean switchesOn = Boolean.parseBoolean(settings.get(ICEBERG));
    if (switchesOn) {
      iceberg.checkPossible(table.handle(session).latest());
    }
    if (!settings.isEmpty() || !removedSettings.isEmpty()) {
      // The lock is taken as the new settings say: they may be what gives the table one.
      Snapshot latest = table.handle(session).latest();
      Settings after = latest.definition().settings().with(settings).without(removedSettings);
      SettingsUpdate.apply(
          latest.redefined(latest.definition().withSchema(latest.definition().schemaJson(), after)),
          stored -> {
            stored.putAll(settings);
            stored.keySet().removeAll(removedSettings);
          });
    }
    CatalogSync.afterChange(session, table, this::applyTo);
    if (switchesOn) {
      iceberg.catchUp();
    }
  }

  private CatalogTable applyTo(CatalogTable entry) {
    Set<String> named =
        Stream.concat(set.keySet().stream(), unset.stream())
            .map(ShownProperties::canonical)
            .collect(Collectors.toCollection(HashSet::new));
    named.addAll(removedSettings);
    CatalogTable rest = without(entry, named);
    Map<String, String> properties = Scala.map(rest.properties());
    properties.putAll(set);
    String comment = properties.remove(TableCatalog.PROP_COMMENT);
    CatalogTable changed =
        CatalogTables.withProperties(rest, properties, Scala.map(rest.storage().properties()));
    return comment == null && !unset.contains(TableCatalog.PROP_COMMENT)
        ? changed
        : CatalogTables.withComment(changed, comment == null || comment.isEmpty() ? null : comment);
  }

  /** The entry with no spelling of these among its properties and options. */
  static CatalogTable without(CatalogTable entry, Collection<String> keys) {
    Map<String, String> properties = Scala.map(entry.properties());
    Map<String, String> options = Scala.map(entry.storage().properties());
    Predicate<String> named = name -> keys.contains(ShownProperties.canonical(name));
    properties.keySet().removeIf(named);
    options.keySet().removeIf(named);
    return CatalogTables.withProperties(entry, properties, options);
  }
}
