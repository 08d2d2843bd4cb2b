package io.hudisql.spark.history;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.difference.CommitChanges;
import io.hudisql.spark.difference.CommitChanges.Pairing;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.CommitContents;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Delta's change feed, worked out from a table's versions. */
public final class TableChanges {
  public static final String NAME = "table_changes";

  private final HudiTable table;
  private final VersionRange range;
  private final Versions versions;
  private final Map<HoodieInstant, Snapshot> snapshots = new HashMap<>();

  public TableChanges(HudiTable table, VersionRange range) {
    this.table = table;
    this.range = range;
    this.versions = range.versions();
    checkHasMetaFields(table);
  }

  static void checkHasMetaFields(HudiTable table) {
    if (!table.snapshot().definition().hasMetaFields()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read changes", table.name(), "its rows have no identity, as meta fields are off");
    }
  }

  public LogicalPlan plan(SparkSession session) {
    List<HoodieInstant> commits = range.list();
    CommitChanges changes =
        new CommitChanges(session, new Target(HudiTables.relation(withColumnsFor(commits))));
    Optional<HoodieInstant> previous = range.beforeStart();
    for (HoodieInstant version : commits) {
      HoodieCommitMetadata commit = read(version);
      if (Commits.changesRows(commit)) {
        Snapshot after = at(version);
        changes.add(
            version.requestedTime(),
            versions.momentOf(versions.completionOf(version)),
            commit,
            pairingOf(commit),
            previous.map(before -> changedBy(version, before)),
            after);
      }
      previous = Optional.of(version);
    }
    return table.tableSchema().shown(changes.plan());
  }

  /** The table with today's columns; with those of the range's end if they were replaced since. */
  private HudiTable withColumnsFor(List<HoodieInstant> commits) {
    for (HoodieInstant version : commits) {
      if (replacesColumns(version)) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "read the changes of version " + version.requestedTime(),
            table.name(),
            "it replaced the table's columns. End before it, or read it by VERSION AS OF and start after it");
      }
    }
    return commits.stream()
        .reduce((earlier, later) -> later)
        .filter(this::replacesColumnsAfter)
        .map(end -> table.asOf(at(end)))
        .orElse(table);
  }

  boolean replacesColumnsAfter(HoodieInstant version) {
    return versions.after(version).stream().anyMatch(this::replacesColumns);
  }

  private boolean replacesColumns(HoodieInstant version) {
    return String.valueOf(read(version).getMetadata(CommitContents.OPERATION))
            .matches(".*REPLACE TABLE.*|RESTORE")
        && versions
            .before(version)
            .map(
                before ->
                    new TableSchema(
                        changedBy(version, before).definition(), Collections.emptyList()))
            .filter(earlier -> !earlier.canRead(at(version).definition()))
            .isPresent();
  }

  /** Our own commits have counted what they did. Of another writer's, only the kind is known. */
  static Pairing pairingOf(HoodieCommitMetadata commit) {
    boolean replacesFiles = !CommitContents.replacedGroups(commit).isEmpty();
    Optional<Boolean> updates = counted(commit, "num_updated_rows");
    if (!updates.isPresent()) {
      return replacesFiles ? Pairing.NONE : Pairing.IN_PLACE;
    }
    if (!updates.get()) {
      return Pairing.NONE;
    }
    return replacesFiles
            || counted(commit, "num_inserted_rows").orElse(true)
            || counted(commit, "num_deleted_rows").orElse(true)
        ? Pairing.MOVING
        : Pairing.ALL;
  }

  private static Optional<Boolean> counted(HoodieCommitMetadata commit, String metric) {
    return Optional.ofNullable(commit.getMetadata(StatementMetrics.PREFIX + metric))
        .map(count -> !count.equals("0"));
  }

  private Snapshot changedBy(HoodieInstant version, HoodieInstant before) {
    if (!snapshots.containsKey(before) && !versions.isWhole(before)) {
      throw ErrorClass.HUDI_VERSION_CLEANED.with(
          table.name(),
          before.requestedTime() + ", which " + version.requestedTime() + " changed,",
          versions.earliest().map(HoodieInstant::requestedTime).orElse("none")
              + ", so changes start after that");
    }
    return at(before);
  }

  private Snapshot at(HoodieInstant version) {
    return snapshots.computeIfAbsent(version, versions::at);
  }

  private HoodieCommitMetadata read(HoodieInstant version) {
    return Commits.read(versions.latest().metaClient(), version);
  }
}
