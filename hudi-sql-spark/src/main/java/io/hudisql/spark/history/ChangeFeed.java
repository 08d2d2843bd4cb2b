package io.hudisql.spark.history;

import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.difference.ChangeData;
import io.hudisql.spark.difference.CommitChanges;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** What the commits after one version, up to and including another, changed, in Hudi's formats. */
public final class ChangeFeed {
  private final HudiTable table;
  private final Versions versions;
  private final Optional<HoodieInstant> start;
  private final Optional<HoodieInstant> end;
  private final boolean fromEarliest;

  /**
   * @param from an instant; nothing for the earliest
   * @param to an instant; nothing for the latest
   * @param lastBy gives the last version that an instant covers
   */
  public ChangeFeed(
      HudiTable table,
      Versions versions,
      Optional<String> from,
      Optional<String> to,
      Function<String, Optional<HoodieInstant>> lastBy) {
    TableChanges.checkHasMetaFields(table);
    this.table = table.viewing(SliceView.MERGED);
    this.versions = versions;
    fromEarliest = !from.isPresent();
    from.ifPresent(new Generations(versions)::checkChangesReach);
    to.ifPresent(new Generations(versions)::checkChangesReach);
    start = from.flatMap(lastBy);
    end = to.isPresent() ? to.flatMap(lastBy) : versions.newestFirst().findFirst();
  }

  boolean startsAfterItsEnd() {
    return start.isPresent() && !start.equals(end) && commitsAfter(start).isEmpty();
  }

  private List<HoodieInstant> commitsAfter(Optional<HoodieInstant> version) {
    List<HoodieInstant> onward = version.map(versions::after).orElseGet(versions::all);
    return onward.subList(0, end.map(onward::indexOf).orElse(-1) + 1);
  }

  /**
   * The rows that those commits wrote, as they are at the end.
   *
   * @param order names the columns to give
   * @param files tests the path of a slice's first file
   */
  LogicalPlan latestState(Function<TableSchema, List<String>> order, Predicate<String> files) {

    Snapshot atEnd = end.map(versions::at).orElse(table.snapshot());
    boolean replaced =
        end.isPresent()
            && !table.snapshot().definition().hasColumnsOf(atEnd.definition())
            && new TableChanges(table, new VersionRange(versions)).replacesColumnsAfter(end.get());
    Target target = new Target(HudiTables.relation(replaced ? table.asOf(atEnd) : table));
    Snapshot snapshot = atEnd.redefined(TableDefinition.from(target.schema().definition()));
    List<Attribute> columns =
        order.apply(target.schema()).stream().map(target::named).collect(Collectors.toList());
    if (!end.isPresent()) {
      return Plans.empty(columns);
    }
    Function<Slice, Stream<Slice>> chosen =
        slice ->
            Stream.of(slice)
                .filter(
                    unused ->
                        files.test(
                            snapshot.definition().folder(slice.partition())
                                + "/"
                                + slice.files().get(0).name()));
    if (!start.isPresent()) {
      return Plans.project(columns, target.scan(snapshot, ScanScope.unrecorded().inParts(chosen)));
    }
    Set<UTF8String> times = new HashSet<>();
    Set<HoodieFileGroupId> groups = new HashSet<>();
    for (HoodieInstant commit : commitsAfter(start)) {
      times.add(UTF8String.fromString(commit.requestedTime()));
      groups.addAll(CommitContents.touchedGroups(Commits.read(snapshot.metaClient(), commit)));
    }
    return Plans.project(
        columns,
        Plans.filter(
            Exprs.in(target.named(HoodieRecord.COMMIT_TIME_METADATA_FIELD), times),
            target.scan(
                snapshot, ScanScope.of(snapshot.slicesOf(groups), slice -> 0).inParts(chosen))));
  }

  static void checkCaptures(HudiTable table) {
    if (!table.snapshot().definition().config().isCDCEnabled()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read 'cdc' changes",
          table.name(),
          "it was not created with hoodie.table.cdc.enabled=true. Use table_changes");
    }
  }

  /** Each change, with the row before and after it. */
  LogicalPlan changeData(SparkSession session) {
    checkCaptures(table);
    ChangeData changes = new ChangeData(session, table.snapshot());
    Optional<HoodieInstant> previous = readableStart();
    Map<HoodieInstant, Snapshot> snapshots = new HashMap<>();
    for (HoodieInstant version : commitsAfter(previous)) {
      HoodieCommitMetadata commit = Commits.read(table.snapshot().metaClient(), version);
      if (Commits.changesRows(commit)) {
        changes.add(
            version.requestedTime(),
            commit,
            TableChanges.pairingOf(commit) != CommitChanges.Pairing.NONE,
            previous.map(before -> snapshots.computeIfAbsent(before, versions::at)),
            snapshots.computeIfAbsent(version, versions::at));
      }
      previous = Optional.of(version);
    }
    return changes.plan();
  }

  /** A change can be told only while the files from before it are there. */
  private Optional<HoodieInstant> readableStart() {
    if (start.isPresent() && versions.isWhole(start.get())) {
      return start;
    }
    Optional<HoodieInstant> oldest =
        versions.earliest().filter(first -> versions.before(first).isPresent());
    if (!fromEarliest && oldest.isPresent()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "reading 'cdc' changes",
          "changes of "
              + table.name()
              + " were cleaned. The earliest start is "
              + oldest.get().requestedTime());
    }
    return oldest;
  }
}
