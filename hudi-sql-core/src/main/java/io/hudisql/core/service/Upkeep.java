package io.hudisql.core.service;

import io.hudisql.core.history.Versions;
import io.hudisql.core.schema.SchemaFiles;
import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.storage.Fence;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.storage.StoragePath;

/** Cleans, archives and clears up after writers. */
public final class Upkeep {
  private final Snapshot snapshot;
  private final TableDefinition table;
  private final HudiEngine engine;
  private final EarlyArchive early;

  public Upkeep(Snapshot snapshot, HudiEngine engine) {
    this.snapshot = snapshot;
    this.table = snapshot.definition();
    this.engine = engine;
    this.early = new EarlyArchive(snapshot);
  }

  /**
   * Whether the commit that follows {@code before} is one of the few that are followed by upkeep.
   */
  public static boolean isDue(Snapshot before) {
    return Retention.isUpkeepDue(before.definition().settings(), before.commits().countInstants());
  }

  /** A part of upkeep that needs the table held. */
  public interface Step {
    void takeOn(Upkeep held) throws IOException;
  }

  /** The steps that may have something to do. */
  public List<Step> steps(boolean compactMetadata, Leftovers leftovers) throws IOException {
    List<Step> steps = new ArrayList<>();
    if (leftovers.areAnyAbandoned()
        || !new ReplacedTables(snapshot).expired(Optional.empty()).isEmpty()) {
      steps.add(Upkeep::clearUp);
    }
    if (!table.history().isEmpty() && !SchemaFiles.superseded(snapshot.metaClient()).isEmpty()) {
      steps.add(Upkeep::deleteOldHistories);
    }
    if (compactMetadata) {
      steps.add(service(held -> new MetadataTable(held.snapshot, engine).tidy()));
    }
    if (Retention.isDeclared(table.settings().asMap()) && !retainsEveryCommit()) {
      if (Retention.cleansByItself(table.settings())) {
        steps.add(service(Upkeep::clean));
      }
      if (Retention.archivesByItself(table.settings())) {
        steps.add(service(Upkeep::archive));
      }
    }
    if (early.isDue()) {
      if (Retention.cleansByItself(table.settings())) {
        steps.add(service(Upkeep::cleanArchived));
      }
      steps.add(service(held -> held.early.write()));
    }
    return steps;
  }

  /** The caller holds the table, and took the snapshot since. */
  public void take(Step step) throws IOException {
    snapshot.deleteEchoes();
    Optional<Fence> fence = Fence.around(new Path(table.location()));
    fence.ifPresent(held -> held.rememberProperties(true));
    try {
      step.takeOn(this);
    } finally {
      fence.ifPresent(held -> held.rememberProperties(false));
    }
  }

  /** Hudi's services roll back pending metadata commits, and its live writers have those. */
  private static Step service(Step step) {
    return held -> {
      if (new LiveWriters(held.snapshot).foreign().isEmpty()) {
        step.takeOn(held);
      }
    };
  }

  private void clearUp() throws IOException {
    new Leftovers(snapshot).removeAbandoned();
    new ReplacedTables(snapshot).clean();
  }

  private void deleteOldHistories() throws IOException {
    for (StoragePath file : SchemaFiles.superseded(snapshot.metaClient())) {
      snapshot.metaClient().getStorage().deleteFile(file);
    }
  }

  private void clean() throws IOException {
    if (Retention.cleansByItself(table.settings())) {
      try (BaseHoodieWriteClient<?, ?, ?, ?> client = retainingClient()) {
        client.clean();
      }
      new MetadataTable(snapshot, engine).mendAfterClean();
    }
  }

  private void cleanArchived() throws IOException {
    Optional<String> oldest = oldestRetained();
    if (oldest.isPresent() && Retention.cleansByItself(table.settings()) && retainsEveryCommit()) {
      Optional<HoodieCleanerPlan> plan = ArchivedClean.plan(snapshot, oldest.get());
      if (plan.isPresent()) {
        carryOut(snapshot.metaClient(), plan.get());
      }
    }
  }

  /** Deletes files by a clean on the timeline that {@code client} has. */
  void carryOut(HoodieTableMetaClient client, HoodieCleanerPlan plan) throws IOException {
    String time = Instants.nextTime(client, Instants.zone(client.getTableConfig()), "");
    client
        .getActiveTimeline()
        .saveToCleanRequested(
            client.createNewInstant(
                HoodieInstant.State.REQUESTED, HoodieTimeline.CLEAN_ACTION, time),
            Option.of(plan));
    finishCleans();
    if (!snapshot
        .handle()
        .open()
        .getActiveTimeline()
        .filterCompletedInstants()
        .containsInstant(time)) {
      throw new IOException(
          "Hudi did not run the clean " + time + "; are table services disabled?");
    }
  }

  private void archive() throws IOException {
    if (Retention.archivesByItself(table.settings())) {
      try (BaseHoodieWriteClient<?, ?, ?, ?> client = retainingClient()) {
        client.archive();
      }
    }
  }

  private BaseHoodieWriteClient<?, ?, ?, ?> retainingClient() throws IOException {
    return client(FollowedRetention.of(snapshot, Collections.emptyMap()));
  }

  /** Carries out the cleans that are planned, and plans none. */
  public void finishCleans() throws IOException {
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = client()) {
      client.clean(false);
    }
    new MetadataTable(snapshot, engine).mendAfterClean();
  }

  /** Hudi would take some hundred requests to find that there is nothing to do. */
  private boolean retainsEveryCommit() {
    return oldestRetained()
            .filter(time -> snapshot.commits().findInstantsBefore(time).empty())
            .isPresent()
        && snapshot
            .metaClient()
            .getActiveTimeline()
            .getCleanerTimeline()
            .filterInflightsAndRequested()
            .empty();
  }

  /** Where a retention by hours begins. */
  private Optional<String> oldestRetained() {
    Map<String, String> settings = table.settings().asMap();
    return Retention.policy(settings)
        .filter("KEEP_LATEST_BY_HOURS"::equals)
        .map(hours -> Instant.now().minus(Duration.ofHours(Retention.hours(settings))))
        .map(new Versions(snapshot)::spell);
  }

  public BaseHoodieWriteClient<?, ?, ?, ?> client() {
    return client(Collections.emptyMap());
  }

  private BaseHoodieWriteClient<?, ?, ?, ?> client(Map<String, String> changed) {
    return engine.client(HudiConfigs.forServices(snapshot, engine.type(), changed));
  }
}
