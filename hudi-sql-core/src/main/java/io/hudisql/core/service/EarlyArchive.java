package io.hudisql.core.service;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.timeline.versioning.v2.LSMTimelineWriter;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.ActiveAction;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.versioning.v2.ActiveTimelineV2;
import org.apache.hudi.common.table.timeline.versioning.v2.InstantComparatorV2;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieException;

/**
 * Archives commits that a retention by hours still keeps, so that a listing of the timeline stays
 * on one page. Their files stay, and so their versions can be read. Hudi's archiver would refuse,
 * since its cleaner knows only the active timeline; {@link ArchivedClean} takes the place of that.
 */
final class EarlyArchive {
  private static final int COMMITS_KEPT = 100;
  private static final int FEWEST_AT_ONCE = 50;
  private static final int MOST_AT_ONCE = 100;

  /** Those that Hudi archives, but for replace commits. */
  private static final List<String> ACTIONS =
      Arrays.asList(
          HoodieTimeline.COMMIT_ACTION,
          HoodieTimeline.DELTA_COMMIT_ACTION,
          HoodieTimeline.CLEAN_ACTION,
          HoodieTimeline.ROLLBACK_ACTION);

  private final Snapshot snapshot;
  private final TableDefinition table;

  EarlyArchive(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.table = snapshot.definition();
  }

  boolean isDue() throws IOException {
    return end().isPresent();
  }

  /** The first commit that stays, if enough come before it. */
  private Optional<String> end() throws IOException {
    long kept = Math.max(COMMITS_KEPT, table.settings().number(Setting.MAX_ACTIVE_COMMITS));
    long surplus = Math.min(MOST_AT_ONCE, snapshot.commits().countInstants() - kept);
    if (surplus < FEWEST_AT_ONCE || !suits()) {
      return Optional.empty();
    }
    HoodieTimeline timeline = snapshot.metaClient().getActiveTimeline();
    // Replaced files show again once their commit is gone, and so do those of a pending write.
    HoodieTimeline staying =
        timeline.filter(
            instant ->
                !instant.isCompleted()
                    || instant.getAction().equals(HoodieTimeline.REPLACE_COMMIT_ACTION)
                    || instant.getAction().equals(HoodieTimeline.SAVEPOINT_ACTION));
    String end = snapshot.commits().nthInstant((int) surplus).get().requestedTime();
    end = earlier(end, staying.firstInstant().map(this::commitBefore));
    if (isWorthIt(end) && !table.indexes().isEmpty()) {
      // Readers of the metadata table take a log only if its commit is active.
      String compacted = MetadataTable.lastCompaction(snapshot.openMetadata());
      end =
          earlier(
              end, first(snapshot.commits().findInstantsModifiedAfterByCompletionTime(compacted)));
    }
    if (isWorthIt(end)) {
      end = FollowedRetention.reachingBack(snapshot, end);
    }
    return Optional.of(inOrderOfCompletion(end)).filter(this::isWorthIt);
  }

  /** Versions go by completion, and every archived one must come before every active one. */
  private String inOrderOfCompletion(String end) {
    Option<String> overtaken =
        first(
            snapshot
                .commits()
                .findInstantsBefore(end)
                .filter(
                    commit ->
                        snapshot.commits().getInstants().stream()
                            .anyMatch(
                                other ->
                                    other.requestedTime().compareTo(end) >= 0
                                        && other
                                                .getCompletionTime()
                                                .compareTo(commit.getCompletionTime())
                                            < 0)));
    return overtaken.isPresent() ? inOrderOfCompletion(overtaken.get()) : end;
  }

  /** Change data is found through active commits, and Hudi's own cleaners know only those. */
  private boolean suits() {
    Settings settings = table.settings();
    return table.version() >= 8
        && Retention.archivesByItself(settings)
        && Retention.policy(settings.asMap()).equals(Optional.of("KEEP_LATEST_BY_HOURS"))
        && !table.config().isCDCEnabled()
        && !table.isChangelog()
        && !settings.text(Setting.LOCK_PROVIDER).isPresent();
  }

  private boolean isWorthIt(String end) {
    return snapshot.commits().findInstantsBefore(end).countInstants() >= FEWEST_AT_ONCE;
  }

  private String commitBefore(HoodieInstant instant) {
    return snapshot
        .commits()
        .findInstantsBefore(instant.requestedTime())
        .lastInstant()
        .orElse(instant)
        .requestedTime();
  }

  private static Option<String> first(HoodieTimeline timeline) {
    return timeline.firstInstant().map(HoodieInstant::requestedTime);
  }

  private static String earlier(String time, Option<String> other) {
    return other.isPresent() && other.get().compareTo(time) < 0 ? other.get() : time;
  }

  /** Moves the instants into the archive. The caller holds the table. */
  void write() throws IOException {
    Optional<String> end = end();
    if (end.isPresent()) {
      write(snapshot.metaClient(), end.get());
      if (!table.indexes().isEmpty()) {
        HoodieTableMetaClient metadata = snapshot.openMetadata();
        String before = earlier(end.get(), Option.of(MetadataTable.lastCompaction(metadata)));
        write(
            metadata,
            earlier(before, first(metadata.getActiveTimeline().filterInflightsAndRequested())));
      }
    }
  }

  private void write(HoodieTableMetaClient client, String end) throws IOException {
    Map<String, List<HoodieInstant>> states = new TreeMap<>();
    for (HoodieInstant instant : new ActiveTimelineV2(client, false).getInstants()) {
      String action = InstantComparatorV2.getComparableAction(instant.getAction());
      if (instant.requestedTime().compareTo(end) < 0 && ACTIONS.contains(action)) {
        states
            .computeIfAbsent(instant.requestedTime() + "." + action, unused -> new ArrayList<>())
            .add(instant);
      }
    }
    // An upload of a pending file may have arrived after its commit was archived.
    states.values().removeIf(files -> files.stream().noneMatch(HoodieInstant::isCompleted));
    if (states.isEmpty()) {
      return;
    }
    List<ActiveAction> actions =
        states.values().stream().map(ActiveAction::fromInstants).collect(Collectors.toList());
    // Hudi reads them one after another, and so finds them in memory.
    Requests.forEach(actions, action -> action.getCommitMetadata(client));
    HoodieEngineContext context = new DriverEngine(snapshot.handle().conf()).context();
    LSMTimelineWriter archive =
        LSMTimelineWriter.getInstance(
            HudiConfigs.forServices(snapshot.metaClient(), table, EngineType.JAVA),
            context.getTaskContextSupplier(),
            client);
    archive.write(
        actions,
        Option.empty(),
        Option.of(
            failure -> {
              throw new HoodieException(failure);
            }));
    archive.compactAndClean(context);
    // Oldest first, and each commit after its pending files: a gap would read as a failed commit.
    FileSystem files = Storage.fileSystem(client);
    try {
      for (ActiveAction action : actions) {
        for (List<HoodieInstant> together :
            Arrays.asList(action.getPendingInstants(), action.getCompletedInstants())) {
          Requests.forEach(paths(client, together), file -> files.delete(file, false));
        }
      }
    } finally {
      MetaFiles.distrust(new Path(table.location()));
    }
  }

  private static List<Path> paths(HoodieTableMetaClient client, List<HoodieInstant> instants) {
    return instants.stream()
        .map(client.getInstantFileNameGenerator()::getFileName)
        .map(name -> new Path(Storage.hadoopPath(client.getTimelinePath()), name))
        .collect(Collectors.toList());
  }
}
