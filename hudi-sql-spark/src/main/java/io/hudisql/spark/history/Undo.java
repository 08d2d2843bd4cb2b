package io.hudisql.spark.history;

import io.hudisql.core.commit.StoredPositions;
import io.hudisql.core.history.Generations;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.difference.RowDifference;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.PartitionPaths;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** RESTORE and REVERT COMMIT: new commits that bring earlier rows back. */
public final class Undo {
  static final String RESTORED_VERSION = StatementMetrics.PREFIX + "restored_version";

  static final String RESTORE = "RESTORE";
  private static final String REVERT = "REVERT COMMIT";
  private static final int KEYS_SHOWN = 5;

  private final SparkSession session;
  private final HudiTable table;
  private final TableHandle handle;

  public Undo(SparkSession session, HudiTable table) {
    this.session = session;
    this.table = table;
    this.handle = table.handle(session);
  }

  public RowCounts restoreVersion(String version) throws IOException {
    return locked(versions -> restore(versions, new Generations(versions).named(version)));
  }

  public RowCounts restoreTime(Expression time) throws IOException {
    return locked(
        versions ->
            restore(
                versions,
                new Generations(versions).asOf(each -> TimeTravel.instantOf(each, time))));
  }

  public RowCounts revert(String version) throws IOException {
    return locked(versions -> revert(versions, revertible(versions, version)));
  }

  private interface Work {
    RowCounts run(Versions versions) throws IOException;
  }

  /** What is to be undone depends on the latest version, so no other may come in between. */
  private RowCounts locked(Work work) throws IOException {
    MaterializedViews.refuse(table.tableSchema().definition(), "RESTORE or REVERT COMMIT");
    return StatementRun.transactions(session, handle)
        .lock()
        .holding(() -> work.run(new Versions(handle.latest())));
  }

  private RowCounts restore(Versions versions, Generations.Version version) throws IOException {
    return version.among() == versions
        ? restore(versions, version.commit())
        : RestoreReplaced.run(session, table, version);
  }

  private RowCounts restore(Versions versions, HoodieInstant version) throws IOException {
    Snapshot now = versions.latest();
    Snapshot then = versions.at(version);
    TableDefinition earlier = then.definition();
    Target target = targetOf(now.redefined(earlier));
    List<HoodieInstant> commits = versions.after(version);
    boolean comparable =
        earlier.hasMetaFields()
            && earlier.schema().equals(now.definition().schema())
            && earlier.history().hasColumnsOf(now.definition().history());
    RowStatement statement =
        comparable
            ? new RowDifference(session, target, Optional.of(then), now, commits, group -> true)
                .undoing(RESTORE)
            : replacing(target, RowDifference.groupsChangedBy(commits, now), then);
    Map<String, String> positions = new StoredPositions(then).all();
    boolean redefines = !earlier.hasColumnsOf(now.definition());
    RowCounts counts =
        commit(
            statement,
            now,
            transaction -> {
              transaction.redefine(earlier);
              transaction.positions().replaceAll(positions);
              transaction.note(RESTORED_VERSION, version.requestedTime());
              return redefines;
            });
    if (redefines) {
      table.entry().ifPresent(entry -> CatalogEntries.update(session, entry, handle.latest()));
    }
    return counts;
  }

  /**
   * Drops the groups, whose files may not be readable in the earlier columns, for their old rows.
   */
  private static RowStatement replacing(
      Target target, Set<HoodieFileGroupId> groups, Snapshot then) {
    Predicate<Slice> changed = slice -> groups.contains(slice.group());
    Target source = target.newInstance();
    List<Slice> slices =
        then.slices(partition -> true).stream().filter(changed).collect(Collectors.toList());
    return Inserts.asTheyAre(
            RESTORE,
            target,
            Plans.project(source.columns(), source.scan(then, ScanScope.of(slices, slice -> 0))))
        .within(changed)
        .withRemoved(Exprs.TRUE)
        .with(RowStatement.Trait.COUNTS_REMOVED, true);
  }

