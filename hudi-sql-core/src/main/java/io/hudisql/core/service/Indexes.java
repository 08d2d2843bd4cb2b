package io.hudisql.core.service;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.client.BaseHoodieWriteClient;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroup;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Builds, drops and purges the indexes of the metadata table. The caller holds the table's lock.
 */
public final class Indexes {

  private final TableHandle handle;
  private final HudiEngine engine;
  private final RecordIndexBuild.@Nullable Job keys;

  /** Hudi's indexer builds every index. */
  public Indexes(TableHandle handle, HudiEngine engine) {
    this(handle, engine, null);
  }

  public Indexes(TableHandle handle, HudiEngine engine, RecordIndexBuild.@Nullable Job keys) {
    this.keys = keys;
    this.handle = handle;
    this.engine = engine;
  }

  /** Each index with its definition, in an order in which they can be built. */
  public Map<String, Optional<HoodieIndexDefinition>> present() {
    HoodieTableMetaClient table = handle.open();
    Map<String, Optional<HoodieIndexDefinition>> indexes =
        new TreeMap<>(
            Comparator.comparing((String name) -> !name.equals(IndexNames.FILES))
                .thenComparing(Comparator.naturalOrder()));
    for (String name : table.getTableConfig().getMetadataPartitions()) {
      indexes.put(name, Optional.ofNullable(table.getIndexForMetadataPartition(name).orElse(null)));
    }
    return indexes;
  }

  /** Builds those of the indexes that the table lacks. */
  public void ensure(Map<String, Optional<HoodieIndexDefinition>> wanted) throws IOException {
    Map<String, Optional<HoodieIndexDefinition>> missing = new LinkedHashMap<>(wanted);
    missing.keySet().removeAll(present().keySet());
    // Hudi builds nothing while two definitions are waiting.
    missing.keySet().forEach(this::forget);
    for (Map.Entry<String, Optional<HoodieIndexDefinition>> index : missing.entrySet()) {
      if (!present().containsKey(index.getKey())) {
        build(index.getKey(), index.getValue());
      }
    }
  }

  public void rebuild(Predicate<String> chosen) throws IOException {
    Map<String, Optional<HoodieIndexDefinition>> before = present();
    for (String name : before.keySet()) {
      if (chosen.test(name)) {
        drop(name);
        ensure(before);
      }
    }
  }

