package io.hudisql.core.commit;

import io.hudisql.core.service.Heartbeat;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.Markers;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CommitUtils;

/** Proposes a new instant for the timeline, and remembers which it proposed last. */
final class Beginning implements CommitLog.Proposer {
  /** Tells this attempt's plan from that of a rival which chose the same instant. */
  private static final String ATTEMPT = "hudi-sql.attempt";

  final String action;
  private final TableHandle handle;
  private final TableLock lock;
  private final HoodieCommitMetadata plan;
  private final Consumer<Snapshot> check;
  String time = "";

  /** No later than the first write of its heartbeat. */
  long since;

  /**
   * @param check fails if the write makes no sense on the table as it is by then
   */
  Beginning(
      Snapshot snapshot, TableLock lock, HoodieCommitMetadata plan, Consumer<Snapshot> check) {
    this.handle = snapshot.handle();
    this.lock = lock;
    this.plan = plan;
    this.check = check;
    action =
        plan.getOperationType() == WriteOperationType.CLUSTER
            ? HoodieTimeline.REPLACE_COMMIT_ACTION
            : CommitUtils.getCommitActionType(
                plan.getOperationType(), snapshot.definition().config().getTableType());
    plan.addMetadata(ATTEMPT, UUID.randomUUID().toString());
  }

  @Override
  public Entry propose(boolean undisturbed) throws IOException {
    Snapshot now = undisturbed ? handle.recent() : handle.latest();
    check.accept(now);
    HoodieTableMetaClient table = now.metaClient();
    String next =
        Instants.nextTime(table, Instants.zone(table.getTableConfig()), lock.latestTime());
    if (!next.equals(time)) {
      time = next;
      since = System.currentTimeMillis();
    }
    // Hudi's cleaner takes a pending commit without a heartbeat for a dead one.
    Entry entry = admission(time).upTo(time).then(Instants.requested(table, action, time));
    Map<String, byte[]> inflight = Instants.inflight(table, action, time, plan);
    // Readers open the request of a replace commit, to see whether it is a clustering.
    return action.equals(HoodieTimeline.REPLACE_COMMIT_ACTION)
        ? entry.then(inflight)
        : entry.with(inflight);
  }

  /** Without their instant these files mean nothing, and upkeep deletes them. */
  static Entry admission(String time) {
    Map<String, byte[]> files = new HashMap<>(Markers.opening(time));
    files.put(Heartbeat.relativePath(time), HadoopFiles.blank());
    return Entry.startingWithHarmless(files);
  }
}
