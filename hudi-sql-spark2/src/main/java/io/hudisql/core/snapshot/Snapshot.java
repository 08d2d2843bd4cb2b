package io.hudisql.core.snapshot;

import io.hudisql.core.table.TableDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.jspecify.annotations.Nullable;

/** A table as one set of whole commits left it. Its files are listed from storage, as needed. */
public final class Snapshot {
  private final TableHandle handle;
  private final HoodieTableMetaClient table;
  private final TableDefinition definition;
  private final HoodieTimeline commits;
  private final Map<String, List<Slice>> slices = new HashMap<>();
  private @Nullable Set<String> partitions;
  private @Nullable HoodieTableFileSystemView view;

  Snapshot(TableHandle handle, HoodieTableMetaClient table, TableDefinition definition) {
    this.handle = handle;
    this.table = table;
    this.definition = definition;
    this.commits = Commits.completed(table);
  }

  public TableHandle handle() {
    return handle;
  }

  /** Its timeline is this snapshot's: never reload it. */
  public HoodieTableMetaClient metaClient() {
    return table;
  }

  public TableDefinition definition() {
    return definition;
  }

  public HoodieTimeline commits() {
    return commits;
  }

  public boolean hasCommitsOf(Snapshot other) {
    return Arrays.equals(
        visible().getInstants().toArray(), other.visible().getInstants().toArray());
  }

  public synchronized Set<String> partitions() {
    if (partitions == null) {
      partitions =
          commits.empty()
              ? Collections.emptySet()
              : new TreeSet<>(
                  FSUtils.getAllPartitionPaths(
                      new HoodieLocalEngineContext(handle.conf()),
                      definition.location(),
                      false,
                      false));
    }
    return partitions;
  }

  public List<Slice> slices(Predicate<String> partitionFilter) {
    return slices(partitions().stream().filter(partitionFilter).collect(Collectors.toList()));
  }

  public synchronized List<Slice> slices(Collection<String> wanted) {
    return wanted.stream()
        .filter(partitions()::contains)
        .flatMap(partition -> slices.computeIfAbsent(partition, this::load).stream())
        .collect(Collectors.toList());
  }

  private List<Slice> load(String partition) {
    return view()
        .getLatestMergedFileSlicesBeforeOrOn(
            partition, visible().lastInstant().get().getTimestamp())
        .map(Slice::of)
        .filter(slice -> !slice.files().isEmpty() && !isUncommitted(slice))
        .sorted(Comparator.comparing(Slice::fileId))
        .collect(Collectors.toList());
  }

  /** Pending compactions must be in the view, or the logs written since would be missed. */
  private HoodieTimeline visible() {
    return table.getActiveTimeline().getWriteTimeline().filterCompletedAndCompactionInstants();
  }

  public synchronized HoodieTableFileSystemView view() {
    if (view == null) {
      view = new HoodieTableFileSystemView(table, visible());
    }
    return view;
  }

  /** Hudi's view takes a write that began before the table's first commit for an archived one. */
  private boolean isUncommitted(Slice slice) {
    return commits.isBeforeTimelineStarts(slice.baseInstant())
        && table
            .getCommitsTimeline()
            .filterPendingExcludingCompaction()
            .containsInstant(slice.baseInstant());
  }

  /** The groups that a pending compaction will rewrite, each with that one's instant. */
  public Map<HoodieFileGroupId, String> awaitingCompaction() {
    Map<HoodieFileGroupId, String> groups = new HashMap<>();
    CompactionUtils.getAllPendingCompactionOperations(table)
        .forEach((group, plan) -> groups.put(group, plan.getLeft()));
    return groups;
  }

  /** The same for pending clusterings. */
  public Map<HoodieFileGroupId, String> awaitingClustering() {
    Map<HoodieFileGroupId, String> groups = new HashMap<>();
    ClusteringUtils.getAllFileGroupsInPendingClusteringPlans(table)
        .forEach((group, plan) -> groups.put(group, plan.getTimestamp()));
    return groups;
  }
}