  public void build(String name, Optional<HoodieIndexDefinition> definition) throws IOException {
    if (!handle.open().getTableConfig().isMetadataTableAvailable()) {
      createMetadataTable();
    }
    if (name.equals(IndexNames.FILES)) {
      return;
    }
    if (keys != null && name.equals(IndexNames.RECORD)) {
      Snapshot snapshot = handle.latest();
      if (RecordIndexBuild.suits(snapshot)) {
        keys.run(
            new RecordIndexBuild(
                snapshot, definition.filter(HoodieRecordIndex::isPartitioned).isPresent()));
        return;
      }
    }
    definition.ifPresent(handle.open()::buildIndexDefinition);
    // An indexing instant gives the new files a time of today. Without one they would get the
    // table's first, and the metadata table's archived commits would no longer count as committed.
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = client(name, definition)) {
      client
          .scheduleIndexing(
              Collections.singletonList(MetadataPartitionType.fromPartitionPath(name)),
              Collections.singletonList(name))
          .ifPresent(client::index);

      if (!present().containsKey(name)) {
        throw new IOException("Hudi did not build the index " + name + "; see the log");
      }
    } catch (IOException | RuntimeException failure) {
      try {
        drop(name);
      } catch (RuntimeException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
    if (name.equals(IndexNames.COLUMN_STATS)) {
      // Hudi has registered every column, also those whose statistics would mislead its readers.
      Snapshot built = handle.latest();
      IndexedColumns.of(built.metaClient(), built.definition()).register(built.metaClient());
    }
  }

  /** The metadata writer creates the table as it opens. */
  private void createMetadataTable() {
    Snapshot snapshot = handle.latest();
    new MetadataTable(snapshot, engine)
        .withWriter(
            HudiConfigs.forServices(
                snapshot,
                engine.type(),
                Collections.singletonMap(Setting.METADATA_TABLE.key(), "true")),
            Option.empty(),
            writer -> {});
  }

  public void drop(String name) {
    try (BaseHoodieWriteClient<?, ?, ?, ?> client = client(IndexNames.FILES, Optional.empty())) {
      client.dropIndex(Collections.singletonList(name));
    }
  }

  private void forget(String name) {
    HoodieTableMetaClient table = handle.open();
    if (table.getIndexForMetadataPartition(name).isPresent()) {
      table.deleteIndexDefinition(name);
    }
  }

  private BaseHoodieWriteClient<?, ?, ?, ?> client(
      String index, Optional<HoodieIndexDefinition> definition) {
    Snapshot snapshot = handle.latest();
    return engine.client(
        HudiConfigs.forServices(snapshot, engine.type(), settings(snapshot, index, definition)));
  }

  private static Map<String, String> settings(
      Snapshot snapshot, String index, Optional<HoodieIndexDefinition> definition) {
    Map<String, String> changed = new HashMap<>();
    changed.put(Setting.METADATA_TABLE.key(), "true");
    changed.put(HudiConfigs.BUILT_BY_INDEXER, "true");
    // Hudi insists on these for indexing. The lock that counts is ours, and is held.
    changed.put(Setting.CONCURRENCY_MODE.key(), "OPTIMISTIC_CONCURRENCY_CONTROL");
    changed.put(Settings.LOCK_PROVIDER, HudiConfigs.LOCK_ALREADY_HELD);
    if (!index.equals(IndexNames.FILES)) {
      changed.put(switchOf(index, definition), "true");
      changed.put(HoodieMetadataConfig.SECONDARY_INDEX_NAME.key(), index);
      changed.put(HoodieMetadataConfig.EXPRESSION_INDEX_NAME.key(), index);
    }
    if (index.equals(IndexNames.COLUMN_STATS)) {
      changed.put(
          HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS.key(),
          String.join(
              ",", IndexedColumns.of(snapshot.metaClient(), snapshot.definition()).names()));
    }
    return changed;
  }

  private static String switchOf(String index, Optional<HoodieIndexDefinition> definition) {
    switch (MetadataPartitionType.fromPartitionPath(index)) {
      case RECORD_INDEX:
        return definition.filter(HoodieRecordIndex::isPartitioned).isPresent()
            ? HoodieMetadataConfig.RECORD_LEVEL_INDEX_ENABLE_PROP.key()
            : HoodieMetadataConfig.GLOBAL_RECORD_LEVEL_INDEX_ENABLE_PROP.key();
      case SECONDARY_INDEX:
        return HoodieMetadataConfig.SECONDARY_INDEX_ENABLE_PROP.key();
      case EXPRESSION_INDEX:
        return HoodieMetadataConfig.EXPRESSION_INDEX_ENABLE_PROP.key();
      case BLOOM_FILTERS:
        return Setting.BLOOM_FILTERS.key();
      default:
        return Setting.COLUMN_STATS.key();
    }
  }

  /** Folds the metadata table's logs into its base files, however few they are. */
  public void compact() {
    Snapshot snapshot = handle.latest();
    if (!snapshot.definition().indexes().isEmpty()) {
      new MetadataTable(snapshot, engine)
          .withWriter(
              HudiConfigs.forServices(
                  snapshot,
                  engine.type(),
                  Collections.singletonMap(HudiConfigs.METADATA_COMPACTION, "1")),
              Option.empty(),
              writer -> writer.performTableServices(Option.empty(), true));
    }
  }

  /**
   * Compacts the metadata table and deletes its earlier files, which hold deleted keys and values.
   *
   * @return the indexes that still have logs
   */
  public Set<String> purge() throws IOException {
    Snapshot snapshot = handle.latest();
    Set<String> unfinished = new TreeSet<>();
    if (snapshot.definition().indexes().isEmpty()) {
      return unfinished;
    }
    AbandonedRecord.eraseRolledBack(snapshot);
    compact();
    HoodieTableMetaClient metadata = MetadataTable.open(snapshot.metaClient());
    HoodieTableFileSystemView view =
        HoodieTableFileSystemView.fileListingBasedFileSystemView(
            new HoodieLocalEngineContext(metadata.getStorageConf()),
            metadata,
            Commits.completed(metadata));
    try {
      for (String index : snapshot.definition().indexes()) {
        for (HoodieFileGroup group : view.getAllFileGroups(index).collect(Collectors.toList())) {
          List<FileSlice> slices = group.getAllFileSlices().collect(Collectors.toList());
          if (slices.stream().limit(1).anyMatch(FileSlice::hasLogFiles)) {
            unfinished.add(index);
          }
          for (FileSlice earlier : slices.subList(Math.min(1, slices.size()), slices.size())) {
            for (DataFile file : Slice.of(earlier).files()) {
              metadata
                  .getStorage()
                  .deleteFile(
                      new StoragePath(new StoragePath(metadata.getBasePath(), index), file.name()));
            }
          }
        }
      }
    } finally {
      view.close();
    }
    return unfinished;
  }
}
