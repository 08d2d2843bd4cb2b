package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.write.Markers;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.action.rollback.RollbackUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Undoes writes that will not commit. Hudi's rollback publishes its plan before it deletes a file,
 * and that is an entry of the commit log: so a writer that was only slow either commits whole or
 * finds the plan.
 */
public final class Rollbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Rollbacks.class);

  private final Snapshot snapshot;
  private final HoodieTableMetaClient table;
  private final HudiEngine engine;

  public Rollbacks(Snapshot snapshot, HudiEngine engine) {
    this.snapshot = snapshot;
    this.table = snapshot.metaClient();
    this.engine = engine;
  }

  /** The writes whose heartbeat has stopped. A writer that never had one may be alive. */
  public Set<String> deadWriters() throws IOException {
    Set<String> suspects = new TreeSet<>(planned());
    // A rollback removes its target from the timeline before it completes.
    suspects.removeIf(table.getCommitsTimeline()::containsInstant);
    pendingWrites(table).forEach(instant -> suspects.add(instant.requestedTime()));
    Set<String> dead = new ConcurrentSkipListSet<>();
    Requests.forEach(
        suspects,
        instant -> {
          if (Heartbeat.hasStopped(table, snapshot.definition(), instant)) {
            dead.add(instant);
          }
        });
    return dead;
  }

  /**
   * The caller holds the table.
   *
   * @return whether there were any
   */
  public boolean rollBackDeadWriters() throws IOException {
    Set<String> dead = deadWriters();
    for (String instant : dead) {
      try {
        rollBack(instant);
      } catch (HoodieException e) {
        throw new IOException(
            "Could not roll back the dead write "
                + instant
                + ": "
                + (e.getCause() == null ? e : e.getCause()),
            e);
      }
    }
    return !dead.isEmpty();
  }

  /** The caller holds the table. */
  @SuppressWarnings("deprecation") // Hudi has no other call that rolls back one named instant.
  public void rollBack(String instant) throws IOException {
    // If the writer was only slow, its tasks must not add files that the rollback would miss.
    new Markers(table.getStorage(), snapshot.definition().location(), instant).shut();
    AbandonedRecord.erase(snapshot, instant);
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = new Upkeep(snapshot, engine).client()) {
      client.rollback(instant);
    }
    table.getStorage().deleteFile(Heartbeat.path(table, instant));
  }

  /** The instants that pending rollbacks name. */
  public Set<String> planned() throws IOException {
    Set<String> targets = new TreeSet<>();
    for (HoodieInstant rollback :
        table.getActiveTimeline().filterPendingRollbackTimeline().getInstants()) {
      try {
        targets.add(
            RollbackUtils.getRollbackPlan(table, rollback).getInstantToRollback().getCommitTime());
      } catch (IOException | RuntimeException e) {
        // Hudi deletes nothing by a plan that was cut short. Any other failure leaves it unknown.
        HadoopFiles.read(Storage.fileSystem(table), Storage.hadoopPath(planOf(rollback)))
            .filter(plan -> plan.length > 0)
            .ifPresent(plan -> targets.addAll(namedIn(plan)));
        LOG.warn("Could not read the plan of {}", rollback, e);
      }
    }
    return targets;
  }

  private StoragePath planOf(HoodieInstant rollback) {
    return new StoragePath(
        table.getTimelinePath(),
        rollback.requestedTime() + HoodieTimeline.REQUESTED_ROLLBACK_EXTENSION);
  }

  private List<String> namedIn(byte[] plan) {
    String text = new String(plan, StandardCharsets.ISO_8859_1);
    return pendingWrites(table).stream()
        .map(HoodieInstant::requestedTime)
        .filter(text::contains)
        .collect(Collectors.toList());
  }

  static List<HoodieInstant> pendingWrites(HoodieTableMetaClient table) {
    return table
        .getCommitsTimeline()
        .filterPendingExcludingCompaction()
        .getInstantsAsStream()
        .filter(
            instant ->
                !ClusteringUtils.isClusteringInstant(
                    table.getActiveTimeline(), instant, table.getInstantGenerator()))
        .collect(Collectors.toList());
  }
}
