package io.hudisql.spark.procedure;

import io.hudisql.core.history.Versions;
import io.hudisql.core.service.FollowedRetention;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.AppendOnly;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.Retention;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableProperties;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.upkeep.Compactions;
import io.hudisql.spark.upkeep.IndexCommands;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.table.upgrade.SparkUpgradeDowngradeHelper;
import org.apache.hudi.table.upgrade.UpgradeDowngrade;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The procedures that need a check before Hudi's code runs, or settings that it would not take. */
final class Services {
  private Services() {}

  /** An amount names its policy; Hudi would ignore it under another. */
  static List<Row> clean(GuardedCall call) throws IOException {
    Arguments arguments = call.arguments;
    Map<String, String> asked = arguments.options();
    arguments.text("clean_policy").ifPresent(policy -> asked.put(Settings.CLEAN_POLICY, policy));
    arguments
        .text("retain_commits")
        .ifPresent(count -> asked.put(Settings.COMMITS_RETAINED, count));
    arguments.text("hours_retained").ifPresent(hours -> asked.put(Settings.HOURS_RETAINED, hours));
    arguments
        .text("file_versions_retained")
        .ifPresent(count -> asked.put(Retention.VERSIONS_RETAINED, count));
    Optional<String> policy = Retention.policy(asked);
    if (policy.isPresent()) {
      Optional<String> ignored = Retention.ignoredAmount(asked, policy.get());
      if (ignored.isPresent()) {
        throw arguments.invalid(ignored.get() + " does not count under the policy " + policy.get());
      }
      arguments.set("clean_policy", policy.get());
    } else if (!Retention.isDeclared(call.handle.latest().definition().settings().asMap())) {
      throw arguments.invalid(
          "the table declares no retention, so give retain_commits or hours_retained");
    }
    Map<String, String> options = arguments.options();
    options.putAll(FollowedRetention.of(call.handle.latest(), asked));
    arguments.setOptions(options);
    List<Row> result = call.dispatch();
    new MetadataTable(call.handle.latest(), call.engine()).mendAfterClean();
    return result;
  }

  /** Hudi overwrites the output folder, even in a dry run. */
  static List<Row> deduplicate(SparkSession session, Arguments arguments) throws IOException {
    TableHandle table = arguments.table(session).handle();
    Path output =
        new Path(
            arguments
                .text("repaired_output_path")
                .filter(path -> !path.isEmpty())
                .orElse(table.location()));
    FileSystem files = output.getFileSystem(table.conf());
    Path root = new Path(table.location());
    String inside = root.getFileSystem(table.conf()).makeQualified(root) + "/";
    if ((files.makeQualified(output) + "/").startsWith(inside)
        || (files.exists(output) && files.listStatus(output).length > 0)) {
      throw arguments.invalid(
          "repaired_output_path must be an empty or absent folder outside the table");
    }
    return Procedures.dispatch(arguments);
  }

