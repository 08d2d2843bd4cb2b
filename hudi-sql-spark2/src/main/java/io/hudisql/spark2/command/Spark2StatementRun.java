package io.hudisql.spark2.command;

import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Staged;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.spark2.read.HudiRelations;
import io.hudisql.spark2.table.Hudi0Features;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.spark2.table.Hudi0Table;
import io.hudisql.spark2.write.Hudi0Transaction;
import io.hudisql.spark2.write.Hudi0Transactions;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.commit.WriteFailures;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.keys.UndeclaredIndexes;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.CacheManager;

/** Runs a statement: plan the changes, write the files, commit. */
public final class Spark2StatementRun {

  private final SparkSession session;
  private final RowStatement statement;
  private final HudiRelation table;

  public Spark2StatementRun(SparkSession session, RowStatement statement) {
    this.session = session;
    this.statement = statement;
    this.table = HudiRelation.from(statement.target().table());
  }

  public RowCounts commit() {
    Hudi0Table handle = table.handle(session);
    RowCounts counts;
    try {
      counts =
          new Hudi0Transactions(writable(handle.latest()))
              .run(statement.name(), attempt -> attempt(attempt, true));
    } catch (Exception | FSError failure) {
      throw SparkErrors.unchecked(WriteFailures.explained(table.name(), failure));
    }
    refreshCaches();
    return counts;
  }

  /** Plans and checks the changes as a commit would, and writes nothing. */
  RowCounts dryRun() throws IOException {
    Hudi0Snapshot latest = table.handle(session).latest();
    try (Hudi0Transaction unlocked = new Hudi0Transaction(latest, latest.lock())) {
      return attempt(unlocked, false);
    }
  }

  private RowCounts attempt(Hudi0Transaction transaction, boolean commits) throws IOException {
    UndeclaredIndexes.check(writable(transaction.snapshot()));
    // Spark 2.4 refuses a join that has no condition on both sides, as an ON may well be.
    SparkSession joining = Sessions.copy(session);
    joining.conf().set("spark.sql.crossJoin.enabled", true);
    try (ChangePlanner planner =
        new ChangePlanner(joining, statement, transaction.snapshot(), transaction.footprint())) {
      planner.plan();
      if (commits) {
        transaction.commit(joining, planner);
      }
      return planner.counts();
    } catch (Exception failure) {
      LostRace.throwIf(
          commits && Staged.wasLost(failure), "executors that held its rows were lost");
      throw failure;
    } finally {
      SparkSession.setActiveSession(session);
    }
  }

  private Hudi0Snapshot writable(Hudi0Snapshot snapshot) {
    Hudi0Features.checkWritable(snapshot.definition());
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
      cache.recacheByPlan(session, HudiRelations.of(table));
      cache.recacheByPlan(session, HudiRelations.showingMetaColumns(HudiRelations.of(table)));
      cache.recacheByPath(session, table.location());
    }
  }
}
