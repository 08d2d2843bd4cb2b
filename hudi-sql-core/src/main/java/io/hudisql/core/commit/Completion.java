package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergView;
import io.hudisql.core.schema.SchemaFiles;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.snapshot.Changelogs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.UncheckedPartitions;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.storage.Interrupts;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.common.util.Option;

/** The entry that completes a write, made for the table as it is at one moment. */
final class Completion {
  private final Transaction write;
  private final PendingWrite pending;
  private final Snapshot now;
  private final HoodieCommitMetadata commit;
  private final List<WrittenFile> files;
  private final Entry entry = new Entry();
  private Optional<IcebergView.Publication> publication = Optional.empty();
  private boolean metadataCompactionDue;

  /** Throws {@link LostRace} unless the write can be committed on {@code now}. */
  Completion(Transaction write, PendingWrite pending, Snapshot now, List<WrittenFile> files)
      throws IOException {
    this.write = write;
    this.pending = pending;
    this.now = now;
    this.files = files;
    write.checkCurrent(now);
    commit = describe();
    if (!write.followsPlan()) {
      CommitOrder.check(now, pending.time(), commit);
    }
    if (!write.snapshot().definition().hasColumnsOf(write.storedDefinition())
        && !now.commits().findInstantsAfter(pending.time()).empty()) {
      // Hudi takes the schema from the commit that began last, not the one that ended last.
      throw new LostRace("another commit overtook its change of columns");
    }
  }

  private HoodieCommitMetadata describe() throws IOException {
    TableDefinition table = write.snapshot().definition();
    Map<String, String> extra = new HashMap<>(CarriedMetadata.forCommit(now, pending.time()));
    write.positions().applyTo(extra, now, pending.time());
    extra.putAll(CarriedMarks.forCommit(write.identities(), now, pending.time()));
    UncheckedPartitions.carry(now, write.checked()::contains, extra);
    extra.putAll(write.notes());
    if (table.isChangelog()) {
      extra.put(Changelogs.NOTE, "true");
    }
    extra.putAll(declarationsOf(table));
    SchemaFiles.Committed history =
        SchemaFiles.forCommit(
            now.metaClient(), pending.time(), table.history(), now.definition().history());
    extra.putAll(history.extraMetadata);
    entry.then(history.files);
    HoodieCommitMetadata described =
        CommitUtils.buildMetadata(
            files.stream().map(WrittenFile::stat).collect(Collectors.toList()),
            write.replaced(),
            Option.of(extra),
            write.operation(),
            FileSchemas.committed(table),
            pending.action());
    described.setCompacted(write.operation() == WriteOperationType.COMPACT);
    return described;
  }

  /**
   * Gathers all that must be in place before the commit shows.
   *
   * @param record gives the metadata table's files for the commit, or records it there by itself
   */
  Entry entry(MetadataTable.Recorder record) throws IOException {
    NewPartitions partitions = new NewPartitions(now, commit);
    partitions.checkNotCleanedSince(write.snapshot(), files);
    entry.with(partitions.declarations(pending.time())).with(changedSettings());
    MetadataTable.Recorded recorded =
        record.record(now.redefined(write.snapshot().definition()), pending.time(), commit, files);
    entry.with(recorded.files);
    metadataCompactionDue = recorded.compactionDue;

    publication =
        write.iceberg().flatMap(iceberg -> iceberg.prepare(now, pending.time(), commit, files));
    HoodieTableMetaClient table = now.metaClient();
    String end =
        Instants.nextTime(table, Instants.zone(table.getTableConfig()), recorded.completionTime);
    Interrupts.check();
    entry
        .then(Instants.completed(table, pending.action(), pending.time(), end, commit))
        .whileExists(Instants.inflightPath(table, pending.time()))
        .upTo(end);
    return publication.isPresent() ? publication.get().after(entry) : entry;
  }

  private Map<String, byte[]> changedSettings() throws IOException {
    Map<String, String> declarations = declarationsOf(write.snapshot().definition());
    if (declarations.equals(declarationsOf(write.storedDefinition()))) {
      return Collections.emptyMap();
    }
    Map<String, String> stored = StoredSettings.read(now.metaClient());
    Declarations.replace(stored, declarations);
    return StoredSettings.nextFile(now.metaClient(), stored);
  }

  private static Map<String, String> declarationsOf(TableDefinition table) {
    return Declarations.among(table.settings().asMap());
  }

  HoodieCommitMetadata commit() {
    return commit;
  }

  /** The Iceberg version that the entry ends with. */
  Optional<IcebergView.Publication> publication() {
    return publication;
  }

  /** For a commit that is in, though its entry failed. */
  void doubtPublication() {
    publication = Optional.empty();
  }

  boolean makesUpkeepDue() {
    return metadataCompactionDue || Upkeep.isDue(now);
  }

  boolean makesMetadataCompactionDue() {
    return metadataCompactionDue;
  }
}
