package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.parquet.Encryption;
import io.hudisql.core.service.AbandonedRecord;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.service.RecordIndexChanges;
import io.hudisql.core.service.Rollbacks;
import io.hudisql.core.service.Upkeep;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.CodecInUse;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WriteTokens;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.commit.IdentityMarks;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.commit.TableTransaction;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.Requests;
import io.hudisql.table.storage.Requests.Reply;
import io.hudisql.table.write.Destination;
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
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.Option;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to change a table: {@link #begin}, write files, {@link #commit}. Closing undoes the
 * rest.
 */
public final class Transaction implements TableTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final TableLock lock;
  private final HudiEngine engine;
  private final IcebergEngine icebergEngine;
  private final TableDefinition storedDefinition;
  private final Footprint footprint = new Footprint();
  private final Map<String, String> notes = new TreeMap<>();
  private final Map<String, List<String>> replaced = new HashMap<>();
  private final Set<String> checked = new HashSet<>();
  private final StoredPositions positions;
  private final IdentityMarks identities;
  private final TableLock.Held expectedEntry;
  private Snapshot snapshot;
  private WriteOperationType operation = WriteOperationType.UPSERT;
  private @Nullable Reply<Optional<PendingWrite>> early;
  private @Nullable String planAction;
  private @Nullable PendingWrite write;
  private @Nullable IndexedColumns indexed;
  private @Nullable Decision decision;
  private @Nullable Completion committed;
  private @Nullable IcebergCommit iceberg;
  private @Nullable RecordIndexChanges indexChanges;
  private boolean mayHaveIndexLogs;
  private boolean icebergIsBehind;
  private boolean closed;

  Transaction(
      Snapshot snapshot,
      String statement,
      TableLock lock,
      HudiEngine engine,
      IcebergEngine icebergEngine)
      throws IOException {
    this.snapshot = snapshot;
    this.storedDefinition = snapshot.definition();
    this.lock = lock;
    this.engine = engine;
    this.icebergEngine = icebergEngine;
    this.positions = new StoredPositions(snapshot);
    this.identities = new IdentityMarks(() -> CarriedMarks.of(snapshot));
    notes.put(CommitContents.OPERATION, statement);
    expectedEntry = lock.expectEntry();
    Background.writeBegins(folder());
  }

  private Path folder() {
    return new Path(snapshot.handle().location());
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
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

  /** Says that the commit leaves no row in these partitions that belongs in another. */
  public void checks(Set<String> partitions) {
    footprint.read(partitions::contains);
    checked.addAll(partitions);
  }

  Set<String> checked() {
    return checked;
  }

  /** These too are committed with the rows. */
  public IdentityMarks identities() {
    return identities;
  }

  /**
   * For a statement that is going to add rows and replace nothing: lets the requests of {@link
   * #begin} overlap its planning, if the table is on an object store and nobody else is writing.
   */
  public void beginEarly() throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    // Before version 8, a rollback needs a plan that names the files.
    if (HadoopFiles.isObjectStore(Storage.fileSystem(table))
        && storedDefinition.version() >= 8
        && !lock.hasProvider()
        && table.getActiveTimeline().filterInflightsAndRequested().empty()) {
      Beginning beginning = beginning(plan(WriteOperationType.INSERT));
      Snapshot then = snapshot;
      early = lock.appendMeanwhile(beginning, () -> PendingWrite.begun(then, lock, beginning));
    }
  }

  /** Puts a pending commit on the timeline, which will write and replace these file groups. */
  public WriteContext begin(
      WriteOperationType operationType, List<Destination> destinations, List<Slice> dropped)
      throws IOException {
    awaitEarlyBegin();
    operation = operationType;
    HoodieCommitMetadata plan = plan(operation);
    destinations.forEach(
        destination ->
            destination
                .slice()
                .ifPresent(slice -> plan.addWriteStat(slice.partition(), planned(slice))));
    replace(dropped);
    clearUpAfterTheDead();
    Beginning beginning = beginning(plan);
    PendingWrite started = write;
    if (started == null) {
      lock.append(beginning);
      started = PendingWrite.begun(snapshot, lock, beginning);
    } else if (!started.action().equals(beginning.action)) {
      throw new IllegalStateException(operation + " was begun as an insert");
    }
    return admitTasks(started);
  }

  private HoodieCommitMetadata plan(WriteOperationType type) {
    HoodieCommitMetadata plan = new HoodieCommitMetadata();
    plan.setOperationType(type);
    notes.forEach(plan::addMetadata);
    return plan;
  }

  private Beginning beginning(HoodieCommitMetadata plan) {
    Snapshot then = snapshot;
    return new Beginning(then, lock, plan, now -> footprint.check(then, now, storedDefinition));
  }

  /** A cancelled statement waits too, or it would leave the instant behind. */
  private void awaitEarlyBegin() throws IOException {
    Reply<Optional<PendingWrite>> reply = early;
    early = null;
    if (reply != null) {
      reply.cancel();
      write = reply.wasDropped() ? null : Interrupts.answerDespite(reply::get).orElse(null);
    }
  }

  private void replace(List<Slice> dropped) {
    for (Slice slice : dropped) {
      footprint.wrote(slice.group());
      replaced
          .computeIfAbsent(slice.partition(), partition -> new ArrayList<>())
          .add(slice.fileId());
    }
  }

  private void clearUpAfterTheDead() throws IOException {
    snapshot.deleteEchoes();
    if (!NewPartitions.aboutToBeDeleted(snapshot).isEmpty()) {
      try (TableLock.Held held = lock.acquire()) {
        new Upkeep(snapshot.handle().latest(), engine).finishCleans();
      }
    }
    if (!new Rollbacks(snapshot, engine).deadWriters().isEmpty()) {
      lock.holding(() -> new Rollbacks(snapshot.handle().latest(), engine).rollBackDeadWriters());
    }
  }

  /**
   * Takes over a compaction that is inflight on the timeline. The caller holds the lock throughout.
   */
  WriteContext beginCompaction(String time) throws IOException {
    operation = WriteOperationType.COMPACT;
    planAction = HoodieTimeline.COMPACTION_ACTION;
    return admitTasks(PendingWrite.resume(snapshot, lock, HoodieTimeline.COMMIT_ACTION, time));
  }

  /** The same for a pending clustering, which will replace these file groups. */
  public WriteContext beginClustering(HoodieInstant plan, List<Slice> dropped) throws IOException {
    operation = WriteOperationType.CLUSTER;
    planAction = plan.getAction();
    replace(dropped);
    if (plan.isRequested()) {
      ClusteringUtils.transitionClusteringOrReplaceRequestedToInflight(
          plan, Option.empty(), snapshot.metaClient().getActiveTimeline());
    }
    return admitTasks(
        PendingWrite.resume(
            snapshot, lock, HoodieTimeline.REPLACE_COMMIT_ACTION, plan.requestedTime()));
  }

  private WriteContext admitTasks(PendingWrite started) throws IOException {
    write = started;
    decision = new Decision(this, started, lock, engine);
    TableDefinition table = snapshot.definition();
    Encryption.checkIsOff(table.name(), snapshot.handle().conf());
    if (storedDefinition.showsIceberg()
        && table.showsIceberg()
        && !Succession.successorOf(table).isPresent()) {
      iceberg = new IcebergCommit(snapshot, lock, icebergEngine);
    }
    indexed =
        table.indexes().contains(IndexNames.COLUMN_STATS)
            ? IndexedColumns.of(snapshot.metaClient(), table)
            : null;
    return new WriteContext(
        table,
        started.time(),
        WriteOperationType.yieldChanges(operation),
        iceberg != null && iceberg.sharesFiles(),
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

  /** Keeps the record index by the logs that this writes, in place of Hudi's writer. */
  public void index(Requests.Request<RecordIndexChanges> writing) throws IOException {
    mayHaveIndexLogs = true;
    indexChanges = writing.run();
  }

  /** Nothing if Hudi's writer must find them. */
  Optional<RecordIndexChanges> indexChanges(List<WrittenFile> files) {
    boolean hasNone =
        !storedDefinition.indexes().contains(IndexNames.RECORD)
            || (files.isEmpty() && replaced.isEmpty() && !followsPlan());
    return hasNone ? Optional.of(RecordIndexChanges.NONE) : Optional.ofNullable(indexChanges);
  }

  public void commit(List<WrittenFile> files) throws IOException {
    PendingWrite pending = Objects.requireNonNull(write, "begin comes first");
    if (followsPlan() || files.stream().anyMatch(file -> WriteTokens.mayHaveTwin(file.name()))) {
      deleteAllBut(pending, files);
    }
    rememberRanges(files);
    committed = Objects.requireNonNull(decision).make(files);
    Commits.remember(snapshot.metaClient(), pending.time(), committed.commit());
    icebergIsBehind = iceberg != null && !iceberg.finish(committed.publication());
  }

  private Set<String> deleteAllBut(PendingWrite pending, List<WrittenFile> files)
      throws IOException {
    Set<String> strays = pending.straysBeside(files);
    if (followsPlan()) {
      // Another process may be running this plan by now, and these may be its files.
      lock.confirm();
    }
    pending.delete(strays);
    return strays;
  }

  private void rememberRanges(List<WrittenFile> files) throws IOException {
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
  }

  /** Throws {@link LostRace} if this attempt could no longer commit. */
  public void checkStillCurrent() throws IOException {
    checkCurrent(snapshot.handle().latest());
  }

  void checkCurrent(Snapshot now) throws IOException {
    footprint.check(snapshot, now, storedDefinition);
    if (write != null
        && (!now.metaClient().getActiveTimeline().filterInflights().containsInstant(write.time())
            || (!followsPlan() && new Rollbacks(now, engine).planned().contains(write.time())))) {
      throw new LostRace("another writer rolled it back");
    }
  }

  Optional<IcebergCommit> iceberg() {
    return Optional.ofNullable(iceberg);
  }

  TableDefinition storedDefinition() {
    return storedDefinition;
  }

  Map<String, String> notes() {
    return notes;
  }

  Map<String, List<String>> replaced() {
    return replaced;
  }

  WriteOperationType operation() {
    return operation;
  }

  /** Whether it carries out a service's plan, whose instant is older and outlives a failure. */
  boolean followsPlan() {
    return planAction != null;
  }

  @Override
  public boolean hasBegun() {
    return decision != null;
  }

  /** What the version will be, from {@link #begin} on. */
  public String comingVersion() {
    return Objects.requireNonNull(write, "begin comes first").time();
  }

  /** The instant of the commit, once it is in. */
  public Optional<String> version() {
    return committed != null && write != null ? Optional.of(write.time()) : Optional.empty();
  }

  /** Never fails: the outcome is settled, and the next writer clears what is left. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      // A cancelled statement arrives here interrupted, and could not use the file system.
      Interrupts.despite(
          () -> {
            awaitEarlyBegin();
            if (write != null) {
              tidy(write);
            }
          });
    } catch (IOException | RuntimeException | Error e) {
      Optional.ofNullable(write).ifPresent(pending -> pending.heartbeat().stop());
      LOG.warn(
          "Could not tidy {} after a write; a later statement will", storedDefinition.name(), e);
    } finally {
      expectedEntry.close();
      Background.writeEnds(folder());
    }
  }

  private void tidy(PendingWrite pending) throws IOException {
    if (decision != null && decision.isUnknown()) {
      // If the commit is not in, a later writer finds this one dead.
      pending.heartbeat().stop();
      return;
    }
    Completion done = committed;
    if (done == null) {
      undo(pending);
    }
    pending.end(done != null);
    // Cleaning might take files that Iceberg's readers still use.
    if (done == null || icebergIsBehind) {
      return;
    }
    Tidying tidying = new Tidying(snapshot.handle(), lock, engine, pending.time());
    if (done.makesUpkeepDue() || lock.needsSweep()) {
      tidying.run(done.makesMetadataCompactionDue());
    }
    if (iceberg != null && iceberg.makesSweepDue()) {
      tidying.sweepIceberg();
    }
  }

  /** No entry that completes the write can win any more, so its files are nobody's. */
  private void undo(PendingWrite pending) throws IOException {
    Set<String> deleted = deleteAllBut(pending, Collections.emptyList());
    Snapshot now = snapshot.handle().latest();
    if (now.metaClient()
        .getCommitsTimeline()
        .filterInflightsAndRequested()
        .getInstantsAsStream()
        .allMatch(instant -> instant.requestedTime().equals(pending.time()))) {
      pending.deleteEmptyFoldersOf(deleted);
    }
    String planned = planAction;
    if (planned != null) {
      AbandonedRecord.erase(now, pending.time());
      // Its plan stays, since logs may have been written on top of it.
      Instants.stop(now.metaClient(), planned, pending.time());
    } else if (decision != null && decision.hasTouchedMetadata()) {
      lock.holding(
          () -> {
            new Rollbacks(snapshot.handle().latest(), engine).rollBack(pending.time());
            return pending;
          });
    } else {
      if (mayHaveIndexLogs) {
        AbandonedRecord.eraseLogs(now, IndexNames.RECORD, pending.time());
      }
      pending.withdraw();
    }
  }
}
