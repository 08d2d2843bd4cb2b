package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.history.Followers;
import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.core.iceberg.IcebergSweep;
import io.hudisql.core.service.Expiry;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.snapshot.ReplacedTables;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableCaches;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.write.SliceRewriter;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** VACUUM: deletes the files that only expired versions need. With no hours kept, it erases. */
public final class Vacuum {
  public static final StructType RESULT =
      StructType.fromDDL(
          "files_deleted BIGINT, bytes_deleted BIGINT, earliest_version STRING, held_back STRING");
  public static final StructType LISTING = StructType.fromDDL("path STRING, size_in_bytes BIGINT");

  private static final String NAME = "VACUUM";
  private static final double MOST_HOURS = 1e6;

  private final SparkSession session;
  private final Target target;
  private final Transactions transactions;
  private final TableHandle handle;
  private final Optional<Duration> retained;
  private final List<String> heldBack = new ArrayList<>();

  public Vacuum(SparkSession session, Target target, Optional<Double> hours) {
    if (hours.filter(given -> !(given >= 0)).isPresent()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "RETAIN", hours.get() + " is not a number of hours");
    }
    this.session = session;
    this.target = target;
    this.handle = HudiTable.from(target.table()).handle(session);
    this.transactions = StatementRun.transactions(session, handle);
    this.retained =
        hours.map(
            given -> Duration.ofMillis((long) Math.ceil(Math.min(given, MOST_HOURS) * 3_600_000)));
  }

  private boolean erases() {
    return retained.filter(Duration::isZero).isPresent();
  }

  /** The files that {@link #run} would delete, those that it would first rewrite included. */
  public List<Row> list() throws IOException {
    Snapshot snapshot = handle.latest();
    List<Row> files = new ArrayList<>();
    Optional<Expiry> expiry = expiry(new LiveWriters(snapshot), false);
    if (expiry.isPresent()) {
      expiry.get().files().forEach(file -> files.add(listed(file)));
      for (Slice slice :
          erases() ? withTraces(snapshot, snapshot.slices(all -> true)) : new ArrayList<Slice>()) {
        StoragePath folder = snapshot.definition().folder(slice.partition());
        slice
            .files()
            .forEach(
                file -> files.add(RowFactory.create(folder + "/" + file.name(), file.bytes())));
      }
    }
    new ReplacedTables(snapshot).expiredFiles(retained).forEach(file -> files.add(listed(file)));
    return files;
  }

  private static Row listed(StoragePathInfo file) {
    return RowFactory.create(file.getPath().toString(), file.getLength());
  }

  public List<Row> run() throws IOException {
    List<StoragePathInfo> deleted =
        transactions
            .lock()
            .holding(
                () -> {
                  List<StoragePathInfo> files = new ArrayList<>(deleteExpired());
                  Snapshot latest = handle.latest();
                  sweepIceberg(latest.definition());
                  files.addAll(new ReplacedTables(latest).vacuum(retained));
                  return files;
                });
    TableCaches.refresh(session, target.relation());
    CatalogSync.afterCommit(session, HudiTable.from(target.table()));
    return Results.row(
        (long) deleted.size(),
        deleted.stream().mapToLong(StoragePathInfo::getLength).sum(),
        new Generations(new Versions(handle.latest()))
            .earliest()
            .map(HoodieInstant::requestedTime)
            .orElse(null),
        heldBack.isEmpty() ? null : String.join("; ", heldBack));
  }

  /** A write that lost to the switching off of Iceberg metadata may have left rows there. */
  private void sweepIceberg(TableDefinition table) throws IOException {
    IcebergSweep sweep = new IcebergSweep(handle, transactions.lock());
    if (table.showsIceberg()) {
      IcebergSync.after(session, HudiTable.from(target.table()));
      sweep.keep(retained.orElse(IcebergSweep.GRACE));
    } else if (erases()) {
      sweep.removeAll();
    }
  }

  private List<StoragePathInfo> deleteExpired() throws IOException {
    LiveWriters writers = LiveWriters.afterRollingBackTheDead(handle, transactions.engine());
    // Rewriting would make a live writer of ours start again, and could not be cleaned up after.
    boolean erasing = erases() && writers.all().isEmpty();
    if (erasing) {
      if (!writers.snapshot().commits().empty()) {
        IndexCommands.readyForIndexer(session, handle, NAME);
      }
      rewriteTraces();
      writers = new LiveWriters(handle.latest());
    }
    Optional<Expiry> expiry = expiry(writers, true);
    if (!expiry.isPresent()) {
      return Collections.emptyList();
    }
    // Iceberg's readers must have left the files before they go.
    IcebergSync.after(session, HudiTable.from(target.table()));
    expiry.get().run(writers.snapshot(), transactions.engine());
    expiry.get().savepointsInTheWay().forEach(savepoint -> heldBack.add("savepoint " + savepoint));
    if (erasing) {
      purgeIndexes();
      if (!expiry.get().emptiedPartitions().isEmpty()) {
        heldBack.add("the timeline still names the paths of emptied partitions");
      }
    }
    return expiry.get().files();
  }

  /**
   * Leaves no deleted row beneath a log, no deleted key in a bloom filter, and no dropped column.
   */
  private void rewriteTraces() throws IOException {
    Compaction compaction = SliceRewriter.compaction(session, transactions);
    for (String planned : Compaction.pending(handle.open())) {
      try {
        compaction.execute(planned);
      } catch (HudiSqlException failure) {
        if (failure.errorClass() != ErrorClass.HUDI_CONCURRENT_CHANGE) {
          throw failure;
        }
        heldBack.add("running compaction " + planned);
      }
    }
    compaction.compact(partition -> true, slice -> true);
    transactions.runLocked(
        NAME,
        transaction -> {
          Clustering clustering = new Clustering(session, transaction);
          return clustering.concatenate(
              withTraces(transaction.snapshot(), clustering.available(partition -> true)).stream()
                  .map(Collections::singletonList)
                  .collect(Collectors.toList()));
        });
    new TreeSet<>(new PendingServices(handle.open()).clusterings().values())
        .forEach(planned -> heldBack.add("pending clustering " + planned));
  }

  private List<Slice> withTraces(Snapshot snapshot, List<Slice> slices) {
    JobPhases.enter(session.sparkContext(), "looking for deleted rows");
    List<Slice> found =
        new ArrayList<>(SliceJobs.withTracesOfDeletes(session, snapshot, target.schema(), slices));
    Set<HoodieFileGroupId> groups = found.stream().map(Slice::group).collect(Collectors.toSet());
    found.addAll(
        DroppedColumns.heldBy(
            session,
            snapshot,
            slices.stream()
                .filter(slice -> !groups.contains(slice.group()))
                .collect(Collectors.toList())));
    return found;
  }

  /**
   * Statistics of whole partitions, and of columns that have gone or been renamed, outlive their
   * files.
   */
  private void purgeIndexes() throws IOException {
    Indexes indexes = new Indexes(handle, new ExecutorEngine(session));
    indexes.rebuild(
        name ->
            name.equals(IndexNames.PARTITION_STATS)
                || name.startsWith(IndexNames.EXPRESSION)
                || name.equals(IndexNames.COLUMN_STATS));
    new Indexes(handle, transactions.engine())
        .purge()
        .forEach(index -> heldBack.add("logs of the index " + index));
  }

  private Optional<Expiry> expiry(LiveWriters writers, boolean tidies) throws IOException {
    writers.all().forEach(writer -> heldBack.add("live writer " + writer));
    Versions versions = new Versions(writers.snapshot());
    Optional<HoodieInstant> oldest =
        writers.foreign().isEmpty() ? oldestKept(versions) : Optional.empty();
    if (oldest.isPresent()) {
      oldest = Optional.of(sparingFollowers(versions, oldest.get(), tidies));
    }
    for (String writer : writers.all()) {
      // It reads the version that it started from.
      oldest =
          oldest.flatMap(
              version ->
                  versions.completionOf(version).compareTo(writer) < 0
                      ? Optional.of(version)
                      : versions.lastBy(writer));
    }
    Optional<HoodieInstant> whole =
        oldest.flatMap(
            version -> versions.isWhole(version) ? Optional.of(version) : versions.earliest());
    return whole.isPresent()
        ? Optional.of(new Expiry(versions, whole.get(), erases()))
        : Optional.empty();
  }

  private HoodieInstant sparingFollowers(Versions versions, HoodieInstant wanted, boolean tidies)
      throws IOException {
    Followers followers = new Followers(versions);
    if (tidies) {
      followers.forgetThoseThatLeft();
    }
    HoodieInstant oldest = wanted;
    for (Map.Entry<String, HoodieInstant> follower : followers.versions().entrySet()) {
      HoodieInstant needed = follower.getValue();
      if (versions.after(needed).contains(wanted)) {
        heldBack.add(
            "follower "
                + follower.getKey()
                + " has yet to read the changes after version "
                + needed.requestedTime());
        oldest = versions.after(needed).contains(oldest) ? needed : oldest;
      }
    }
    return oldest;
  }

  private Optional<HoodieInstant> oldestKept(Versions versions) {
    if (erases()) {
      return versions.newestFirst().findFirst();
    }
    Settings settings = versions.latest().definition().settings();
    Optional<String> policy = Retention.policy(settings.asMap());
    if (retained.isPresent() || policy.equals(Optional.of("KEEP_LATEST_BY_HOURS"))) {
      Duration time = retained.orElseGet(() -> Duration.ofHours(Retention.hours(settings.asMap())));
      return versions.lastBy(versions.spell(Instant.now().minus(time)));
    }
    if (policy.isPresent()) {
      return versions.newestFirst().skip(Retention.earlierVersions(settings.asMap())).findFirst();
    }
    heldBack.add(
        "the table declares no retention: give RETAIN n HOURS, or set " + Settings.HOURS_RETAINED);
    return Optional.empty();
  }
}
