package io.hudisql.core.service;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.WrittenFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataWriter;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/** Keeps a table's metadata table true. Every call is made with the table's lock held. */
public final class MetadataTable {
  private final Snapshot snapshot;
  private final TableDefinition table;
  private final HudiEngine engine;

  public MetadataTable(Snapshot snapshot, HudiEngine engine) {
    this.snapshot = snapshot;
    this.table = snapshot.definition();
    this.engine = engine;
  }

  public static HoodieTableMetaClient open(HoodieTableMetaClient table) {
    return HoodieTableMetaClient.builder()
        .setStorage(table.getStorage())
        .setBasePath(HoodieTableMetadata.getMetadataTableBasePath(table.getBasePath()))
        .build();
  }

  /** Builds the indexes of a table that we have just created. */
  public void initialize() {
    Set<String> indexes = HudiConfigs.wantedIndexes(table);
    if (indexes.contains(IndexNames.COLUMN_STATS)) {
      IndexedColumns.of(snapshot.metaClient(), table).register(snapshot.metaClient());
    }
    if (!indexes.isEmpty()) {
      withWriter(Option.empty(), writer -> {});
    }
  }

  /**
   * Records a commit that is about to complete. Readers ignore the record until it has.
   *
   * @return whether the metadata table is due for compaction
   */
  public boolean record(String instant, HoodieCommitMetadata commit, List<WrittenFile> files)
      throws IOException {
    if (table.indexes().isEmpty()) {
      return false;
    }
    HoodieTableMetaClient metadata = open(snapshot.metaClient());
    boolean alreadyTried = metadata.getActiveTimeline().containsInstant(instant);
    if (table.version() >= 8
        && DriverEngine.suits(table)
        && table.config().getMetadataPartitionsInflight().isEmpty()
        && !alreadyTried) {
      new MetadataCommit(metadata, Instants.zone(table.config()), instant)
          .write(new FileIndexRecords(snapshot, instant, commit, files));
    } else {
      files.forEach(file -> ColumnRange.attach(file.ranges(), file.stat()));
      withWriter(Option.of(instant), writer -> writer.update(commit, instant));
    }
    if (table.indexes().contains(IndexNames.COLUMN_STATS)) {
      IndexedColumns.of(snapshot.metaClient(), table).register(snapshot.metaClient());
    }
    String lastCompaction =
        metadata
            .getCommitTimeline()
            .filterCompletedInstants()
            .lastInstant()
            .map(HoodieInstant::requestedTime)
            .orElse("");
    int commits =
        metadata
                .getActiveTimeline()
                .getDeltaCommitTimeline()
                .findInstantsAfter(lastCompaction)
                .countInstants()
            + 1;
    return commits
        >= table
            .settings()
            .number(
                HudiConfigs.METADATA_COMPACTION, HudiConfigs.METADATA_COMMITS_PER_COMPACTION, 1);
  }

  /**
   * Hudi's clean files its records for an expression index under another index. That gives the
   * other one more file groups, so that its keys hash elsewhere and later updates fail.
   */
  public void mendAfterClean() throws IOException {
    if (!table.hasExpressionIndex()) {
      return;
    }
    HoodieStorage storage = snapshot.metaClient().getStorage();
    for (String index : Arrays.asList(IndexNames.COLUMN_STATS, IndexNames.BLOOM_FILTERS)) {
      StoragePath folder =
          new StoragePath(HoodieTableMetadata.getMetadataTableBasePath(table.location()), index);
      for (StoragePathInfo file : Storage.list(storage, folder)) {
        if (file.getPath()
            .getName()
            .contains(MetadataPartitionType.EXPRESSION_INDEX.getFileIdPrefix())) {
          storage.deleteFile(file.getPath());
        }
      }
    }
  }

  /** Compacts, cleans and archives the metadata table itself. */
  void tidy() {
    withWriter(Option.empty(), writer -> writer.performTableServices(Option.empty(), true));
  }

  private void withWriter(Option<String> instant, Consumer<HoodieTableMetadataWriter<?, ?>> work) {
    withWriter(HudiConfigs.forServices(snapshot.metaClient(), table, engine.type()), instant, work);
  }

  void withWriter(
      HoodieWriteConfig config,
      Option<String> instant,
      Consumer<HoodieTableMetadataWriter<?, ?>> work) {
    try (HoodieTableMetadataWriter<?, ?> writer = engine.metadataWriter(config, instant)) {
      // Hudi only logs a failure to open, and then skips every update.
      if (!writer.isInitialized()) {
        throw new IOException("Hudi could not open it; see the log");
      }
      work.accept(writer);
    } catch (Exception e) {
      throw new HoodieException("Could not update the metadata table of " + table.name(), e);
    }
  }
}
