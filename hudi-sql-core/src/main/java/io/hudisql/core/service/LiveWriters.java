package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** The writes that are pending on a table and may yet commit. The caller holds the table's lock. */
public final class LiveWriters {
  private final Snapshot snapshot;
  private final List<HoodieInstant> pending;

  public LiveWriters(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.pending = Rollbacks.pendingWrites(snapshot.metaClient());
  }

  /** Rolls back the writers that are known to be dead, and gives the others. */
  public static LiveWriters afterRollingBackTheDead(TableHandle handle, HudiEngine engine)
      throws IOException {
    Snapshot snapshot = handle.latest();
    snapshot.deleteEchoes();
    return new LiveWriters(
        new Rollbacks(snapshot, engine).rollBackDeadWriters() ? handle.latest() : snapshot);
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  /** Their instants, oldest first. */
  public List<String> all() {
    return pending.stream().map(HoodieInstant::requestedTime).collect(Collectors.toList());
  }

  /** Those of other products, whose pending metadata commits Hudi's services would roll back. */
  public List<String> foreign() {
    return pending.stream()
        .filter(instant -> !Heartbeat.isOurs(snapshot.metaClient(), instant))
        .map(HoodieInstant::requestedTime)
        .collect(Collectors.toList());
  }

  /** Whether the write has given a sign of life lately. Many writers never give one. */
  public boolean hasHeartbeat(String instant) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    return table.getStorage().exists(Heartbeat.path(table, instant))
        && !Heartbeat.hasStopped(table, snapshot.definition(), instant);
  }

  public void refuse(List<String> writers, String statement) {
    if (!writers.isEmpty()) {
      throw ErrorClass.HUDI_TABLE_BUSY.with(
          statement, snapshot.definition().name(), writers.get(0));
    }
  }
}
