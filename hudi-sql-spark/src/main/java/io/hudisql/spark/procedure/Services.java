package io.hudisql.spark.procedure;

import io.hudisql.core.service.FollowedRetention;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.upkeep.Compactions;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.util.JsonUtils;
import org.apache.hudi.config.HoodieCleanConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.table.upgrade.SparkUpgradeDowngradeHelper;
import org.apache.hudi.table.upgrade.UpgradeDowngrade;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The procedures that clean, archive, compact, and change a table's version or metadata table. */
final class Services {
  private static final String LEAST_LOGS = Setting.MAX_LOG_FILES.key();

  private Services() {}

  /** An amount names its policy; Hudi would ignore it under another. */
  static List<Row> clean(GuardedCall call) throws IOException {
    Arguments arguments = call.arguments;
    Map<String, String> asked =
        arguments.settings(
            "clean_policy", Settings.CLEAN_POLICY,
            "retain_commits", Settings.COMMITS_RETAINED,
            "hours_retained", Settings.HOURS_RETAINED,
            "file_versions_retained", Retention.VERSIONS_RETAINED,
            "trigger_strategy", HoodieCleanConfig.CLEAN_TRIGGER_STRATEGY.key(),
            "trigger_max_commits", HoodieCleanConfig.CLEAN_TRIGGER_MAX_COMMITS.key());
    Snapshot snapshot = call.handle.latest();
    Optional<String> policy = Retention.policy(asked);
    if (policy.isPresent()) {
      Optional<String> ignored = Retention.ignoredAmount(asked, policy.get());
      if (ignored.isPresent()) {
        throw arguments.invalid(ignored.get() + " does not count under the policy " + policy.get());
      }
      asked.put(Settings.CLEAN_POLICY, policy.get());
    } else if (!Retention.isDeclared(snapshot.definition().settings().asMap())) {
      throw arguments.invalid(
          "the table declares no retention, so give retain_commits or hours_retained");
    }
    asked.putAll(FollowedRetention.of(snapshot, asked));
    HoodieCleanMetadata done;
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        call.engine().client(HudiConfigs.forServices(snapshot, call.engine().type(), asked))) {
      done = client.clean(arguments.flag("schedule_in_line"));
    }
    new MetadataTable(call.handle.latest(), call.engine()).mendAfterClean();
    return done == null
        ? Collections.emptyList()
        : Results.row(
            done.getStartCleanTime(),
            done.getTimeTakenInMillis(),
            done.getTotalFilesDeleted(),
            done.getEarliestCommitToRetain(),
            JsonUtils.getObjectMapper().writeValueAsString(done.getBootstrapPartitionMetadata()),
            done.getVersion());
  }

  static List<Row> compact(SparkSession session, Arguments arguments) throws IOException {
    Map<String, String> options = arguments.settings();
    for (String key : options.keySet()) {
      if (!key.equals(LEAST_LOGS) && !key.startsWith(Setting.HUDI_PREFIX + "parquet.")) {
        throw arguments.invalid(
            "options can set " + LEAST_LOGS + " and hoodie.parquet.*, but not " + key);
      }
    }
    long leastLogs = Settings.of(options, Collections.emptyMap()).number(LEAST_LOGS, 1, 1);
    Map<String, String> settings = Sessions.hudiSettings(session);
    settings.putAll(options);
    TableHandle table = arguments.table(session).handle();
    Compactions compactions = new Compactions(session, table.inSession(table.conf(), settings));
    List<String> instants = new ArrayList<>(arguments.list("instants"));
    instants.addAll(arguments.list("timestamp"));
    long limit = arguments.limit();
    String operation = arguments.text("op").orElse("").toLowerCase(Locale.ROOT);

    if (operation.equals("schedule") && instants.isEmpty() && !arguments.has("limit")) {
      return compactions.schedule(leastLogs);
    }
    if (!operation.matches("execute|run|scheduleandexecute")) {
      throw arguments.invalid(
          "op is schedule, execute or run, and schedule takes no instants or limit");
    }
    if (!instants.isEmpty()) {
      return compactions.execute(instants);
    }
    return operation.equals("execute")
        ? compactions.execute(limit)
        : compactions.run(limit, leastLogs);
  }

  static List<Row> archive(GuardedCall call) throws IOException {
    Arguments arguments = call.arguments;
    boolean hasMetadata = !call.handle.latest().definition().indexes().isEmpty();
    if (hasMetadata && !arguments.flag("enable_metadata")) {
      throw arguments.invalid("enable_metadata cannot be false for a table with a metadata table");
    }
    Map<String, String> changed =
        arguments.settings(
            "min_commits", Setting.MIN_ACTIVE_COMMITS.key(),
            "max_commits", Setting.MAX_ACTIVE_COMMITS.key(),
            "retain_commits", Settings.COMMITS_RETAINED);
    changed.put(Settings.CLEAN_POLICY, "KEEP_LATEST_COMMITS");
    changed.putAll(FollowedRetention.of(call.handle.latest(), changed));
    HoodieWriteConfig config =
        HudiConfigs.forServices(call.handle.latest(), call.engine().type(), changed);
    // Hudi archives no further than the metadata table's last compaction.
    new Indexes(call.handle, call.engine()).compact();
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = call.engine().client(config)) {
      client.archive();
    }
    return Results.row(0);
  }

  static List<Row> createMetadataTable(GuardedCall call) throws IOException {
    boolean exists = call.handle.open().getTableConfig().isMetadataTableAvailable();
    boolean creates = call.arguments.procedure().startsWith("create");
    if (creates && exists) {
      throw call.arguments.invalid("the table has a metadata table");
    }
    if (!exists && call.arguments.flag("read_only")) {
      throw call.arguments.invalid("the table has no metadata table");
    }
    new Indexes(call.handle, new ExecutorEngine(call.session))
        .build(IndexNames.FILES, Optional.empty());
    return Results.row(
        (creates ? "Created" : "Initialized")
            + " Metadata Table in "
            + HoodieTableMetadata.getMetadataTableBasePath(call.handle.location()));
  }

  static List<Row> deleteMetadataTable(GuardedCall call) {
    HoodieTableMetaClient table = call.handle.open();
    HoodieTableMetadataUtil.deleteMetadataTable(
        table, new HoodieLocalEngineContext(table.getStorageConf()), false);
    return Results.row(
        "Deleted Metadata Table at '"
            + HoodieTableMetadata.getMetadataTableBasePath(call.handle.location())
            + "'");
  }

  static List<Row> changeVersion(SparkSession session, Arguments arguments) throws IOException {
    String given = arguments.text("to_version").orElse("");
    HoodieTableVersion wanted =
        Stream.of(HoodieTableVersion.SIX, HoodieTableVersion.EIGHT, HoodieTableVersion.NINE)
            .filter(
                version ->
                    version.name().equalsIgnoreCase(given)
                        || given.equals(Integer.toString(version.versionCode())))
            .findAny()
            .orElseThrow(() -> arguments.invalid("to_version is SIX, EIGHT or NINE"));
    if (arguments.procedure().startsWith("up")
        && VersionFive.upgrade(session, arguments.table(session))
        && wanted == HoodieTableVersion.SIX) {
      return Results.row(true);
    }
    return GuardedCall.alone(call -> changeVersion(call, wanted)).run(session, arguments);
  }

  private static List<Row> changeVersion(GuardedCall call, HoodieTableVersion wanted)
      throws IOException {
    TableDefinition table = call.handle.latest().definition();
    int direction = call.arguments.procedure().startsWith("up") ? 1 : -1;
    if ((wanted.versionCode() - table.version()) * direction < 0) {
      throw call.arguments.invalid("the table is at version " + table.version());
    }
    if (wanted.versionCode() != table.version()) {
      if (table.mergeOnRead()) {
        new Compactions(call.session, call.handle).run(Long.MAX_VALUE, 1);
      }
      Snapshot snapshot = call.handle.latest();
      HoodieWriteConfig config =
          HudiConfigs.forServices(
              snapshot,
              EngineType.SPARK,
              Collections.singletonMap(HoodieWriteConfig.AUTO_UPGRADE_VERSION.key(), "true"));
      config.setValue(TableProperties.VERSION, Integer.toString(wanted.versionCode()));
      new UpgradeDowngrade(
              snapshot.metaClient(),
              config,
              new ExecutorEngine(call.session).context(),
              SparkUpgradeDowngradeHelper.getInstance())
          .run(wanted, null);
    }
    return Results.row(call.handle.latest().definition().version() == wanted.versionCode());
  }
}