  static List<Row> archive(GuardedCall call) throws IOException {
    Arguments arguments = call.arguments;
    boolean hasMetadata = !call.handle.latest().definition().indexes().isEmpty();
    if (hasMetadata && arguments.text("enable_metadata").equals(Optional.of("false"))) {
      throw arguments.invalid("enable_metadata cannot be false for a table with a metadata table");
    }
    Map<String, String> changed = new HashMap<>();
    changed.put(Setting.MIN_ACTIVE_COMMITS.key(), arguments.text("min_commits").orElse("20"));
    changed.put(Setting.MAX_ACTIVE_COMMITS.key(), arguments.text("max_commits").orElse("30"));
    changed.put(Settings.COMMITS_RETAINED, arguments.text("retain_commits").orElse("10"));
    changed.put(Settings.CLEAN_POLICY, "KEEP_LATEST_COMMITS");
    changed.putAll(FollowedRetention.of(call.handle.latest(), changed));
    HoodieWriteConfig config =
        HudiConfigs.forServices(call.handle.latest(), call.engine().type(), changed);
    // Hudi archives no further than the metadata table's last compaction.
    new Indexes(call.handle, call.engine()).compact();
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = call.engine().client(config)) {
      client.archive();
    }
    return TableAction.row(0);
  }

  static List<Row> createMetadataTable(GuardedCall call) throws IOException {
    boolean exists = call.handle.open().getTableConfig().isMetadataTableAvailable();
    boolean creates = call.arguments.procedure().startsWith("create");
    if (creates && exists) {
      throw call.arguments.invalid("the table has a metadata table");
    }
    if (!exists && call.arguments.text("read_only").equals(Optional.of("true"))) {
      throw call.arguments.invalid("the table has no metadata table");
    }
    indexes(call).build(IndexNames.FILES, Optional.empty());
    return TableAction.row(
        (creates ? "Created" : "Initialized")
            + " Metadata Table in "
            + HoodieTableMetadata.getMetadataTableBasePath(call.handle.location()));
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
      return TableAction.row(true);
    }
    return new GuardedCall(session, arguments).alone(call -> changeVersion(call, wanted));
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
    return TableAction.row(call.handle.latest().definition().version() == wanted.versionCode());
  }

  /** Hudi would also take a commit from the middle of the history, or one that is being written. */
  static List<Row> rollBack(GuardedCall call) throws IOException {
    String instant = call.arguments.text("instant_time").orElse("");
    Snapshot snapshot = call.handle.latest();
    LiveWriters writers = new LiveWriters(snapshot);
    if (writers.all().contains(instant)) {
      refuseBeating(call, writers, instant);
    } else {
      writers.refuse(writers.all(), call.arguments.procedure());
      Versions versions = new Versions(snapshot);
      HoodieInstant version = versions.named(instant);
      AppendOnly.allow(snapshot.definition(), "CALL " + call.arguments.procedure());
      if (!versions.after(version).isEmpty()) {
        throw call.arguments.invalid(
            "only the latest commit can be rolled back. Use RESTORE or REVERT COMMIT for "
                + instant);
      }
      versions.before(version).ifPresent(versions::at);
    }
    if (snapshot.definition().version() >= 8) {
      return call.dispatch();
    }
    // Hudi's procedure would look for the timeline where later versions keep it.
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = new Upkeep(snapshot, call.engine()).client()) {
      return TableAction.row(client.rollback(instant));
    }
  }

  static List<Row> rollBackService(GuardedCall call) throws IOException {
    refuseBeating(
        call,
        new LiveWriters(call.handle.latest()),
        call.arguments.text("pending_instant").orElse(""));
    return call.dispatch();
  }

  static List<Row> deleteMarkers(GuardedCall call) throws IOException {
    LiveWriters writers = new LiveWriters(call.handle.latest());
    for (String instant : call.arguments.list("instant_time")) {

      refuseBeating(call, writers, instant);
    }
    return call.dispatch();
  }

  private static void refuseBeating(GuardedCall call, LiveWriters writers, String instant)
      throws IOException {
    if (!instant.matches("\\d+")) {
      throw call.arguments.invalid(instant + " is not an instant");
    }
    if (writers.hasHeartbeat(instant)) {
      throw call.arguments.invalid("the writer of " + instant + " is alive, by its heartbeat");
    }
  }

  /** Hudi deletes the metadata table if that was compacted after the savepoint. */
  static List<Row> restoreSavepoint(GuardedCall call) throws IOException {
    AppendOnly.allow(call.handle.latest().definition(), "CALL " + call.arguments.procedure());
    Map<String, Optional<HoodieIndexDefinition>> before = indexes(call).present();
    Snapshot snapshot = call.handle.latest();
    HoodieTimeline savepoints =
        snapshot.metaClient().getActiveTimeline().getSavePointTimeline().filterCompletedInstants();
    String savepoint =
        call.arguments
            .text("instant_time")
            .filter(time -> !time.isEmpty())
            .orElseGet(() -> savepoints.lastInstant().map(HoodieInstant::requestedTime).orElse(""));
    if (!savepoints.containsInstant(savepoint)) {
      throw call.arguments.invalid("the table has no savepoint " + savepoint);
    }
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        new Upkeep(snapshot, new ExecutorEngine(call.session)).client()) {
      client.restoreToSavepoint(savepoint);
    }
    if (!indexes(call).present().keySet().containsAll(before.keySet())) {
      IndexCommands.readyForIndexer(call.session, call.handle, "REFRESH INDEX");
      indexes(call).ensure(before);
    }
    return TableAction.row(true);
  }

  private static Indexes indexes(GuardedCall call) {
    return new Indexes(call.handle, new ExecutorEngine(call.session));
  }
}
