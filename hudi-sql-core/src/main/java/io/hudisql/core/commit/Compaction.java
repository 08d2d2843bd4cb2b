package io.hudisql.core.commit;

import io.hudisql.core.service.Heartbeat;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieCompactionOperation;
import org.apache.hudi.avro.model.HoodieCompactionPlan;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.common.util.Option;

/**
 * Folds logs into base files through Hudi's compaction protocol, with our own writers: on request,
 * {@link #beforeWriting} where logs are in a statement's way, and {@link #afterCommit}.
 */
public final class Compaction {
  private static final String STATEMENT = "COMPACT";
  private static final String RUN_AT_ONCE = "hudi-sql.run-at-once";
  private static final long LARGE_LOG_BYTES = 16 << 20;

  private final Transactions transactions;
  private final Rewriter rewriter;

  public Compaction(Transactions transactions, Rewriter rewriter) {
    this.transactions = transactions;
    this.rewriter = rewriter;
  }

  /** The instants of the compactions that are planned or running, oldest first. */
  public static List<String> pending(HoodieTableMetaClient table) {
    return table
        .getActiveTimeline()
        .filterPendingCompactionTimeline()
        .getInstantsAsStream()
        .map(HoodieInstant::requestedTime)
        .collect(Collectors.toList());
  }

  /** Compacts the groups that an attempt on this snapshot could not write as they were. */
  public void beforeWriting(Set<HoodieFileGroupId> groups, Snapshot snapshot, String statement)
      throws IOException {
    Map<HoodieFileGroupId, String> plans = new PendingServices(snapshot.metaClient()).compactions();
    plans.keySet().retainAll(groups);
    for (String planned : new TreeSet<>(plans.values())) {
      execute(planned);
    }
    Set<HoodieFileGroupId> unplanned = new HashSet<>(groups);
    unplanned.removeAll(plans.keySet());
    Option<HoodieInstant> write = writeInTheWay(snapshot);
    // Flink keeps a write open for as long as its job runs, so another attempt would be in vain.
    if (!unplanned.isEmpty() && write.isPresent() && snapshot.definition().logsOperations()) {
      throw ErrorClass.HUDI_TABLE_BUSY.with(
          statement, snapshot.definition().name(), write.get().requestedTime());
    }
    compact(unplanned);
  }

  /** Finishes what earlier statements left undone, and compacts what these files have made due. */
  public void afterCommit(List<WrittenFile> files, Snapshot before) throws IOException {
    resume(before);
    compact(dueAfter(files, before));
  }

  /** The groups whose logs, with these new ones, have come to cost more to read than to fold in. */
  private static Set<HoodieFileGroupId> dueAfter(List<WrittenFile> files, Snapshot before) {
    Settings settings = before.definition().settings();
    Map<HoodieFileGroupId, Long> added = new HashMap<>();
    files.stream()
        .filter(file -> file.isLog() && settings.inlineCompaction())
        .forEach(log -> added.put(log.group(), log.stat().getFileSizeInBytes()));
    Set<HoodieFileGroupId> due = new HashSet<>();
    for (Slice slice : before.slicesOf(added.keySet())) {
      long baseBytes = slice.base().map(DataFile::bytes).orElse(0L);
      long logBytes = slice.bytes() - baseBytes + added.getOrDefault(slice.group(), 0L);
      boolean costly =
          slice.logs().size() + 1 >= settings.maxLogFiles()
              || logBytes > Math.max(LARGE_LOG_BYTES, baseBytes * 2 / 3);
      if (costly) {
        due.add(slice.group());
      }
    }
    return due;
  }

  private void compact(Set<HoodieFileGroupId> groups) throws IOException {
    if (!groups.isEmpty()) {
      Set<String> partitions =
          groups.stream().map(HoodieFileGroupId::getPartitionPath).collect(Collectors.toSet());
      compact(partitions::contains, slice -> groups.contains(slice.group()));
    }
  }

  /** Plans and runs a compaction of the slices that pass both tests, if there are any. */
  public Optional<String> compact(Predicate<String> partitions, Predicate<Slice> wanted)
      throws IOException {
    return transactions
        .lock()
        .holding(
            () -> {
              Optional<String> time = schedule(partitions, wanted, true);
              if (time.isPresent()) {
                execute(time.get());
              }
              return time;
            });
  }

  /**
   * Finishes the compactions of {@link #compact} that were pending in a snapshot, if any still are.
   */
  public void resume(Snapshot snapshot) throws IOException {
    HoodieTableMetaClient table = snapshot.metaClient();
    for (String time : pending(table)) {
      Map<String, String> notes = CompactionUtils.getCompactionPlan(table, time).getExtraMetadata();
      if (notes != null && Boolean.parseBoolean(notes.get(RUN_AT_ONCE))) {
        execute(time);
      }
    }
  }

  /** Puts a plan on the timeline and returns its instant. */
  public Optional<String> schedule(Predicate<String> partitions, Predicate<Slice> wanted)
      throws IOException {
    return schedule(partitions, wanted, false);
  }

