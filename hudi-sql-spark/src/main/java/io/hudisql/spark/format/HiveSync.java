package io.hudisql.spark.format;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.SyncOptions;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.bundle.BundleSync;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The catalog entry that a job's {@code hive_sync} options ask for. We keep it in the session's
 * metastore. For any other catalog or shape of entry, the bundle's tool runs after our commit.
 */
final class HiveSync {
  static final String OPTIONS =
      "(?i)hoodie\\.(datasource\\.)?(hive_sync|meta[._]sync)\\..*|hoodie\\.gcp\\..*";

  static final String EXTRACTOR = JobNames.HIVE_SYNC + "partition_extractor_class";

  /** The values under which an entry is like ours. */
  private static final String[][] USUAL = {
    {JobNames.HIVE_SYNC + "mode", "hms|jdbc|hiveql"},
    {JobNames.SYNC_TOOL, Pattern.quote(SyncOptions.HIVE_TOOL)},
    {
      EXTRACTOR,
      "org\\.apache\\.hudi\\.hive\\.(MultiPartKeysValue|(HiveStyle|SinglePart)PartitionValue|NonPartitioned)Extractor"
    },
    {JobNames.HIVE_SYNC + "sync_as_datasource", "true"},
    {JobNames.HIVE_SYNC + "create_managed_table", "false"},
    {JobNames.HIVE_SYNC + "omit_metadata_fields", "false"},
    {JobNames.HIVE_SYNC + "bucket_sync", "false"},
    {JobNames.HIVE_SYNC + "ignore_exceptions", "false"},
    {JobNames.HIVE_SYNC + "table_properties", ""},
    {JobNames.HIVE_SYNC + "serde_properties", ""}
  };

  private static final String[][] USUAL_WITH_LOGS = {
    {JobNames.HIVE_SYNC + "skip_ro_suffix", "false"},
    {JobNames.HIVE_SYNC + "table.strategy", "ALL"},
    {JobNames.SYNC_SNAPSHOT_NAME, "true"}
  };

  private final SparkSession session;
  private final JobOptions job;
  private final TableIdentifier name;
  private @Nullable CatalogTable entry;
  private boolean byBundle;

  private HiveSync(SparkSession session, JobOptions job, HoodieTableConfig table) {
    this.session = session;
    this.job = job;
    String database =
        job.get(JobNames.DATABASE_NAME)
            .orElse(StringUtils.defaultIfEmpty(table.getDatabaseName(), "default"));
    name =
        CatalogTables.name(
            job.get(JobNames.HIVE_SYNC + "database").orElse(database),
            job.get(JobNames.HIVE_SYNC + "table")
                .orElse(job.get(JobNames.TABLE_NAME).orElse(table.getTableName())));
  }

  /** To be called before the write. Fails if nothing could do what the job asks. */
  static Optional<HiveSync> of(SparkSession session, JobOptions job, TableDefinition table) {
    if (!SyncOptions.areOn(job.given())) {
      return Optional.empty();
    }
    HiveSync sync = new HiveSync(session, job, table.config());
    Optional<String> obstacle = sync.obstacle(table);
    if (obstacle.isPresent() && !sync.bundleCanSync(table)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "follow the option " + JobNames.HIVE_SYNC + "enable",
          table.name(),
          obstacle.get()
              + ". Otherwise it takes "
              + sync.tools()
              + ", from a Hudi bundle that reads table version "
              + table.version()
              + " and is added in the same way as hudi-sql");
    }
    obstacle.ifPresent(reason -> BundleSource.tell("syncs the catalog", table.location(), reason));
    sync.byBundle = obstacle.isPresent();
    return Optional.of(sync);
  }

  private Optional<String> obstacle(TableDefinition table) {
    if (!CatalogEntries.isHive(session) || SyncOptions.nameAnotherMetastore(session, job.given())) {
      return Optional.of(
          "that metastore is not the session's. Start Spark with Hive support and its hive.metastore.uris");
    }
    String partitions = Pattern.quote(String.join(",", CatalogEntries.partitionColumns(table)));
    List<String[]> usual = new ArrayList<>(Arrays.asList(USUAL));
    usual.add(
        new String[] {
          JobNames.HIVE_SYNC + "partition_fields", partitions.replace(",", "\\E\\s*,\\s*\\Q")
        });
    if (table.mergeOnRead()) {
      Collections.addAll(usual, USUAL_WITH_LOGS);
    }
    for (String[] option : usual) {
      if (job.get(option[0]).filter(value -> !value.matches("(?i)" + option[1])).isPresent()) {
        return Optional.of("hudi-sql does not act on that value of " + option[0]);
      }
    }
    if (session.sessionState().catalog().tableExists(name)) {
      CatalogTable found = HudiEntries.entry(session, name);
      if (!HudiEntries.isOursToRead(found)
          || !new Path(found.location()).equals(new Path(table.location()))) {
        return Optional.of(
            HudiEntries.displayName(name) + " is another table, or reads only base files");
      }
      entry = found;
    }
    return Optional.empty();
  }

  /** The table with the entry that there is, which a statement on it keeps current. */
  HudiTable named(HudiTable table) {
    return entry == null ? table : new HudiTable(session, table.snapshot(), entry);
  }

  /** Does what the write has left to do. */
  void finish(TableHandle table) {
    try {
      if (byBundle) {
        runTools(table);
      } else if (entry == null) {
        register(table);
      }
    } catch (Exception | LinkageError failure) {
      throw ErrorClass.HUDI_CATALOG_BEHIND.with(table.name(), failure.toString()).causedBy(failure);
    }
  }

  private void register(TableHandle table) {
    String database = name.database().get();
    if (!session.sessionState().catalog().databaseExists(database)
        && job.get(JobNames.HIVE_SYNC + "auto_create_database")
            .map(Boolean::valueOf)
            .orElse(true)) {
      session.sql("CREATE DATABASE IF NOT EXISTS " + QuotingUtils.quoteIdentifier(database));
    }
    new CreateTableCommand(
            CreateTableCommand.registration(session, name, new Path(table.location()).toUri()),
            WhenExists.SKIP,
            false)
        .run(session);
  }

  private Set<String> tools() {
    Set<String> tools =
        new TreeSet<>(
            TableProperties.columnList(job.get(JobNames.SYNC_TOOL).orElse(SyncOptions.HIVE_TOOL)));
    if (job.get(JobNames.HIVE_SYNC + "mode").equals(Optional.of("GLUE"))) {
      tools.add(SyncOptions.GLUE_TOOL);
    }
    return tools;
  }

  /** A failure after the commit would have a retried job insert its rows again. */
  private boolean bundleCanSync(TableDefinition table) {
    return BundleSource.isInReach()
        && BundleSource.canRead(table.version())
        && tools().stream().allMatch(Utils::classIsLoadable);
  }

  private void runTools(TableHandle table) throws IOException {
    Map<String, String> settings = new HashMap<>(table.recent().definition().config().propsMap());
    settings.putAll(job.given());
    settings.put(JobNames.HIVE_SYNC + "database", name.database().get());
    settings.put(JobNames.HIVE_SYNC + "table", name.table());
    settings.put(JobNames.SYNC_SPARK_VERSION, session.version());
    for (String tool : tools()) {
      BundleSync.run(tool, table.location(), settings, session.sessionState().newHadoopConf());
    }
  }
}
