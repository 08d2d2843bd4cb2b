package io.hudisql.core.commit;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.lock.TableLock;
import io.hudisql.core.schema.SchemaFiles;
import io.hudisql.core.service.AbandonedRecord;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.snapshot.Changelogs;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.DataFile;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.Declarations;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.timeline.PendingServices;
import io.hudisql.core.write.CodecInUse;
import io.hudisql.core.write.Destination;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.table.action.rollback.RollbackUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to change a table: {@link #begin}, write files, {@link #commit}. Closing undoes the
 * rest.
 */
public final class Transaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final TableLock lock;
  private final HudiEngine engine;
  private final TableDefinition storedDefinition;
  private final Footprint footprint = new Footprint();
  private final Map<String, String> notes = new TreeMap<>();
  private final Map<String, List<String>> replaced = new HashMap<>();
  private final StoredPositions positions;
  private Snapshot snapshot;
  private WriteOperationType operation = WriteOperationType.UPSERT;
  private String action = "";
  private @Nullable PendingWrite write;
  private @Nullable IndexedColumns indexed;
  private boolean metadataTouched;
  private boolean committed;
  private boolean closed;
  private boolean upkeepDue;
  private boolean metadataCompactionDue;

  Transaction(Snapshot snapshot, String statement, TableLock lock, HudiEngine engine) {
    this.snapshot = snapshot;
    this.storedDefinition = snapshot.definition();
    this.lock = lock;
    this.engine = engine;
    this.positions = new StoredPositions(snapshot);
    notes.put(Commits.OPERATION, statement);
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public Footprint footprint() {
    return footprint;
  }

  /** Makes the commit give the table a new schema, under which the rest of the attempt works. */
  public void redefine(TableDefinition definition) {
    snapshot = snapshot.redefined(definition);
  }

  /** Adds an entry to the commit's extra metadata. */
  public void note(String key, String value) {
    notes.put(key, value);
  }

  /** How far the table has read its sources. Changes to them are committed with the rows. */
  public StoredPositions positions() {
    return positions;
  }

  /** Puts a pending commit on the timeline, which will write and replace these file groups. */
  public WriteContext begin(
      WriteOperationType operationType, List<Destination> destinations, List<Slice> dropped)
      throws IOException {
    operation = operationType;
    action =
        operation == WriteOperationType.CLUSTER
            ? HoodieTimeline.REPLACE_COMMIT_ACTION
            : CommitUtils.getCommitActionType(
                operation, snapshot.definition().config().getTableType());
    HoodieCommitMetadata plan = new HoodieCommitMetadata();
    plan.setOperationType(operation);
    notes.forEach(plan::addMetadata);
    destinations.forEach(
        destination ->
            destination
                .slice()
                .ifPresent(slice -> plan.addWriteStat(slice.partition(), planned(slice))));
    for (Slice slice : dropped) {
      footprint.wrote(slice.group());
      replaced
          .computeIfAbsent(slice.partition(), partition -> new ArrayList<>())
          .add(slice.fileId());
    }
    return lock.holding(
        () -> {
          Snapshot now = snapshot.handle().latest();
          if (new Upkeep(now, engine).rollBackDeadWriters()) {
            now = snapshot.handle().latest();
          }
          footprint.check(snapshot, now, storedDefinition);
          HoodieTableMetaClient table = now.metaClient();
          PendingWrite started =
              new PendingWrite(
                  table,
                  snapshot.definition(),
                  Instants.nextTime(table, Instants.zone(table.getTableConfig()), ""));
          write = started;
          Instants.request(table, action, started.time());
          Instants.start(table, action, started.time(), plan);
          return admitTasks(started);
        });
  }

  /**
   * Takes over a compaction that is inflight on the timeline. The caller holds the lock throughout.
   */
  WriteContext beginCompaction(String time) throws IOException {
    operation = WriteOperationType.COMPACT;
    action = HoodieTimeline.COMMIT_ACTION;
    PendingWrite started = new PendingWrite(snapshot.metaClient(), snapshot.definition(), time);
    write = started;
    AbandonedRecord.erase(snapshot, time);
    started.keepOnly(Collections.emptyList());
    return admitTasks(started);
  }

  private WriteContext admitTasks(PendingWrite started) throws IOException {
    started.admitTasks();
    TableDefinition table = snapshot.definition();
    indexed =
        table.indexes().contains(IndexNames.COLUMN_STATS)
            ? IndexedColumns.of(snapshot.metaClient(), table)
            : null;
    return new WriteContext(
        table,
        started.time(),
        WriteOperationType.yieldChanges(operation),
        CodecInUse.of(snapshot),
        indexed,
        operation == WriteOperationType.COMPACT
            ? new HashMap<>()
            : new PendingServices(snapshot.metaClient()).compactions());
  }

  /** Rollback of a version 6 table finds the logs to undo through these. */
  private HoodieWriteStat planned(Slice slice) {
    footprint.wrote(slice.group());
    HoodieWriteStat stat = new HoodieWriteStat();
    stat.setPartitionPath(slice.partition());
    stat.setFileId(slice.fileId());
    stat.setPrevCommit(slice.baseInstant());
    return stat;
  }

  public void commit(List<WrittenFile> files) throws IOException {
    PendingWrite pending = Objects.requireNonNull(write, "begin comes first");
    pending.keepOnly(files);
    if (indexed != null) {
      LogRanges.complete(snapshot, files, indexed);
      files.forEach(
          file ->
              ColumnStats.remember(
                  snapshot.definition(),
                  file.stat().getPartitionPath(),
                  new DataFile(file.name(), file.stat().getFileSizeInBytes()),
                  file.ranges()));
    }
    lock.holding(
        () -> {
          Snapshot now = snapshot.handle().latest();
          footprint.check(snapshot, now, storedDefinition);
          checkNotRolledBack(now.metaClient(), pending.time());
          HoodieCommitMetadata commit = describe(now, pending.time(), files);
          if (operation != WriteOperationType.COMPACT) {
            Footprint.checkNotOvertaken(now, pending.time(), commit);
          }
          if (!snapshot.definition().hasColumnsOf(storedDefinition)
              && !now.commits().findInstantsAfter(pending.time()).empty()) {
            // Hudi takes the schema from the commit that began last, not the one that ended last.
            throw new LostRace("another commit overtook its change of columns");
          }
          checkLockHeld();
          Set<String> fresh = new HashSet<>(commit.getPartitionToWriteStats().keySet());
          now.slices(fresh).forEach(slice -> fresh.remove(slice.partition()));
          pending.declarePartitions(fresh);
          pending.checkPresent(
              files.stream().filter(file -> fresh.contains(file.stat().getPartitionPath())));
          metadataTouched = true;
          metadataCompactionDue =
              new MetadataTable(now.redefined(snapshot.definition()), engine)
                  .record(pending.time(), commit, files);
          checkLockHeld();
          Interrupts.check();
          complete(now.metaClient(), pending.time(), commit);
          storeDeclarations(now.metaClient());
          upkeepDue = metadataCompactionDue || Upkeep.isDue(now);
          return commit;
        });
  }

  private void checkLockHeld() {
    if (!lock.isStillHeld()) {
      throw new LostRace("it lost the table's lock");
    }
  }

  /** Throws {@link LostRace} if this attempt could no longer commit. */
  public void checkStillCurrent() throws IOException {
    Snapshot now = snapshot.handle().latest();
    footprint.check(snapshot, now, storedDefinition);
    if (write != null) {
      checkNotRolledBack(now.metaClient(), write.time());
    }
  }

  private static void checkNotRolledBack(HoodieTableMetaClient table, String time)
      throws IOException {
    boolean pending = table.getActiveTimeline().filterInflights().containsInstant(time);
    for (HoodieInstant rollback :
        table.getActiveTimeline().filterPendingRollbackTimeline().getInstants()) {
      pending &=
          rollback.requestedTime().compareTo(time) < 0
              || !RollbackUtils.getRollbackPlan(table, rollback)
                  .getInstantToRollback()
                  .getCommitTime()
                  .equals(time);
    }
    if (!pending) {
      throw new LostRace("another writer rolled it back");
    }
  }

  private HoodieCommitMetadata describe(Snapshot now, String time, List<WrittenFile> files)
      throws IOException {
    Map<String, String> extra = new HashMap<>(CarriedMetadata.forCommit(now, time));
    positions.applyTo(extra, now, time);
    extra.putAll(notes);
    if (snapshot.definition().isChangelog()) {
      extra.put(Changelogs.NOTE, "true");
    }
    extra.putAll(declarationsOf(snapshot.definition()));
    extra.putAll(
        SchemaFiles.write(
            now.metaClient(), time, snapshot.definition().history(), now.definition().history()));
    HoodieCommitMetadata commit =
        CommitUtils.buildMetadata(
            files.stream().map(WrittenFile::stat).collect(Collectors.toList()),
            replaced,
            Option.of(extra),
            operation,
            FileSchemas.committed(snapshot.definition()),
            action);
    commit.setCompacted(operation == WriteOperationType.COMPACT);
    return commit;
  }

  private static Map<String, String> declarationsOf(TableDefinition table) {
    return Declarations.among(table.settings().asMap());
  }

  private void storeDeclarations(HoodieTableMetaClient table) throws IOException {
    Map<String, String> declarations = declarationsOf(snapshot.definition());
    if (!declarations.equals(declarationsOf(storedDefinition))) {
      Map<String, String> stored = StoredSettings.read(table);
      Declarations.replace(stored, declarations);
      StoredSettings.write(table, stored);
    }
  }

  /** A call that fails may still have taken effect, so the timeline has the last word. */
  private void complete(HoodieTableMetaClient table, String time, HoodieCommitMetadata commit)
      throws IOException {
    try {
      Instants.complete(table, Instants.zone(table.getTableConfig()), action, time, commit);
    } catch (IOException | RuntimeException | Error failure) {
      boolean interrupted = Thread.interrupted();
      try {
        committed = Commits.completed(snapshot.handle().open()).containsInstant(time);
      } catch (RuntimeException | Error unknown) {
        Objects.requireNonNull(write).abandon();
        write = null;
        throw ErrorClass.HUDI_COMMIT_UNKNOWN
            .with(storedDefinition.name(), time, failure)
            .causedBy(failure);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
      if (!committed) {
        throw failure;
      }
    }
    committed = true;
    Commits.remember(table, time, commit);
  }

  /** The instant of the commit, once it is in. */
  public Optional<String> version() {
    return committed && write != null ? Optional.of(write.time()) : Optional.empty();
  }

  /** Never fails: the outcome is settled, and the next writer clears what is left. */
  @Override
  public void close() {
    if (write == null || closed) {
      return;
    }
    closed = true;
    // A cancelled statement arrives here interrupted, and could not use the file system.
    boolean interrupted = Thread.interrupted();
    PendingWrite pending = write;
    try {
      if (!committed) {
        lock.holding(() -> undo(pending));
      }
      pending.end();
      if (upkeepDue) {
        lock.holding(
            () -> {
              new Upkeep(snapshot.handle().latest(), engine).run(metadataCompactionDue);
              return this;
            });
      }
    } catch (IOException | RuntimeException | FSError e) {
      pending.abandon();
      LOG.warn(
          "Could not tidy {} after instant {}; a later statement will",
          storedDefinition.name(),
          pending.time(),
          e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private PendingWrite undo(PendingWrite pending) throws IOException {
    boolean compaction = operation == WriteOperationType.COMPACT;
    boolean exclusive = lock.isStillHeld();
    if (compaction || metadataTouched) {
      // Another process may be running this compaction by now, or writing the metadata table.
      checkLockHeld();
    }
    Snapshot now = snapshot.handle().latest();
    HoodieTimeline others =
        now.metaClient()
            .getCommitsTimeline()
            .filterInflightsAndRequested()
            .filter(instant -> !instant.requestedTime().equals(pending.time()));
    pending.discardFiles(exclusive && others.empty());
    if (compaction) {
      AbandonedRecord.erase(now, pending.time());
      // Its plan stays, since logs may have been written on top of it.
      Instants.stop(now.metaClient(), HoodieTimeline.COMPACTION_ACTION, pending.time());
    } else if (metadataTouched && !now.definition().indexes().isEmpty()) {
      new Upkeep(now, engine).rollBack(pending.time());
    } else {
      Instants.withdraw(now.metaClient(), action, pending.time());
    }
    return pending;
  }
}