  /** The commit of that name, if the version before it is in the table's own folder. */
  private HoodieInstant revertible(Versions versions, String name) {
    Generations.Version version = new Generations(versions).named(name);
    if (version.among() != versions
        || (Succession.predecessorOf(versions.latest().definition()).isPresent()
            && !versions.before(version.commit()).isPresent())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "revert commit " + name,
          table.name(),
          "the table's key, partitioning or type has changed since the version before it. Use RESTORE");
    }
    return version.commit();
  }

  private RowCounts revert(Versions versions, HoodieInstant commit) throws IOException {
    Snapshot now = versions.latest();
    Snapshot after = versions.at(commit);
    Optional<Snapshot> before = versions.before(commit).map(versions::at);
    checkRevertible(versions, commit, before);
    List<HoodieInstant> own = Collections.singletonList(commit);
    PartitionPaths paths = new PartitionPaths(now.definition());
    Set<String> scopes =
        RowDifference.groupsChangedBy(own, now).stream()
            .map(group -> paths.keyScope(group.getPartitionPath()))
            .collect(Collectors.toSet());
    // Later commits may have moved its rows, or added its keys, to other groups.
    Predicate<HoodieFileGroupId> near =
        group -> scopes.contains(paths.keyScope(group.getPartitionPath()));
    Target target = targetOf(now);
    RowDifference ofCommit = new RowDifference(session, target, before, after, own, near);
    RowDifference since =
        new RowDifference(session, target, Optional.of(after), now, versions.after(commit), near);
    if (since.isEmpty()) {
      return commitRevert(ofCommit, commit, now);
    }
    Dataset<Row> keys = ofCommit.keys().persist();
    try {
      JobPhases.enter(session.sparkContext(), "comparing versions");
      if (keys.count() == 0) {
        return RowCounts.NONE;
      }
      checkUnchanged(commit, since.only(keys).keys());
      return commitRevert(
          new RowDifference(session, target, before, now, onwardFrom(versions, commit), near)
              .only(keys),
          commit,
          now);
    } finally {
      keys.unpersist();
    }
  }

  private RowCounts commitRevert(RowDifference rows, HoodieInstant commit, Snapshot now)
      throws IOException {
    return commit(
        rows.undoing(REVERT),
        now,
        transaction -> {
          transaction.note(StatementMetrics.PREFIX + "reverted_version", commit.requestedTime());
          return false;
        });
  }

  private static List<HoodieInstant> onwardFrom(Versions versions, HoodieInstant commit) {
    List<HoodieInstant> commits = new ArrayList<>(Collections.singletonList(commit));
    commits.addAll(versions.after(commit));
    return commits;
  }

  private void checkRevertible(Versions versions, HoodieInstant commit, Optional<Snapshot> before) {
    Snapshot now = versions.latest();
    if (!now.definition().hasMetaFields()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "revert a commit",
          table.name(),
          "its rows have no identity, as meta fields are off. Use RESTORE");
    }
    HoodieSchema schema = before.orElseGet(() -> versions.at(commit)).definition().schema();
    boolean replaced =
        !schema.equals(now.definition().schema())
            && onwardFrom(versions, commit).stream()
                .map(
                    each ->
                        Commits.read(now.metaClient(), each).getMetadata(CommitContents.OPERATION))
                .anyMatch(name -> name != null && name.matches(".*REPLACE TABLE.*|" + RESTORE));
    if (replaced) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "revert commit " + commit.requestedTime(),
          table.name(),
          "the table's columns have been replaced since the version before it. Use RESTORE");
    }
  }

  private void checkUnchanged(HoodieInstant commit, Dataset<Row> changedKeys) {
    List<String> keys =
        changedKeys.distinct().takeAsList(KEYS_SHOWN + 1).stream()
            .map(
                key ->
                    "key " + key.get(0) + (key.getString(1).isEmpty() ? "" : " in " + key.get(1)))
            .sorted()
            .collect(Collectors.toList());
    if (keys.size() > KEYS_SHOWN) {
      keys.set(KEYS_SHOWN, "and more");
    }
    if (!keys.isEmpty()) {
      throw ErrorClass.HUDI_REVERT_CONFLICT.with(
          table.name(), commit.requestedTime(), String.join(", ", keys));
    }
  }

  private Target targetOf(Snapshot snapshot) {
    return new Target(
        HudiTables.relation(new HudiTable(session, snapshot, table.entry().orElse(null))));
  }

  private RowCounts commit(
      RowStatement statement, Snapshot planned, StatementRun.Preparation preparation)
      throws IOException {
    return new StatementRun(session, statement, new StatementMetrics())
        .preparedBy(
            transaction -> {
              if (!transaction
                  .snapshot()
                  .commits()
                  .getInstants()
                  .equals(planned.commits().getInstants())) {
                throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
                    table.name(), "another commit came in meanwhile");
              }
              return preparation.prepare(transaction);
            })
        .commit();
  }
}
