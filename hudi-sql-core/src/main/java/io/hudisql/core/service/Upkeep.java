package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.Retention;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.client.heartbeat.HeartbeatUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.ClusteringUtils;

/** Rolls back dead writers, cleans and archives. Every call is made with the table's lock held. */
public final class Upkeep {
  private static final int COMMITS_PER_ROUND = 10;

  private final Snapshot snapshot;
  private final TableDefinition table;
  private final HudiEngine engine;

  public Upkeep(Snapshot snapshot, HudiEngine engine) {
    this.snapshot = snapshot;
    this.table = snapshot.definition();
    this.engine = engine;
  }

  /**
   * Whether the commit that follows {@code before} is one of the few that are followed by upkeep.
   */
  public static boolean isDue(Snapshot before) {
    long retained =
        before.definition().settings().number(Settings.COMMITS_RETAINED, COMMITS_PER_ROUND, 1);
    return (before.commits().countInstants() + 1) % Math.min(COMMITS_PER_ROUND, retained) == 0;
  }

  public void run(boolean compactMetadata) throws IOException {
    // Hudi's services roll back pending metadata commits, and its live writers have those.
    if (pendingWrites().stream()
        .anyMatch(instant -> !Heartbeat.isOurs(snapshot.metaClient(), instant))) {
      return;
    }
    if (compactMetadata) {
      new MetadataTable(snapshot, engine).tidy();
    }
    if (Retention.isDeclared(table.settings().asMap())) {
      try (BaseHoodieWriteClient<?, ?, ?, ?> client = client()) {
        if (table.settings().flag("hoodie.clean.automatic", true)) {
          client.clean();
        }
        if (table.settings().flag("hoodie.archive.automatic", true)) {
          client.archive();
        }
      }
    }
  }

  /**
   * Rolls back the writes whose heartbeat has stopped. A writer that never had one may be alive.
   *
   * @return whether there were any
   */
  public boolean rollBackDeadWriters() throws IOException {
    boolean found = false;
    for (HoodieInstant instant : pendingWrites()) {
      if (Heartbeat.hasStopped(snapshot.metaClient(), table, instant.requestedTime())) {
        rollBack(instant.requestedTime());
        found = true;
      }
    }
    return found;
  }

  @SuppressWarnings("deprecation") // Hudi has no other call that rolls back one named instant.
  public void rollBack(String instant) {
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = client()) {
      client.rollback(instant);
    }
    HeartbeatUtils.deleteHeartbeatFile(
        snapshot.metaClient().getStorage(), table.location(), instant);
  }

  private List<HoodieInstant> pendingWrites() {
    HoodieTableMetaClient metaClient = snapshot.metaClient();
    return metaClient
        .getCommitsTimeline()
        .filterPendingExcludingCompaction()
        .getInstantsAsStream()
        .filter(
            instant ->
                !ClusteringUtils.isClusteringInstant(
                    metaClient.getActiveTimeline(), instant, metaClient.getInstantGenerator()))
        .collect(Collectors.toList());
  }

  public BaseHoodieWriteClient<?, ?, ?, ?> client() {
    return engine.client(HudiConfigs.forServices(snapshot.metaClient(), table, engine.type()));
  }
}
