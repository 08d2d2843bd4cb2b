package io.hudisql.spark.procedure;

import io.hudisql.core.commit.CarriedMarks;
import io.hudisql.core.history.Versions;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.command.Results;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.upkeep.IndexBuildJob;
import io.hudisql.spark.upkeep.IndexCommands;
import io.hudisql.table.definition.AppendOnly;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.Row;

/** Makes, deletes and goes back to savepoints. Without an instant, each means the latest. */
final class Savepoints {
  private Savepoints() {}

  static HoodieTimeline of(Snapshot table) {
    return table.metaClient().getActiveTimeline().getSavePointTimeline().filterCompletedInstants();
  }

  /** The result is false if the commit has one already. */
  static List<Row> create(GuardedCall call) {
    Snapshot table = call.handle.latest();
    HoodieInstant commit = call.arguments.commit("commit_time", table);
    String time = commit.requestedTime();
    if (of(table).containsInstant(time)) {
      return Results.row(false);
    }
    // Fails if a clean has taken its files.
    new Versions(table).at(commit);
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = new Upkeep(table, call.engine()).client()) {
      client.savepoint(
          time, call.arguments.text("user").orElse(""), call.arguments.text("comments").orElse(""));
    } catch (IllegalArgumentException beforeTheLastClean) {
      throw call.arguments
          .invalid("commit " + time + " is older than what the last clean retained")
          .causedBy(beforeTheLastClean);
    }
    return Results.row(true);
  }

  static List<Row> delete(GuardedCall call) {
    Snapshot table = call.handle.latest();
    List<String> times = named(call, table);
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = new Upkeep(table, call.engine()).client()) {
      times.forEach(client::deleteSavepoint);
    }
    return Results.row(true);
  }

  static List<Row> restore(GuardedCall call) throws IOException {
    Snapshot table = call.handle.latest();
    AppendOnly.allow(table.definition(), "CALL " + call.arguments.procedure());
    MaterializedViews.refuse(table.definition(), "CALL " + call.arguments.procedure());
    List<String> times = named(call, table);
    if (times.size() > 1) {
      throw call.arguments.invalid("instant_time names one savepoint");
    }
    CarriedMarks.outliveCommits(table);
    ExecutorEngine engine = new ExecutorEngine(call.session);
    Indexes indexes = IndexBuildJob.indexesOf(call.session, call.handle);
    Map<String, Optional<HoodieIndexDefinition>> before = indexes.present();
    boolean keepsMetadata = !before.isEmpty() && metadataReaches(table, times.get(0));
    if (!keepsMetadata) {
      // Hudi would delete it too, but build it again before the restore, and then fail on it.
      Services.deleteMetadataTable(call);
    }
    Map<String, String> settings =
        Collections.singletonMap(Setting.METADATA_TABLE.key(), Boolean.toString(keepsMetadata));
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        engine.client(HudiConfigs.forServices(call.handle.latest(), engine.type(), settings))) {
      client.restoreToSavepoint(times.get(0));
    }
    if (!indexes.present().keySet().containsAll(before.keySet())) {
      IndexCommands.readyForIndexer(call.session, call.handle, "REFRESH INDEX");
      indexes.ensure(before);
    }
    return Results.row(true);
  }

  /**
   * Whether the metadata table can go back that far: not past a compaction, or into its archive.
   */
  private static boolean metadataReaches(Snapshot table, String time) {
    HoodieTableMetaClient metadata = table.openMetadata();
    return !metadata.getCommitsTimeline().isBeforeTimelineStarts(time)
        && metadata.getCommitTimeline().findInstantsAfterOrEquals(time, 1).empty();
  }

  private static List<String> named(GuardedCall call, Snapshot table) {
    List<String> times = call.arguments.list("instant_time");
    if (times.isEmpty()) {
      times =
          Collections.singletonList(
              of(table).lastInstant().map(HoodieInstant::requestedTime).orElse(""));
    }
    for (String time : times) {
      if (!of(table).containsInstant(time)) {
        throw call.arguments.invalid(("the table has no savepoint " + time).trim());
      }
    }
    return times;
  }
}
