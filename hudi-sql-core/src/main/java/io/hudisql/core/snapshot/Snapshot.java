package io.hudisql.core.snapshot;

import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** A snapshot by Hudi 1.x. Its files come from the metadata table, where there is one. */
public final class Snapshot implements TableSnapshot {
  /** The way from a table to its metadata table. */
  public static final String METADATA = HoodieTableMetaClient.METADATA_TABLE_FOLDER_PATH;

  private final TableHandle handle;
  private final HoodieTableMetaClient table;
  private final TableDefinition definition;
  private final HoodieTimeline commits;
  private final FileListing listing;
  private final @Nullable Look look;

  Snapshot(
      TableHandle handle,
      HoodieTableMetaClient table,
      TableDefinition definition,
      HoodieTimeline commits,
      FileListing listing,
      @Nullable Look look) {
    this.handle = handle;
    this.table = table;
    this.definition = definition;
    this.commits = commits;
    this.listing = listing;
    this.look = look;
  }

  /** The same files under the schema that a statement is about to commit. */
  public Snapshot redefined(TableDefinition newDefinition) {
    return new Snapshot(handle, table, newDefinition, commits, listing, look);
  }

  /** The same version, whose files are all still there, as this process has listed it before. */
  public Snapshot asRemembered() {
    return FileListing.remembered(table, commits)
        .filter(known -> look == null)
        .map(known -> new Snapshot(handle, table, definition, commits, known, null))
        .orElse(this);
  }

  public static Snapshot from(TableSnapshot snapshot) {
    return (Snapshot) snapshot;
  }

  @Override
  public TableHandle handle() {
    return handle;
  }

  @Override
  public HoodieTableMetaClient metaClient() {
    return table;
  }

  @Override
  public TableDefinition definition() {
    return definition;
  }

  @Override
  public HoodieTimeline commits() {
    return commits;
  }

  @Override
  public HoodieCommitMetadata read(HoodieInstant commit) {
    return Commits.read(table, commit);
  }

  @Override
  public Stream<HoodieWriteStat> filesNewestFirst() {
    return Commits.filesNewestFirst(table, commits);
  }

  @Override
  public boolean isLike(TableSnapshot other) {
    return look().meta.isLike(from(other).look().meta);
  }

  /** Removes the files that this snapshot has passed over as {@link Echoes}. */
  public void deleteEchoes() throws IOException {
    for (String name : look().echoes) {
      table.getStorage().deleteFile(new StoragePath(table.getTimelinePath(), name));
    }
  }

  /** A client of the metadata table, with its timeline as it is now. */
  public HoodieTableMetaClient openMetadata() {
    return ReplayedStorage.open(
        table.getStorage(), handle.location(), "/" + METADATA, look().meta, Collections.emptySet());
  }

  /** At least one file of each of the index's file groups. */
  public Set<String> filesOfIndex(String index) throws IOException {
    return look().meta.list(Storage.fileSystem(table), METADATA + "/" + index);
  }

  Map<String, String> storedSettings() throws IOException {
    return look == null
        ? StoredSettings.read(table)
        : StoredSettings.parse(table, look.meta.settings(Storage.fileSystem(table)));
  }

  private Look look() {
    return Objects.requireNonNull(look, "only a latest snapshot knows this");
  }

  @Override
  public Set<String> partitions() {
    return listing.partitions(() -> readMetadata(HoodieTableMetadata::getAllPartitionPaths));
  }

  @Override
  public UncheckedPartitions uncheckedPartitions() {
    return UncheckedPartitions.of(this);
  }

  public List<Slice> slicesOf(Set<HoodieFileGroupId> groups) {
    return slices(
            groups.stream().map(HoodieFileGroupId::getPartitionPath).collect(Collectors.toSet()))
        .stream()
        .filter(slice -> groups.contains(slice.group()))
        .collect(Collectors.toList());
  }

  @Override
  public List<Slice> slices(Collection<String> partitions) {
    return listing.slices(
        partitions.stream().filter(partitions()::contains).collect(Collectors.toList()),
        this::loadSlices);
  }

  public Map<HoodieFileGroupId, Slice> slicesByGroup(Predicate<String> partitionFilter) {
    return slices(partitionFilter).stream().collect(Collectors.toMap(Slice::group, slice -> slice));
  }

  /** What a partition will hold once {@code commit}, made on this snapshot, is in. */
  public List<Slice> slicesAfter(String partition, String instant, HoodieCommitMetadata commit) {
    return FileListing.after(slices(Collections.singleton(partition)), partition, instant, commit);
  }

  private Map<String, List<Slice>> loadSlices(List<String> partitions) {
    if (commits.empty()) {
      return Collections.emptyMap();
    }
    return readMetadata(
        metadata -> {
          // Pending compactions must be in the view, or the logs written since would be missed.
          HoodieTimeline visible =
              commits.mergeTimeline(table.getActiveTimeline().filterPendingCompactionTimeline());
          String last = visible.lastInstant().get().requestedTime();
          HoodieTableFileSystemView view = new HoodieTableFileSystemView(metadata, table, visible);
          try {
            view.loadPartitions(partitions);
            Map<String, List<Slice>> slices = new HashMap<>();
            for (String partition : partitions) {
              slices.put(
                  partition,
                  view.getLatestMergedFileSlicesBeforeOrOn(partition, last)
                      .map(Slice::of)
                      .map(this::withoutLaterLogs)
                      .filter(slice -> !slice.files().isEmpty() && !isUncommitted(slice))
                      .sorted(Comparator.comparing(Slice::fileId))
                      .collect(Collectors.toList()));
            }
            return slices;
          } finally {
            view.close();
          }
        });
  }

  /** From version 8 a log is named after its commit. Before that, readers judge block by block. */
  private Slice withoutLaterLogs(Slice slice) {
    if (definition.version() < 8) {
      return slice;
    }
    return slice.withLogs(
        slice.logs().stream()
            .filter(
                log -> {
                  String instant =
                      FSUtils.getDeltaCommitTimeFromLogPath(new StoragePath(log.name()));
                  return commits.containsInstant(instant)
                      || (commits.isBeforeTimelineStarts(instant)
                          && !table.getActiveTimeline().containsInstant(instant));
                })
            .collect(Collectors.toList()));
  }

  /** Opens the metadata table, or file listing where there is none, for one lookup. */
  public <T> T readMetadata(MetadataLookup<T> lookup) {
    HoodieEngineContext context = new HoodieLocalEngineContext(table.getStorageConf());
    HoodieMetadataConfig config =
        HoodieMetadataConfig.newBuilder().enable(true).withMetadataIndexColumnStats(true).build();
    try (HoodieTableMetadata metadata =
        table.getTableConfig().isMetadataTableAvailable()
            ? new HoodieBackedTableMetadata(
                context,
                look == null
                    ? table.getStorage()
                    : new ReplayedStorage(table.getStorage(), handle.location(), look.meta, null),
                config,
                definition.location(),
                true)
            : new ListedFiles(context, table, commits)) {
      return lookup.apply(metadata);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new HoodieException("Could not read the metadata of " + definition.name(), e);
    }
  }

  /** A question to the metadata table. */
  public interface MetadataLookup<T> {
    T apply(HoodieTableMetadata metadata) throws IOException;
  }
}
