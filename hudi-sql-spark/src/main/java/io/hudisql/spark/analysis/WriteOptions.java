package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.error.HudiSqlException;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.FixedProperties;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.statement.Target;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * The options of a DataFrame's write to a table that exists. Hudi's count as SET for that write.
 */
final class WriteOptions {
  private static final String OPERATION = "hoodie.datasource.write.operation";

  private WriteOptions() {}

  /** The target with the options among its settings. */
  static Target apply(SparkSession session, Target target, Map<String, String> options) {
    TableDefinition table = target.schema().definition();
    Map<String, String> settings = checked(table, options);
    if (settings.isEmpty()) {
      return target;
    }
    TableHandle handle = target.table().handle(session).withOptions(settings);
    HudiTable configured = target.table().reopened(handle.latest());
    if (!configured.tableSchema().definition().hasColumnsOf(table)) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          table.name(), "its columns or constraints changed while the write was analysed");
    }
    return new Target(Relations.withTable(target.relation(), configured));
  }

  /** The settings that the options stand for. Fails on one that the write would contradict. */
  private static Map<String, String> checked(TableDefinition table, Map<String, String> options) {
    if (options.keySet().stream().anyMatch("replaceWhere"::equalsIgnoreCase)) {
      throw refused(table, "replaceWhere", "say which rows go by INSERT OVERWRITE or MERGE");
    }
    Map<String, String> settings = TableProperties.normalize(options);
    settings.forEach(
        (key, value) ->
            FixedProperties.conflictWithLayout(table, key, value)
                .ifPresent(
                    actual -> {
                      throw refused(table, key + " = '" + value + "'", "it has '" + actual + "'");
                    }));
    settings.keySet().removeIf(key -> FixedProperties.valueOf(table, key).isPresent());
    String operation = settings.remove(OPERATION);
    if (operation != null) {
      if (!operation.matches("(?i)upsert|insert|bulk_insert")) {
        throw refused(
            table,
            OPERATION + " = '" + operation + "'",
            "say it by DELETE, MERGE or INSERT OVERWRITE");
      }
      settings.put(Setting.INSERT_OPERATION.key(), operation);
    }
    return settings;
  }

  /** {@code saveAsTable} in overwrite mode replaces every row, whatever an option may suggest. */
  static void checkForOverwrite(TableDefinition table, Map<String, String> options) {
    Map<String, String> others = new HashMap<>(options);
    others.values().removeIf("insert_overwrite_table"::equalsIgnoreCase);
    checked(table, others);
    options.forEach(
        (name, value) -> {
          if (name.matches("(?i)partitionOverwriteMode|hoodie\\.datasource\\.overwrite\\.mode")
              && value.equalsIgnoreCase("dynamic")) {
            throw refused(
                table, name + " = '" + value + "'", "use writeTo(...).overwritePartitions()");
          }
        });
  }

  /** For writes whose options are never kept as a table's own. */
  static void refuseForeign(TableDefinition table, Map<String, String> options) {
    for (String name : options.keySet()) {
      if (!TableProperties.hudiKey(name).isPresent()) {
        throw refused(table, name, "only Hudi's settings are options of a write");
      }
    }
  }

  private static HudiSqlException refused(TableDefinition table, String option, String remedy) {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "write with the option " + option, table.name(), remedy);
  }
}
