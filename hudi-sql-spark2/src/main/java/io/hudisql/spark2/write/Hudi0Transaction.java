package io.hudisql.spark2.write;

import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.route.FileChoice;
import io.hudisql.planner.route.Routes;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.spark2.table.Hudi0Commits;
import io.hudisql.spark2.table.Hudi0Definition;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.commit.TableTransaction;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.Undecided;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CommitUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt's changes, as one commit through Hudi's write client. The table's lock is held. */
public final class Hudi0Transaction implements TableTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(Hudi0Transaction.class);
  private static final String CHECKPOINT = "deltastreamer.checkpoint.";

  private final TableLock lock;
  private final Hudi0Snapshot snapshot;
  private final Hudi0Definition table;
  private final Footprint footprint = new Footprint();
  private boolean begun;

  public Hudi0Transaction(Hudi0Snapshot snapshot, TableLock lock) {
    this.snapshot = snapshot;
    this.lock = lock;
    table = snapshot.definition();
  }

  @Override
  public Hudi0Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Footprint footprint() {
    return footprint;
  }

  @Override
  public boolean hasBegun() {
    return begun;
  }

  /** A {@link #commit} that fails has undone itself. */
  @Override
  public void close() {}

  /** Writes the planned changes and commits them; nothing if no row changes. */
  public void commit(SparkSession session, ChangePlanner plan) throws IOException {
    StagedChanges changes = plan.changes();
    Set<HoodieFileGroupId> replaced = plan.slices().dropped().keySet();
    if (changes.byGroup().isEmpty() && changes.bySlice().isEmpty() && replaced.isEmpty()) {
      return;
    }
    PendingServices pending = new PendingServices(snapshot.metaClient());
    Routes routes = new FileChoice(session, plan, footprint).routes(replaced, pending.groups());
    claimGroups(replaced, routes.destinations(), pending);
    footprint.read(
        routes.destinations().stream().map(Destination::partition).collect(Collectors.toSet())
            ::contains);

    String instant = nextInstant();
    HoodieCommitMetadata inFlight =
        inFlight(plan.operation(!replaced.isEmpty()), routes.destinations());
    String action =
        CommitUtils.getCommitActionType(inFlight.getOperationType(), table.config().getTableType());
    List<HoodieWriteStat> files = new ArrayList<>();
    try (WriteClient client = new WriteClient(session, snapshot, lock, Collections.emptyMap())) {
      try {
        begun = true;
        HoodieTable<?, ?, ?, ?> hudiTable = client.begin(instant, action, inFlight);
        files.addAll(
            new Hudi0WriteJob(session, snapshot, hudiTable, instant, changes.format(), routes)
                .run(session, routes, changes.blocks()));
        checkStillCurrent(instant);
        client.commitStats(
            instant,
            files,
            Option.of(extraMetadata(plan.statement().name())),
            action,
            byPartition(replaced));
      } catch (Exception | FSError failure) {
        throw SparkErrors.unchecked(abandon(client, instant, files, failure));
      }
    }
    Hudi0Upkeep.afterCommit(session, snapshot, lock);
  }

  /** Notes the groups as written, and fails if a pending service is going to rewrite one. */
  private void claimGroups(
      Set<HoodieFileGroupId> replaced, List<Destination> destinations, PendingServices pending) {
    Map<HoodieFileGroupId, String> blocked = new HashMap<>(pending.compactions());
    Set<HoodieFileGroupId> written = new HashSet<>(replaced);
    for (Destination destination : destinations) {
      destination.slice().map(Slice::group).ifPresent(written::add);
      if (destination.mode() == Destination.Mode.LOG) {
        blocked.remove(destination.slice().get().group());
      }
    }
    written.forEach(footprint::wrote);
    blocked.putAll(pending.clusterings());
    blocked.keySet().retainAll(written);
    if (!blocked.isEmpty()) {
      throw awaits(table, blocked.values().iterator().next());
    }
  }

  static HudiSqlException awaits(Hudi0Definition table, String service) {
    return ErrorClass.HUDI_CONCURRENT_CHANGE.with(
        table.name(),
        "the pending compaction or clustering "
            + service
            + " is going to rewrite files that it changes. Let that end");
  }

  /** Hudi orders commits by their names, so ours follows the last one even if a clock went back. */
  private String nextInstant() {
    String now = HoodieActiveTimeline.createNewInstantTime();
    String last =
        snapshot
            .metaClient()
            .getActiveTimeline()
            .lastInstant()
            .map(HoodieInstant::getTimestamp)
            .orElse("0");
    try {
      return now.compareTo(last) > 0
          ? now
          : HoodieActiveTimeline.formatDate(
              Date.from(
                  HoodieActiveTimeline.parseDateFromInstantTime(last).toInstant().plusMillis(1)));
    } catch (java.text.ParseException e) {
      throw new HoodieException("The timeline ends in an instant that is no time: " + last, e);
    }
  }

  /** A rollback by listing finds the logs to undo here. */
  private HoodieCommitMetadata inFlight(
      WriteOperationType operation, List<Destination> destinations) {
    HoodieCommitMetadata metadata = new HoodieCommitMetadata();
    metadata.setOperationType(operation);
    for (Destination destination : destinations) {
      HoodieWriteStat stat = new HoodieWriteStat();
      stat.setPartitionPath(destination.partition());
      stat.setFileId(destination.slice().map(Slice::fileId).orElse(""));
      stat.setPrevCommit(
          destination.slice().map(Slice::baseInstant).orElse(HoodieWriteStat.NULL_COMMIT));
      metadata.addWriteStat(destination.partition(), stat);
    }
    return metadata;
  }

  private void checkStillCurrent(String instant) throws IOException {
    Hudi0Snapshot now = snapshot.handle().latest();
    lock.confirm();
    HoodieActiveTimeline timeline = now.metaClient().getActiveTimeline();
    // A writer of Hudi's that believes itself alone starts by rolling back every other.
    if (!timeline.containsInstant(instant)
        || !timeline.filterPendingRollbackTimeline().findInstantsAfter(instant).empty()) {
      throw new LostRace("another writer rolled it back");
    }
    footprint.check(snapshot, now, table);
  }

  private Map<String, String> extraMetadata(String statement) {
    Map<String, String> extra = new HashMap<>();
    // Each commit of ours carries the checkpoint on, so that archiving cannot lose it.
    Hudi0Commits.newestFirst(snapshot.metaClient(), snapshot.commits())
        .map(HoodieCommitMetadata::getExtraMetadata)
        .filter(
            earlier ->
                earlier.containsKey(CommitContents.OPERATION)
                    || earlier.containsKey(CHECKPOINT + "key"))
        .findFirst()
        .ifPresent(extra::putAll);
    extra.keySet().removeIf(key -> !key.startsWith(CHECKPOINT));
    extra.put(CommitContents.OPERATION, statement);
    return extra;
  }

  private static Map<String, List<String>> byPartition(Set<HoodieFileGroupId> groups) {
    return groups.stream()
        .collect(
            Collectors.groupingBy(
                HoodieFileGroupId::getPartitionPath,
                Collectors.mapping(HoodieFileGroupId::getFileId, Collectors.toList())));
  }

  /** Undoes the write unless it is complete, and returns the failure to report. */
  private Throwable abandon(
      WriteClient client, String instant, List<HoodieWriteStat> files, Throwable failure) {
    try {
      HoodieTimeline commits = snapshot.handle().latest().commits();
      if (commits.containsInstant(instant)) {
        return ErrorClass.HUDI_COMMITTED_WITH_ERROR
            .with(table.name(), instant, failure.toString())
            .causedBy(failure);
      }
      // Another writer may yet publish the commit, or may have done so and archived it.
      if (failure.getCause() instanceof Undecided || commits.isBeforeTimelineStarts(instant)) {
        return unknown(instant, failure);
      }
    } catch (RuntimeException unreadable) {
      return unknown(instant, failure);
    }
    try {
      Interrupts.despite(() -> client.undo(instant, files));
    } catch (RuntimeException alsoFailed) {
      LOG.warn(
          "Could not roll back {} of {}; readers ignore it", instant, table.name(), alsoFailed);
    }
    return failure;
  }

  private HudiSqlException unknown(String instant, Throwable failure) {
    return ErrorClass.HUDI_COMMIT_UNKNOWN
        .with(table.name(), instant, failure.toString())
        .causedBy(failure);
  }
}
