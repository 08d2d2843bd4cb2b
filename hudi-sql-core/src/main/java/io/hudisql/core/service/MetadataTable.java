package io.hudisql.core.service;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.Requests;
import io.hudisql.table.storage.Requests.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieIndexDefinition;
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

/** Keeps a table's metadata table true. Whatever runs Hudi's writer needs the table held. */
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

  /** Builds the indexes of a new table, unless its {@link FirstFiles} had them. */
  public void initialize() {
    Set<String> indexes = HudiConfigs.wantedIndexes(table);
    if (table.indexes().isEmpty() && !indexes.isEmpty()) {
      if (indexes.contains(IndexNames.COLUMN_STATS)) {
        IndexedColumns.of(snapshot.metaClient(), table).register(snapshot.metaClient());
      }
      withWriter(Option.empty(), writer -> {});
      MetaFiles.distrust(new Path(table.location()));
    }
  }

  /** Files of the metadata table, by their paths in the table itself. */
  static Map<String, byte[]> inside(Map<String, byte[]> files) {
    Map<String, byte[]> moved = new HashMap<>();
    files.forEach((path, content) -> moved.put(Snapshot.METADATA + "/" + path, content));
    return moved;
  }

  /**
   * Whether a commit changes the metadata table by nothing but new files that we can spell, given
   * its {@link RecordIndexChanges}.
   */
  public static boolean isKeptByUs(Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    return table.indexes().isEmpty() || (canSpell(table) && hasOurStatistics(snapshot));
  }

  private static boolean hasOurStatistics(Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    HoodieTableMetaClient client = snapshot.metaClient();
    return !table.indexes().contains(IndexNames.COLUMN_STATS)
        || client
            .getIndexForMetadataPartition(IndexNames.COLUMN_STATS)
            .map(HoodieIndexDefinition::getSourceFields)
            .map(IndexedColumns.of(client, table).definition(client).getSourceFields()::equals)
            .orElse(false);
  }

  static boolean canSpell(TableDefinition table) {
    return table.version() >= 8
        && HudiConfigs.wantedIndexes(table).stream()
            .allMatch(
                index ->
                    index.equals(IndexNames.RECORD)
                        || DriverEngine.INDEXES_OF_FILES.contains(index))
        && table.config().getMetadataPartitionsInflight().isEmpty();
  }

  /** For a table that {@link #isKeptByUs}. It starts on its one request at once. */
  public static Recorder ownRecorder(Snapshot earlier, RecordIndexChanges keys) throws IOException {
    if (earlier.definition().indexes().isEmpty()) {
      return (now, instant, commit, files) -> new Recorded(instant);
    }
    Reply<HoodieTableMetaClient> opened = Requests.send(earlier::openMetadata);
    return (now, instant, commit, files) -> {
      FileIndexRecords records = new FileIndexRecords(now, instant, commit, files);
      return spell(now, opened.get(), instant, records, keys);
    };
  }

  /** For any table, while it is held. Readers ignore the record until the commit completes. */
  public static Recorder hudisRecorder(HudiEngine engine) {
    return (now, instant, commit, files) -> {
      TableDefinition table = now.definition();
      HoodieTableMetaClient metadata = now.openMetadata();
      Recorded recorded;
      if (canSpell(table)
          && !table.hasRowIndex()
          && !metadata.getActiveTimeline().containsInstant(instant)) {
        recorded =
            spell(
                now,
                metadata,
                instant,
                new FileIndexRecords(now, instant, commit, files),
                RecordIndexChanges.NONE);
      } else {
        files.forEach(file -> ColumnRange.attach(file.ranges(), file.stat()));
        new MetadataTable(now, engine)
            .withWriter(Option.of(instant), writer -> writer.update(commit, instant));
        recorded = new Recorded(instant);
        recorded.compactionDue = isCompactionDue(table, metadata);
      }
      if (table.indexes().contains(IndexNames.COLUMN_STATS)) {
        IndexedColumns.of(now.metaClient(), table).register(now.metaClient());
      }
      return recorded;
    };
  }

  private static Recorded spell(
      Snapshot now,
      HoodieTableMetaClient metadata,
      String instant,
      FileIndexRecords records,
      RecordIndexChanges keys)
      throws IOException {
    MetadataCommit commit = new MetadataCommit(metadata, instant);
    List<String> indexes = new ArrayList<>(records.indexes());
    List<Set<String>> names = Requests.map(indexes, now::filesOfIndex);
    for (int i = 0; i < indexes.size(); i++) {
      commit.add(indexes.get(i), names.get(i), records);
    }
    keys.addTo(commit, now);
    Recorded recorded =
        new Recorded(
            Instants.nextTime(metadata, Instants.zone(now.definition().config()), instant));
    recorded.files.putAll(commit.files(recorded.completionTime));
    recorded.compactionDue = isCompactionDue(now.definition(), metadata);
    return recorded;
  }

  static String lastCompaction(HoodieTableMetaClient metadata) {
    return metadata
        .getCommitTimeline()
        .filterCompletedInstants()
        .lastInstant()
        .map(HoodieInstant::requestedTime)
        .orElse("");
  }

  private static boolean isCompactionDue(TableDefinition table, HoodieTableMetaClient metadata) {
    int commits =
        metadata
                .getActiveTimeline()
                .getDeltaCommitTimeline()
                .findInstantsAfter(lastCompaction(metadata))
                .countInstants()
            + 1;
    return commits
        >= table
            .settings()
            .number(
                HudiConfigs.METADATA_COMPACTION, HudiConfigs.METADATA_COMMITS_PER_COMPACTION, 1);
  }

  /** Records a commit that is about to complete. */
  public interface Recorder {
    Recorded record(
        Snapshot now, String instant, HoodieCommitMetadata commit, List<WrittenFile> files)
        throws IOException;
  }

  /** The files that are still to be put for a record. */
  public static final class Recorded {
    public final Map<String, byte[]> files = new HashMap<>();
    public final String completionTime;
    public boolean compactionDue;

    Recorded(String completionTime) {
      this.completionTime = completionTime;
    }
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
  void tidy() throws IOException {
    AbandonedRecord.eraseRolledBack(snapshot);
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
