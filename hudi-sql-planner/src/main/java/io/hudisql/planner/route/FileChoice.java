package io.hudisql.planner.route;

import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.ChangeSummary.Tally;
import io.hudisql.planner.stage.StagedChanges;
import io.hudisql.planner.statement.RowStatement.Trait;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.write.Destination;
import io.hudisql.table.write.FileAssignment;
import io.hudisql.table.write.InsertGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.unsafe.types.UTF8String;

/** Gives each planned change the file group that it goes to. */
public final class FileChoice {
  private final SparkSession session;
  private final ChangePlanner plan;
  private final Footprint footprint;
  private final TableSnapshot snapshot;
  private final Definition table;
  private final StagedChanges changes;
  private final Map<InsertGroup, Tally> inserts;
  private final List<Slice> returning;
  private final List<Destination> wholePartitions = new ArrayList<>();

  public FileChoice(SparkSession session, ChangePlanner plan, Footprint footprint) {
    this.session = session;
    this.plan = plan;
    this.footprint = footprint;
    snapshot = plan.slices().snapshot();
    table = snapshot.definition();
    changes = plan.changes();
    inserts = changes.byGroup();
    returning = slicesWithReturningKeys();
  }

  /** The slices whose logs delete a key that the statement brings back. */
  public List<Slice> returning() {
    return returning;
  }

  /** Of the chosen groups, the new ones that are all that their partitions have, and not small. */
  public List<Destination> wholePartitions() {
    return wholePartitions;
  }

  /**
   * Chooses the groups, and the task for each.
   *
   * @param replaced the dropped groups that the commit replaces; the others are emptied
   * @param pending the groups that a table service is going to rewrite
   */
  public Routes routes(Set<HoodieFileGroupId> replaced, Set<HoodieFileGroupId> pending) {
    Set<HoodieFileGroupId> unavailable = new HashSet<>(pending);
    unavailable.addAll(replaced);
    FileAssignment assignment =
        new FileAssignment(
            snapshot,
            unavailable,
            !table.keyed() || !(plan.statement().is(Trait.APPENDS_BLINDLY) || mayJoinTwins()),
            replaced.isEmpty());
    plan.slices().dropped().values().stream()
        .filter(slice -> !replaced.contains(slice.group()))
        .forEach(assignment::empty);
    Map<Integer, Destination> ofSlice = assignChanges(assignment);
    Map<InsertGroup, List<Destination>> ofGroup = assignInserts(assignment, replaced);
    return new Routes(
        assignment.destinations(),
        changes.tasks(),
        ofSlice,
        ofGroup,
        session.sparkContext().defaultParallelism());
  }

  /** Whether a row may move to the hidden partition of another that has had its key all along. */
  private boolean mayJoinTwins() {
    return !table.hiddenPartitions().isEmpty()
        && !plan.statement().is(Trait.COLLAPSES_DUPLICATES)
        && !inserts.isEmpty()
        && changes.bySlice().values().stream().anyMatch(Tally::hasDeletes)
        && changes.sourceRowRepeats();
  }

  /**
   * Hudi's indexes see only base files. So a base file that keeps a key which its log deletes is
   * rewritten when that key comes back, or Hudi's next upsert would find the key twice.
   */
  private Map<Integer, Destination> assignChanges(FileAssignment assignment) {
    for (Slice slice : returning) {
      assignment.change(slice, 0, true);
    }
    Set<String> mayReuseKeys = changes.uncheckedPartitions();
    Map<Integer, Destination> ofSlice = new HashMap<>();
    changes
        .bySlice()
        .forEach(
            (number, tally) -> {
              Slice slice = plan.slices().numbers().slice(number);
              boolean keyMayReturn =
                  tally.hasDeletes()
                      && (table.settings().globalIndex()
                          ? !mayReuseKeys.isEmpty()
                          : mayReuseKeys.contains(slice.partition()));
              ofSlice.put(
                  number,
                  assignment.change(
                      slice,
                      tally.bytes(),
                      tally.needsBaseFile() || keyMayReturn || !changes.format().mayLog()));
            });
    return ofSlice;
  }

  private List<Slice> slicesWithReturningKeys() {
    if (!table.mergeOnRead() || !table.keyed() || inserts.isEmpty()) {
      return Collections.emptyList();
    }
    Set<String> partitions =
        table.settings().globalIndex()
            ? snapshot.partitions()
            : inserts.keySet().stream().map(InsertGroup::partition).collect(Collectors.toSet());
    List<Slice> suspects =
        snapshot.slices(partitions).stream()
            .filter(
                slice ->
                    !plan.slices().dropped().containsKey(slice.group())
                        && slice.logs().stream().anyMatch(DataFile::mayHoldDeletes))
            .collect(Collectors.toList());
    if (suspects.isEmpty()) {
      return suspects;
    }
    long[] hashes = changes.keyHashes().orElse(null);
    ChangeFormat format = changes.format();
    return TableReader.LINE.deletingAny(
        session,
        snapshot,
        format.schema(),
        suspects,
        (partition, key) ->
            hashes == null
                || Arrays.binarySearch(
                        hashes,
                        ChangeFormat.keyHash(
                            UTF8String.fromString(key), format.scopeHash(partition)))
                    >= 0);
  }

  private Map<InsertGroup, List<Destination>> assignInserts(
      FileAssignment assignment, Set<HoodieFileGroupId> replaced) {
    Set<String> partitions =
        inserts.keySet().stream().map(InsertGroup::partition).collect(Collectors.toSet());

    if (table.settings().bucketIndex()) {
      footprint.read(partitions::contains);
    }
    snapshot.slices(partitions); // Loads them in one lookup.
    long fileBytes =
        assignment.fileBytesFor(
            inserts.values().stream().mapToLong(Tally::bytes).sum(),
            session.sparkContext().defaultParallelism());
    Map<InsertGroup, List<Destination>> ofGroup = new HashMap<>();
    inserts.forEach(
        (group, tally) ->
            ofGroup.put(
                group, assignment.insert(group, tally.rows(), tally.bytes(), fileBytes, replaced)));
    if (2 * fileBytes > table.settings().maxFileBytes()) {
      ofGroup.forEach(
          (group, files) -> {
            if (snapshot.slices(Collections.singleton(group.partition())).stream()
                .allMatch(slice -> replaced.contains(slice.group()))) {
              wholePartitions.addAll(files);
            }
          });
    }
    return ofGroup;
  }
}
