package io.hudisql.spark2.table;

import io.hudisql.table.lock.TableLock;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.jspecify.annotations.Nullable;

/** A snapshot by Hudi 0.11. Its files are listed from storage, as needed. */
public final class Hudi0Snapshot implements TableSnapshot {
  private final Hudi0Table handle;
  private final HoodieTableMetaClient table;
  private final Hudi0Definition definition;
  private final HoodieTimeline commits;
  private final Map<String, List<Slice>> slices = new HashMap<>();
  private @Nullable Set<String> partitions;
  private @Nullable HoodieTableFileSystemView view;

  Hudi0Snapshot(Hudi0Table handle, HoodieTableMetaClient table, Hudi0Definition definition) {
    this.handle = handle;
    this.table = table;
    this.definition = definition;
    this.commits = Hudi0Commits.completed(table);
  }

  public static Hudi0Snapshot from(TableSnapshot snapshot) {
    return (Hudi0Snapshot) snapshot;
  }

  @Override
  public Hudi0Table handle() {
    return handle;
  }

  @Override
  public HoodieTableMetaClient metaClient() {
    return table;
  }

  @Override
  public Hudi0Definition definition() {
    return definition;
  }

  @Override
  public HoodieTimeline commits() {
    return commits;
  }

  @Override
  public HoodieCommitMetadata read(HoodieInstant commit) {
    return Hudi0Commits.read(table, commit);
  }

  @Override
  public Stream<HoodieWriteStat> filesNewestFirst() {
    return Hudi0Commits.newestFirst(table, commits)
        .flatMap(commit -> commit.getWriteStats().stream());
  }

  @Override
  public boolean isLike(TableSnapshot other) {
    return Arrays.equals(
        visible().getInstants().toArray(), from(other).visible().getInstants().toArray());
  }

  @Override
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

  @Override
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

  public TableLock lock() {
    return new TableLock(
        this, () -> new Hudi0ProviderLock(Hudi0Configs.forLock(definition), table));
  }
}
