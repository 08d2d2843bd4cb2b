package io.hudisql.planner.analysis;

import io.hudisql.planner.scan.PlannedTable;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.DuplicatePolicy;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import io.hudisql.table.setting.Topic;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/**
 * The options of a DataFrame's write to a table that exists. Hudi's count as SET for that write.
 */
public final class WriteOptions {
  private WriteOptions() {}

  /** For Spark 2.4, where Delta's options of a write are refused. */
  static Target apply(SparkSession session, Target target, Map<String, String> options) {
    refuseDeltas(options);
    return configure(session, target, options);
  }

  public static void refuseDeltas(Map<String, String> options) {
    options.forEach(
        (name, value) -> {
          if (Setting.find(name).filter(known -> known.topic() == Topic.ONE_WRITE).isPresent()
              && !value.equalsIgnoreCase("false")) {
            throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with("The option " + name, "Leave it out");
          }
        });
  }

  /** The target with Hudi's options among its settings. */
  public static Target configure(SparkSession session, Target target, Map<String, String> options) {
    Definition table = target.schema().definition();
    SyncOptions.checkAreFor(session, table.name(), options);
    Map<String, String> settings = checked(table, options);
    if (settings.isEmpty()) {
      return target;
    }
    PlannedTable configured =
        target.table().withOptions(session, DuplicatePolicy.outranking(settings));
    if (!configured.tableSchema().definition().hasColumnsOf(table)) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          table.name(), "its columns or constraints changed while the write was analysed");
    }
    return new Target(configured.inPlaceOf(target.relation()));
  }

  /** The settings that the options stand for. Fails on one that the write would contradict. */
  private static Map<String, String> checked(Definition table, Map<String, String> given) {
    Map<String, String> options = new HashMap<>(given);
    options.entrySet().removeIf(option -> repeatsConstraint(table, option));
    SettingCheck.WRITE_OPTION.check(options);
    Map<String, String> settings = TableProperties.normalize(options);
    // The write has named its table. Jobs repeat a name for Hudi's sake, and not always that one.
    settings.remove(JobNames.TABLE_NAME);
    settings.forEach(
        (key, value) ->
            FixedProperties.conflictWithLayout(table, key, value)
                .ifPresent(
                    actual -> {
                      throw refused(table, key + " = '" + value + "'", "it has '" + actual + "'");
                    }));
    settings.keySet().removeIf(key -> FixedProperties.valueOf(table, key).isPresent());
    Settings asked = Settings.of(Collections.emptyMap(), settings);
    if (settings.remove(Setting.APPEND_ONLY.key()) != null
        && asked.appendOnly() != table.settings().appendOnly()) {
      throw refused(table, Setting.APPEND_ONLY.key(), "change it by ALTER TABLE");
    }
    if (settings.remove(Setting.ICEBERG.key()) != null
        && asked.flag(Setting.ICEBERG) != table.showsIceberg()) {
      throw refused(table, Setting.ICEBERG.key(), "change it by ALTER TABLE");
    }
    if (asked.asksForGlobalRecordIndex() && !table.settings().globalIndex()) {
      throw refused(table, Setting.GLOBAL_RECORD_INDEX.key(), "use CREATE INDEX record_index");
    }
    return settings;
  }

  private static boolean repeatsConstraint(Definition table, Map.Entry<String, String> option) {
    return option.getKey().startsWith(Declarations.CONSTRAINT)
        && table
            .settings()
            .text(option.getKey().toLowerCase(Locale.ROOT))
            .filter(option.getValue().trim()::equals)
            .isPresent();
  }

  /** The options of a write that replaces every row, less the operation that says just that. */
  public static Map<String, String> ofWholeOverwrite(Map<String, String> options) {
    Map<String, String> others = new HashMap<>(options);
    others
        .entrySet()
        .removeIf(
            option ->
                option.getKey().equalsIgnoreCase(Setting.WRITE_OPERATION.key())
                    && option.getValue().equalsIgnoreCase("insert_overwrite_table"));
    return others;
  }

  /** Whether an overwrite spares the partitions that get no rows. Options win over settings. */
  public static boolean isDynamic(
      SparkSession session, Definition table, Map<String, String> options) {
    boolean saysWhole = ofWholeOverwrite(options).size() < options.size();
    String otherwise =
        saysWhole
            ? "STATIC"
            : table
                .settings()
                .text(Setting.OVERWRITE_MODE)
                .orElse(Sessions.conf(session).partitionOverwriteMode().toString());
    return overwriteMode(options).orElse(otherwise).equals("DYNAMIC")
        && !table.partitionFields().isEmpty();
  }

  /** STATIC or DYNAMIC, if an option says so. */
  public static Optional<String> overwriteMode(Map<String, String> options) {
    Optional<String> sparks = Setting.PARTITION_OVERWRITE_MODE.among(options);
    return sparks.isPresent() ? sparks : Setting.OVERWRITE_MODE.among(options);
  }

  public static boolean asksForDynamic(Map<String, String> options) {
    return overwriteMode(options).equals(Optional.of("DYNAMIC"));
  }

  /** For writes whose options are never kept as a table's own. */
  public static void refuseUnknown(Map<String, String> options) {
    SettingCheck check = SettingCheck.WRITE_OPTION;
    options.forEach(
        (name, value) -> {
          if (!check.knows(name) && check.accepts(name, value)) {
            throw check.refusal(name, "a write has no such option. docs/settings.md lists them");
          }
        });
  }

  public static HudiSqlException refused(Definition table, String option, String remedy) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "write with the option " + option, table.name(), remedy);
  }
}
