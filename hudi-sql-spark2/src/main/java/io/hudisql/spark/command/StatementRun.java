package io.hudisql.spark.command;

import io.hudisql.core.commit.Footprint;
import io.hudisql.core.commit.LostRace;
import io.hudisql.core.commit.WriteFailures;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.keys.UndeclaredIndexes;
import io.hudisql.core.lock.TableLock;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.core.write.RowCounts;
import io.hudisql.spark.compat.SparkErrors;
import io.hudisql.spark.plan.ChangePlanner;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.stage.Staged;
import io.hudisql.spark.statement.RowStatement;
import io.hudisql.spark.write.Commit;
import java.io.IOException;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CacheManager;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement: plan the changes, write the files, commit. It holds the table's lock
 * throughout, because Hudi 0.11 orders commits by when they began. If a writer without the lock got
 * in, it starts again.
 */
public final class StatementRun {
  private static final int ATTEMPTS = 8;

  private final SparkSession session;
  private final RowStatement statement;
  private final HudiTable table;

  public StatementRun(SparkSession session, RowStatement statement) {
    this.session = session;
    this.statement = statement;
    this.table = statement.target().table();
  }

  public static TableLock lockOf(Snapshot snapshot) {
    return new TableLock(snapshot, () -> HudiConfigs.forLock(snapshot.definition()));
  }

  public RowCounts commit() {
    TableHandle handle = table.handle(session);
    RowCounts counts;
    try {
      TableLock lock = lockOf(writable(handle.latest()));
      counts = lock.holding(() -> attempts(handle, lock));
    } catch (Exception | FSError failure) {
      throw SparkErrors.unchecked(WriteFailures.explained(table.name(), failure));
    }
    refreshCaches();
    return counts;
  }

  /** Plans and checks the changes as a commit would, and writes nothing. */
  RowCounts dryRun() throws IOException {
    return attempt(table.handle(session).latest(), null);
  }

  private RowCounts attempts(TableHandle handle, TableLock lock) throws IOException {
    for (int number = 1; ; number++) {
      try {
        return attempt(handle.latest(), lock);
      } catch (Exception failure) {
        if (!(failure instanceof LostRace || Staged.wasLost(failure))) {
          throw failure;
        }
        if (number == ATTEMPTS) {
          throw ErrorClass.HUDI_CONCURRENT_CHANGE
              .with(
                  table.name(),
                  failure instanceof LostRace
                      ? String.valueOf(failure.getMessage())
                      : "executors that held its rows were lost")
              .causedBy(failure);
        }
      }
    }
  }

  private RowCounts attempt(Snapshot snapshot, @Nullable TableLock lock) throws IOException {
    UndeclaredIndexes.check(writable(snapshot));
    // Spark 2.4 refuses a join that has no condition on both sides, as an ON may well be.
    SparkSession joining = Sessions.copy(session);
    joining.conf().set("spark.sql.crossJoin.enabled", true);
    Footprint footprint = new Footprint();
    try (ChangePlanner planner = new ChangePlanner(joining, statement, snapshot, footprint)) {
      planner.plan();
      if (lock != null) {
        new Commit(joining, planner, footprint, lock).run();
      }
      return planner.counts();
    } finally {
      SparkSession.setActiveSession(session);
    }
  }

  private Snapshot writable(Snapshot snapshot) {
    TableFeatures.checkWritable(snapshot.definition());
    if (!snapshot.definition().hasColumnsOf(table.tableSchema().definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          table.name(), "its columns or constraints changed after the statement was analysed");
    }
    return snapshot;
  }

  /** Keeps CACHE TABLE and {@code Dataset.cache} true. */
  private void refreshCaches() {
    CacheManager cache = session.sharedState().cacheManager();
    if (!cache.isEmpty()) {
      // The cache finds plans by their relation, which may or may not show the meta columns.
      cache.recacheByPlan(session, Relations.of(table));
      cache.recacheByPlan(session, Relations.showingMetaColumns(Relations.of(table)));
      cache.recacheByPath(session, table.location());
    }
  }
}
