package io.hudisql.planner.analysis;

import io.hudisql.planner.session.Sessions;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.SettingCheck;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;

/** The options by which a job has Hudi list its table in a catalog. */
public final class SyncOptions {
  public static final String HIVE_TOOL = "org.apache.hudi.hive.HiveSyncTool";
  public static final String GLUE_TOOL = "org.apache.hudi.aws.sync.AwsGlueCatalogSyncTool";

  private static final String METASTORE = JobNames.HIVE_SYNC + "metastore.uris";

  private SyncOptions() {}

  public static boolean areOn(Map<String, String> options) {
    return has(options, JobNames.HIVE_SYNC + "enable", "true"::equalsIgnoreCase)
        || has(options, JobNames.SYNC_ENABLED, "true"::equalsIgnoreCase);
  }

  public static boolean nameAnotherMetastore(SparkSession session, Map<String, String> options) {
    return has(
        options,
        METASTORE,
        uris -> !uris.equals(Sessions.hadoopConf(session).get("hive.metastore.uris")));
  }

  /** A write by name keeps the table's own entry current, so it fails if they ask for another. */
  static void checkAreFor(SparkSession session, String table, Map<String, String> options) {
    if (!areOn(options)) {
      return;
    }
    String database = JobNames.HIVE_SYNC + "database";
    String name = JobNames.HIVE_SYNC + "table";
    List<String> ownCatalog = Arrays.asList(HIVE_TOOL, GLUE_TOOL);
    refuseIf(
        has(options, database, given -> !StringUtils.startsWithIgnoreCase(table, given + ".")),
        database,
        table);
    refuseIf(
        has(options, name, given -> !StringUtils.endsWithIgnoreCase(table, "." + given)),
        name,
        table);
    refuseIf(nameAnotherMetastore(session, options), METASTORE, table);
    refuseIf(
        has(
            options,
            JobNames.SYNC_TOOL,
            tools -> !ownCatalog.containsAll(TableProperties.columnList(tools))),
        JobNames.SYNC_TOOL,
        table);
  }

  private static void refuseIf(boolean namesAnother, String option, String table) {
    if (namesAnother) {
      throw SettingCheck.WRITE_OPTION.refusal(
          option,
          "a write by name keeps only the entry "
              + table
              + " of the session's catalog current. Leave it out, or sync by save(path)");
    }
  }

  private static boolean has(Map<String, String> options, String name, Predicate<String> test) {
    return options.entrySet().stream()
        .filter(option -> option.getKey().equalsIgnoreCase(name))
        .map(option -> StringUtils.trimToEmpty(option.getValue()))
        .anyMatch(value -> !value.isEmpty() && test.test(value));
  }
}
