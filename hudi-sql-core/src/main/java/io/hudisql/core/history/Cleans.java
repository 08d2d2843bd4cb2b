package io.hudisql.core.history;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieCleanFileInfo;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieArchivedTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.storage.StoragePath;

/** Tells from a table's cleans whether an earlier version still has all its files. */
public final class Cleans {
  private final HoodieTableMetaClient table;
  private final Map<String, HoodieCleanerPlan> plans = new HashMap<>();

  Cleans(HoodieTableMetaClient table) {
    this.table = table;
  }

  /**
   * @param remains what a listing gives for the version now
   * @param later the commits that it does not include
   */
  boolean spared(HoodieInstant version, Snapshot remains, List<HoodieInstant> later) {
    List<HoodieCleanerPlan> since =
        cleansAfter(table.getActiveTimeline(), version)
            .map(this::plan)
            .collect(Collectors.toList());
    String firstLater =
        later.stream().map(HoodieInstant::requestedTime).min(String::compareTo).orElse("");
    if (table.getActiveTimeline().containsInstant(version.requestedTime())
        && since.stream().allMatch(plan -> keepsAllBefore(plan, firstLater))) {
      return true;
    }
    Map<String, List<String>> deleted = new HashMap<>();
    for (HoodieCleanerPlan plan : since) {
      plan.getFilePathsToBeDeletedPerPartition()
          .forEach(
              (partition, files) ->
                  files.stream()
                      .map(HoodieCleanFileInfo::getFilePath)
                      .forEach(in(deleted, partition)::add));
    }
    if (!addArchived(version, deleted)) {
      return table
          .getActiveTimeline()
          .getSavePointTimeline()
          .containsInstant(version.requestedTime());
    }
    return !needsAny(remains, deleted);
  }

  private static boolean keepsAllBefore(HoodieCleanerPlan plan, String instant) {
    return plan.getEarliestInstantToRetain() != null
        && plan.getEarliestInstantToRetain().getTimestamp().compareTo(instant) < 0;
  }

  /** Returns false if the archive has cleans whose files it cannot name. */
  private boolean addArchived(HoodieInstant version, Map<String, List<String>> deleted) {
    HoodieArchivedTimeline archive = table.getArchivedTimeline();
    List<HoodieInstant> cleans =
        cleansAfter(archive, version)
            .filter(HoodieInstant::isCompleted)
            .collect(Collectors.toList());
    if (!cleans.isEmpty() && table.getTableConfig().getTableVersion().versionCode() < 8) {
      return false;
    }
    try {
      for (HoodieInstant clean : cleans) {
        Commits.loadArchived(archive, clean)
            .readCleanMetadata(clean)
            .getPartitionMetadata()
            .forEach(
                (partition, files) -> in(deleted, partition).addAll(files.getDeletePathPatterns()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return true;
  }

  /** A file of the version that is gone shows as a group with an older slice, or with none. */
  private static boolean needsAny(Snapshot remains, Map<String, List<String>> deleted) {
    Map<HoodieFileGroupId, Slice> slices = remains.slicesByGroup(deleted::containsKey);
    Set<HoodieFileGroupId> replaced = replacedIn(remains);
    for (Map.Entry<String, List<String>> partition : deleted.entrySet()) {
      for (String path : partition.getValue()) {
        StoragePath file = new StoragePath(path);
        String instant = FSUtils.getCommitTime(file.getName());
        HoodieFileGroupId group =
            new HoodieFileGroupId(partition.getKey(), FSUtils.getFileIdFromFilePath(file));
        Slice slice = slices.get(group);
        boolean inUse =
            slice == null
                ? !replaced.contains(group)
                : instant.compareTo(slice.baseInstant()) > 0
                    || slice.files().stream().anyMatch(kept -> kept.name().equals(file.getName()));
        if (inUse
            && !isChangeData(path)
            && remains.commits().containsOrBeforeTimelineStarts(instant)) {
          return true;
        }
      }
    }
    return false;
  }

  public static boolean isChangeData(String file) {
    return file.endsWith(".cdc");
  }

  public static Set<HoodieFileGroupId> replacedIn(Snapshot snapshot) {
    Set<HoodieFileGroupId> replaced = new HashSet<>();
    for (HoodieInstant commit : snapshot.commits().getCompletedReplaceTimeline().getInstants()) {
      CommitContents.replacedGroups(Commits.read(snapshot.metaClient(), commit))
          .forEach(
              (partition, ids) ->
                  ids.forEach(id -> replaced.add(new HoodieFileGroupId(partition, id))));
    }
    return replaced;
  }

  private static Stream<HoodieInstant> cleansAfter(HoodieTimeline timeline, HoodieInstant version) {
    return timeline
        .getCleanerTimeline()
        .findInstantsAfter(version.requestedTime())
        .getInstantsAsStream();
  }

  private HoodieCleanerPlan plan(HoodieInstant clean) {
    return plans.computeIfAbsent(
        clean.requestedTime(),
        time -> {
          try {
            return CleanerUtils.getCleanerPlan(table, clean);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static List<String> in(Map<String, List<String>> files, String partition) {
    return files.computeIfAbsent(partition, unused -> new ArrayList<>());
  }
}
