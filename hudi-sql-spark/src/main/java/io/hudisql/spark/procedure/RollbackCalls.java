package io.hudisql.spark.procedure;

import io.hudisql.core.commit.CarriedMarks;
import io.hudisql.core.history.Versions;
import io.hudisql.core.service.AbandonedRecord;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.Markers;
import io.hudisql.planner.command.Results;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.table.definition.AppendOnly;
import io.hudisql.table.definition.MaterializedViews;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.HoodiePendingRollbackInfo;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.HoodieSparkTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.Row;

/** The procedures that take a write or a service back, once its writer is known to be gone. */
final class RollbackCalls {
  private RollbackCalls() {}

  /** Hudi would also take a commit from the middle of the history, or one that is being written. */
  @SuppressWarnings("deprecation") // Hudi has no other call that rolls back one named instant.
  static List<Row> write(GuardedCall call) throws IOException {
    String instant = call.arguments.text("instant_time").get();
    Snapshot snapshot = call.handle.latest();
    LiveWriters writers = new LiveWriters(snapshot);
    if (writers.all().contains(instant)) {
      refuseBeating(call, snapshot, instant);
      AbandonedRecord.erase(snapshot, instant);
    } else {
      writers.refuse(writers.all(), call.arguments.procedure());
      Versions versions = new Versions(snapshot);
      HoodieInstant version = versions.named(instant);
      AppendOnly.allow(snapshot.definition(), "CALL " + call.arguments.procedure());
      MaterializedViews.refuse(snapshot.definition(), "CALL " + call.arguments.procedure());
      if (!versions.after(version).isEmpty()) {
        throw call.arguments.invalid(
            "only the latest commit can be rolled back. Use RESTORE or REVERT COMMIT for "
                + instant);
      }
      versions.before(version).ifPresent(versions::at);
      CarriedMarks.outliveCommits(snapshot);
    }
    // From version 8 on a file's name says who wrote it, so a write needs no markers to be undone.
    Map<String, String> byMarkers =
        Collections.singletonMap(
            HoodieWriteConfig.ROLLBACK_USING_MARKERS_ENABLE.key(),
            Boolean.toString(snapshot.definition().version() < 8));
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = client(call, snapshot, byMarkers)) {
      return Results.row(client.rollback(instant));
    }
  }

  /** Takes a compaction or clustering back to its plan. */
  static List<Row> service(GuardedCall call) throws IOException {
    long start = System.currentTimeMillis();
    String time = call.arguments.text("pending_instant").get();
    Snapshot snapshot = call.handle.latest();
    refuseBeating(call, snapshot, time);
    HoodieTimeline timeline = snapshot.metaClient().getActiveTimeline();
    boolean compaction = timeline.filterPendingCompactionTimeline().containsInstant(time);
    boolean cancels = call.arguments.flag("delete_request_instant_file");
    HoodieInstant service =
        timeline
            .filterInflightsAndRequested()
            .getInstantsAsStream()
            .filter(instant -> instant.requestedTime().equals(time))
            .filter(instant -> compaction || timeline.isPendingClusteringInstant(time))
            .filter(instant -> instant.isInflight() || (cancels && !compaction))
            .findAny()
            .orElseThrow(
                () ->
                    call.arguments.invalid(
                        "no compaction or clustering " + time + " has begun and not ended"));
    if (cancels
        && compaction
        && snapshot.definition().version() < 8
        && !snapshot.metaClient().getCommitsTimeline().findInstantsAfter(time).empty()) {
      throw call.arguments.invalid(
          "before table version 8 later commits rest on a compaction's plan, so it must stay");
    }
    try (BaseHoodieWriteClient<?, ?, ?, ?> client =
        client(call, snapshot, Collections.emptyMap())) {
      HoodieTable<?, ?, ?, ?> table =
          HoodieSparkTable.create(client.getConfig(), client.getEngineContext());
      Function<String, Option<HoodiePendingRollbackInfo>> begun =
          target ->
              client
                  .getTableServiceClient()
                  .getPendingRollbackInfo(table.getMetaClient(), target, false);
      if (compaction) {
        table.rollbackInflightCompaction(service, begun, client.getTransactionManager());
      } else if (service.isInflight()) {
        table.rollbackInflightClustering(service, begun, client.getTransactionManager());
      }
    }
    if (cancels) {
      Instants.withdraw(call.handle.open(), service.getAction(), time);
    }
    return Results.row(time, Long.toString(System.currentTimeMillis() - start));
  }

  static List<Row> deleteMarkers(GuardedCall call) throws IOException {
    Snapshot snapshot = call.handle.latest();
    List<String> instants = call.arguments.list("instant_time");
    for (String instant : instants) {
      refuseBeating(call, snapshot, instant);
    }
    for (String instant : instants) {
      new Markers(snapshot.metaClient().getStorage(), call.handle.location(), instant).delete();
    }
    return Results.row(true);
  }

  private static void refuseBeating(GuardedCall call, Snapshot snapshot, String instant)
      throws IOException {
    if (!instant.matches("\\d+")) {
      throw call.arguments.invalid(instant + " is not an instant");
    }
    if (new LiveWriters(snapshot).hasHeartbeat(instant)) {
      throw call.arguments.invalid("the writer of " + instant + " is alive, by its heartbeat");
    }
  }

  /** On executors, since a rollback may list every partition. */
  private static BaseHoodieWriteClient<?, ?, ?, ?> client(
      GuardedCall call, Snapshot snapshot, Map<String, String> settings) {
    ExecutorEngine engine = new ExecutorEngine(call.session);
    return engine.client(HudiConfigs.forServices(snapshot, engine.type(), settings));
  }
}