  private Optional<String> schedule(
      Predicate<String> partitions, Predicate<Slice> wanted, boolean runAtOnce) throws IOException {
    Map<String, String> notes = new HashMap<>();
    notes.put(CommitContents.OPERATION, STATEMENT);
    notes.put(RUN_AT_ONCE, Boolean.toString(runAtOnce));
    return transactions
        .lock()
        .holding(
            () -> {
              Snapshot snapshot = transactions.handle().latest();
              HoodieTableMetaClient table = snapshot.metaClient();
              Set<HoodieFileGroupId> planned = new PendingServices(table).groups();
              List<HoodieCompactionOperation> operations =
                  snapshot.slices(partitions).stream()
                      .filter(
                          slice ->
                              !slice.logs().isEmpty()
                                  && !planned.contains(slice.group())
                                  && wanted.test(slice))
                      .map(Compaction::operation)
                      .collect(Collectors.toList());
              if (operations.isEmpty() || writeInTheWay(snapshot).isPresent()) {
                return Optional.empty();
              }
              String time =
                  Instants.nextTime(
                      table,
                      Instants.zone(table.getTableConfig()),
                      transactions.lock().latestTime());
              HoodieCompactionPlan plan =
                  HoodieCompactionPlan.newBuilder()
                      .setOperations(operations)
                      .setVersion(CompactionUtils.LATEST_COMPACTION_METADATA_VERSION)
                      .setExtraMetadata(notes)
                      .build();
              Entry entry = new Entry().then(Instants.planned(table, time, plan)).upTo(time);
              transactions.lock().append(undisturbed -> entry);
              return Optional.of(time);
            });
  }

  /** Before version 8, the log of a write that is still running would land in the old slice. */
  private static Option<HoodieInstant> writeInTheWay(Snapshot snapshot) {
    return snapshot.definition().version() < 8
        ? snapshot
            .metaClient()
            .getCommitsTimeline()
            .filterPendingExcludingCompaction()
            .firstInstant()
        : Option.empty();
  }

  private static HoodieCompactionOperation operation(Slice slice) {
    return HoodieCompactionOperation.newBuilder()
        .setPartitionPath(slice.partition())
        .setFileId(slice.fileId())
        .setBaseInstantTime(slice.baseInstant())
        .setDataFilePath(slice.base().map(DataFile::name).orElse(null))
        .setDeltaFilePaths(slice.logs().stream().map(DataFile::name).collect(Collectors.toList()))
        .setMetrics(Collections.emptyMap())
        .build();
  }

  /**
   * Runs a planned compaction, ours or Hudi's, unless it is done or another process is running it.
   */
  public void execute(String time) throws IOException {
    transactions.runLocked(
        STATEMENT,
        transaction -> {
          Snapshot snapshot = transaction.snapshot();
          HoodieTableMetaClient table = snapshot.metaClient();
          Option<HoodieInstant> pending =
              table
                  .getActiveTimeline()
                  .filterPendingCompactionTimeline()
                  .filter(instant -> instant.requestedTime().equals(time))
                  .firstInstant();
          if (pending.isPresent()) {
            HoodieCompactionPlan plan = CompactionUtils.getCompactionPlan(table, time);
            if (pending.get().isRequested()) {
              table.getActiveTimeline().transitionCompactionRequestedToInflight(pending.get());
            } else if (!isOurs(plan) && !Heartbeat.hasStopped(table, snapshot.definition(), time)) {
              throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
                  snapshot.definition().name(),
                  "compaction "
                      + time
                      + " of the same files is running elsewhere. Let it end; if its process is dead, roll it back with CALL run_rollback_inflight_tableservice");
            }
            WriteContext context = transaction.beginCompaction(time);
            transaction.commit(rewriter.rewrite(snapshot, context, plannedSlices(snapshot, plan)));
          }
          return time;
        });
  }

  private static boolean isOurs(HoodieCompactionPlan plan) {
    return plan.getExtraMetadata() != null
        && plan.getExtraMetadata().containsKey(CommitContents.OPERATION);
  }

  /** The slices without the logs that were written after the plan, which stay logs. */
  private static List<Slice> plannedSlices(Snapshot snapshot, HoodieCompactionPlan plan) {
    Map<HoodieFileGroupId, List<String>> logs = new HashMap<>();
    plan.getOperations()
        .forEach(
            operation ->
                logs.put(
                    new HoodieFileGroupId(operation.getPartitionPath(), operation.getFileId()),
                    operation.getDeltaFilePaths()));
    return snapshot.slicesOf(logs.keySet()).stream()
        .map(
            slice ->
                slice.withLogs(
                    slice.logs().stream()
                        .filter(
                            log ->
                                logs.getOrDefault(slice.group(), Collections.emptyList())
                                    .contains(log.name()))
                        .collect(Collectors.toList())))
        .collect(Collectors.toList());
  }

  /** Writes a new base file for each slice, on executors. */
  public interface Rewriter {
    List<WrittenFile> rewrite(Snapshot snapshot, WriteContext context, List<Slice> slices);
  }
}
