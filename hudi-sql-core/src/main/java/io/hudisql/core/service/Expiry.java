package io.hudisql.core.service;

import io.hudisql.core.history.Cleans;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieActionInstant;
import org.apache.hudi.avro.model.HoodieCleanFileInfo;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCleaningPolicy;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.metadata.FileSystemBackedTableMetadata;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.table.action.clean.CleanPlanner;
import org.jspecify.annotations.Nullable;

/**
 * The files that no version from a given one on needs. Hudi's own planner keeps one version too
 * many for erasure, plans nothing for an idle table, and does not see what failed writers left.
 */
public final class Expiry {
  private final Snapshot oldest;
  private final HoodieTableMetaClient table;
  private final boolean withChangeData;
  private final Map<String, List<StoragePathInfo>> files = new TreeMap<>();
  private final List<String> emptiedPartitions = new ArrayList<>();
  private final Set<String> savepointsInTheWay = new TreeSet<>();

  /**
   * @param oldest the oldest version that stays
   * @param withChangeData whether the change files of that version and earlier ones all go
   */
  public Expiry(Versions versions, HoodieInstant oldest, boolean withChangeData)
      throws IOException {
    this.oldest = versions.at(oldest);
    this.withChangeData = withChangeData;
    Map<String, List<StoragePathInfo>> listed = list(versions.latest());
    // Opened after the listing, so that every listed file's writer is on its timeline.
    table = versions.latest().handle().open();
    Set<String> later = new HashSet<>();
    Stream.concat(versions.after(oldest).stream(), table.getActiveTimeline().getInstantsAsStream())
        .map(HoodieInstant::requestedTime)
        .filter(instant -> !this.oldest.commits().containsInstant(instant))
        .forEach(later::add);
    choose(listed, later);
  }

  private static Map<String, List<StoragePathInfo>> list(Snapshot latest) throws IOException {
    HoodieTableMetaClient table = latest.metaClient();
    Set<String> partitions = new TreeSet<>(latest.partitions());
    partitions.addAll(
        new FileSystemBackedTableMetadata(
                new HoodieLocalEngineContext(table.getStorageConf()),
                table.getTableConfig(),
                table.getStorage(),
                latest.definition().location())
            .getAllPartitionPaths());
    Map<String, List<StoragePathInfo>> listed = new TreeMap<>();
    for (String partition : partitions) {
      listed.put(
          partition, Storage.list(table.getStorage(), latest.definition().folder(partition)));
    }
    return listed;
  }

  private void choose(Map<String, List<StoragePathInfo>> listed, Set<String> later)
      throws IOException {
    Map<HoodieFileGroupId, Slice> slices = oldest.slicesByGroup(partition -> true);
    Set<HoodieFileGroupId> replaced = Cleans.replacedIn(oldest);
    Map<String, String> savepointed = savepointedFiles();
    boolean quiet = table.getCommitsTimeline().filterInflightsAndRequested().empty();
    listed.forEach(
        (partition, entries) -> {
          List<StoragePathInfo> expired = new ArrayList<>();
          boolean emptied = quiet && !partition.isEmpty();
          for (StoragePathInfo entry : entries) {
            String name = entry.getPath().getName();
            boolean goes = false;
            if (isDataFile(entry) && !later.contains(FSUtils.getCommitTime(name))) {
              HoodieFileGroupId group =
                  new HoodieFileGroupId(partition, FSUtils.getFileIdFromFilePath(entry.getPath()));
              goes = replaced.contains(group) || isSuperseded(name, slices.get(group));
            }
            if (goes && savepointed.containsKey(name)) {
              savepointsInTheWay.add(savepointed.get(name));
              emptied = false;
            } else if (goes) {
              expired.add(entry);
            } else {
              emptied &= name.startsWith(HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX);
            }
          }
          if (!expired.isEmpty()) {
            files.put(partition, expired);
            if (emptied) {
              emptiedPartitions.add(partition);
            }
          }
        });
  }

  private static boolean isDataFile(StoragePathInfo entry) {
    String name = entry.getPath().getName();
    return entry.isFile()
        && (FSUtils.isLogFile(name) || name.matches("[^_.]+_[^_]+_\\d{14,20}\\.parquet"));
  }

  /** A committed file goes only if the listing shows what took its place. */
  private boolean isSuperseded(String name, @Nullable Slice slice) {
    String instant = FSUtils.getCommitTime(name);
    if (Cleans.isChangeData(name)) {
      return withChangeData || (slice != null && instant.compareTo(slice.baseInstant()) < 0);
    }
    if (slice != null && slice.files().stream().anyMatch(file -> file.name().equals(name))) {
      return false;
    }
    int age = slice == null ? 1 : instant.compareTo(slice.baseInstant());
    return !oldest.commits().containsOrBeforeTimelineStarts(instant)
        || age < 0
        || (age == 0 && !FSUtils.isLogFile(name));
  }

  private Map<String, String> savepointedFiles() throws IOException {
    Map<String, String> savepoints = new HashMap<>();
    HoodieTimeline timeline = table.getActiveTimeline();
    for (HoodieInstant savepoint :
        timeline.getSavePointTimeline().filterCompletedInstants().getInstants()) {
      timeline.readSavepointMetadata(savepoint).getPartitionMetadata().values().stream()
          .flatMap(partition -> partition.getSavepointDataFile().stream())
          .forEach(file -> savepoints.put(file, savepoint.requestedTime()));
    }
    return savepoints;
  }

  public List<StoragePathInfo> files() {
    return files.values().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  public List<String> emptiedPartitions() {
    return emptiedPartitions;
  }

  /** The savepoints that keep files which would otherwise go. */
  public Set<String> savepointsInTheWay() {
    return savepointsInTheWay;
  }

  /** Deletes the files by a clean on the timeline. The caller holds the table's lock. */
  public void run(Snapshot latest, HudiEngine engine) throws IOException {
    if (files.isEmpty()) {
      return;
    }
    new Upkeep(latest, engine).carryOut(table, plan());
    for (String partition : emptiedPartitions) {
      StoragePath parent = oldest.definition().folder(partition).getParent();
      for (;
          parent.depth() > table.getBasePath().depth()
              && Storage.list(table.getStorage(), parent).isEmpty();
          parent = parent.getParent()) {
        table.getStorage().deleteFile(parent);
      }
    }
  }

  private HoodieCleanerPlan plan() {
    Map<String, List<HoodieCleanFileInfo>> paths = new HashMap<>();
    files.forEach(
        (partition, expired) ->
            paths.put(
                partition,
                expired.stream()
                    .map(file -> new HoodieCleanFileInfo(file.getPath().toString(), false))
                    .collect(Collectors.toList())));
    return plan(
        table, oldest.commits().lastInstant().get(), paths, emptiedPartitions, savepointsInTheWay);
  }

  static HoodieCleanerPlan plan(
      HoodieTableMetaClient table,
      HoodieInstant kept,
      Map<String, List<HoodieCleanFileInfo>> paths,
      List<String> emptiedPartitions,
      Set<String> savepointsInTheWay) {
    return new HoodieCleanerPlan(
        new HoodieActionInstant(kept.requestedTime(), kept.getAction(), kept.getState().name()),
        Commits.completed(table).lastInstant().get().requestedTime(),
        HoodieCleaningPolicy.KEEP_LATEST_BY_HOURS.name(),
        Collections.emptyMap(),
        CleanPlanner.LATEST_CLEAN_PLAN_VERSION,
        paths,
        emptiedPartitions,
        savepointsInTheWay.isEmpty()
            ? Collections.emptyMap()
            : Collections.singletonMap(
                CleanerUtils.SAVEPOINTED_TIMESTAMPS, String.join(",", savepointsInTheWay)));
  }
}
