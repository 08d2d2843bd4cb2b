package io.hudisql.spark.command;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.iceberg.SparkIceberg;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.NumberedBatch;
import io.hudisql.spark.ingest.Screening;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.write.ChangeWriter;
import io.hudisql.spark.write.SliceRewriter;
import io.hudisql.spark.write.Written;
import io.hudisql.table.commit.Footprint;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.commit.WriteFailures;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.keys.UndeclaredIndexes;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a statement: plan the changes, write the files, commit; again if another writer got in
 * first.
 */
public final class StatementRun {
  /** The key of the Spark application's id in a commit's extra metadata. */
  public static final String APPLICATION = "hudi-sql.application";

  private static final Logger LOG = LoggerFactory.getLogger(StatementRun.class);

  private static final Set<ErrorClass> SAY_ROWS_ARE_IN =
      EnumSet.of(ErrorClass.HUDI_CATALOG_BEHIND, ErrorClass.HUDI_ICEBERG_BEHIND);

  private final SparkSession session;
  private final RowStatement statement;
  private final StatementMetrics metrics;
  private final HudiTable table;
  private final RejectsDelivery rejects;
  private List<WrittenFile> committed = Collections.emptyList();
  private @Nullable Transaction last;
  private Preparation preparation = transaction -> false;
  private @Nullable NumberedBatch batch;
  private Choice choice;
  private @Nullable Shortcut shortcut;

  /** Readies each attempt's transaction. */
  public interface Preparation {
    /** Returns whether to commit even if no row changes. */
    boolean prepare(Transaction transaction) throws IOException;
  }

  /** A quicker way than the planner's to the files of a statement that only adds rows. */
  public interface Shortcut {
    /**
     * Begins the transaction and writes them. Nothing if it finds, however late, that it cannot.
     */
    Optional<List<WrittenFile>> write(Transaction transaction) throws IOException;
  }

  /** Gives each attempt its statement. */
  public interface Choice {
    RowStatement of(Intake intake, Snapshot snapshot) throws IOException;
  }

  public StatementRun(SparkSession session, RowStatement statement, StatementMetrics metrics) {
    this.session = session;
    this.statement = statement;
    this.metrics = metrics;
    this.choice = (intake, snapshot) -> statement;
    this.table = HudiTable.from(statement.target().table());
    this.rejects = new RejectsDelivery(session, statement);
  }

  public StatementRun preparedBy(Preparation newPreparation) {
    preparation = newPreparation;
    return this;
  }

  public StatementRun shortenedBy(Shortcut newShortcut) {
    shortcut = newShortcut;
    return this;
  }

  /** For a statement that depends on the snapshot in all but its name and target. */
  public StatementRun chosenBy(Choice newChoice) {
    choice = newChoice;
    return this;
  }

  /** Makes the statement do nothing if the table has had this batch. */
  public StatementRun onceFor(@Nullable NumberedBatch newBatch) {
    batch = newBatch;
    return this;
  }

  public static Transactions transactions(SparkSession session, TableHandle handle) {
    return new Transactions(handle, () -> new ExecutorEngine(session), new SparkIceberg(session));
  }

  static List<LogicalPlan> queries(SparkSession session, RowStatement statement) {
    try (ChangePlanner planner =
        new ChangePlanner(
            session,
            Intake.withoutRows(session, statement),
            HudiTable.from(statement.target().table()).snapshot(),
            new Footprint())) {
      return planner.queries();
    }
  }

  public RowCounts commit() throws IOException {
    try {
      return commit(transactions(session, table.handle(session)));
    } catch (HoodieException | UncheckedIOException | FSError failure) {
      throw SparkErrors.unchecked(outcome(failure));
    }
  }

  public RowCounts commit(Transactions transactions) throws IOException {
    Compaction compaction = SliceRewriter.compaction(session, transactions);
    try (JobPhases phases = new JobPhases(session, statement.name() + " " + table.name())) {
      rejects.check();
      RowCounts counts =
          transactions.run(
              statement.name(),
              transaction -> {
                last = transaction;
                try {
                  return attempt(transactions, compaction, transaction, phases);
                } catch (Exception | FSError failure) {
                  Retries.askIfWorthwhile(failure, transaction);
                  throw failure;
                }
              });
      rejects.afterCommit();
      compact(compaction, Objects.requireNonNull(last));
      metrics.show(session.sparkContext());
      announce();
      return counts;
    } catch (Exception | FSError failure) {
      if (last != null && last.version().isPresent()) {
        announceAfter(failure);
      }
      throw SparkErrors.unchecked(outcome(failure));
    }
  }

  private void announce() {
    Interrupts.despite(
        () -> {
          TableCaches.refresh(session, statement.target().relation());
          CatalogSync.afterCommit(session, table);
        });
  }

  /** A cancellation that comes too late must not leave caches and the catalog behind the table. */
  private void announceAfter(Throwable failure) {
    try {
      announce();
    } catch (Exception again) {
      failure.addSuppressed(again);
    }
  }

  /** Plans and checks the changes as a commit would, and writes nothing. */
  public RowCounts dryRun() throws IOException {
    JobPhases.enter(session.sparkContext(), "counting the rows that it would change");
    rejects.check();
    return transactions(session, table.handle(session))
        .run(
            statement.name(),
            transaction -> {
              prepare(transaction);
              UndeclaredIndexes.check(transaction.snapshot());
              try (Intake intake = Intake.forDryRun(session, transaction);
                  Screening screening =
                      new Screening(
                          session,
                          transaction,
                          intake,
                          choice.of(intake, transaction.snapshot()))) {
                screening.plan();
                return screening.counts();
              } catch (Exception | FSError failure) {
                Retries.askIfWorthwhile(failure, transaction);
                throw failure;
              }
            });
  }

  /** Returns whether to commit even if no row changes. */
  private boolean prepare(Transaction transaction) throws IOException {
    boolean mustCommit = preparation.prepare(transaction);
    if (TableDefinition.from(table.tableSchema().definition())
        .succeeds(transaction.snapshot().definition())) {
      transaction.redefine(TableDefinition.from(table.tableSchema().definition()));
      mustCommit = true;
    }
    if (!transaction.snapshot().definition().hasColumnsOf(table.tableSchema().definition())) {
      throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
          table.name(), "its columns or constraints changed after the statement was analysed");
    }
    return mustCommit;
  }

  private RowCounts attempt(
      Transactions transactions, Compaction compaction, Transaction transaction, JobPhases phases)
      throws IOException {
    boolean mustCommit = prepare(transaction);
    if (shortcut != null) {
      phases.start("copying files");
      Optional<List<WrittenFile>> files = shortcut.write(transaction);
      if (files.isPresent()) {
        RowCounts counts =
            new RowCounts(
                0, 0, files.get().stream().mapToLong(file -> file.stat().getNumWrites()).sum(), 0);
        counts.byName().forEach(metrics::set);
        commit(files.get(), transactions, transaction, phases);
        return counts;
      }
      shortcut = null;
      LostRace.throwIf(transaction.hasBegun(), "its files could not be copied");
    }
    rejects.beforePlanning(transaction);
    phases.start("finding the rows to change");
    try (Intake intake = new Intake(session, transaction)) {
      if (batch != null && !batch.claim(intake)) {
        return skipBatch();
      }
      if (EarlyBegin.suits(statement)) {
        transaction.beginEarly();
      }
      try (Screening screening =
          new Screening(session, transaction, intake, choice.of(intake, transaction.snapshot()))) {
        ChangePlanner planner = screening.plan();
        rejects.afterPlanning();
        metrics.setPlan(planner, screening.counts(), phases.start("writing files"));
        ChangeWriter writer = new ChangeWriter(session, planner, transaction);
        intake.finish();
        if (mustCommit
            || screening.hasRejects()
            || transaction.positions().haveChanged()
            || !writer.changesNothing()) {
          Written written = writer.write();
          if (!written.blocked().isEmpty()) {
            transaction.close();
            compaction.beforeWriting(written.blocked(), transaction.snapshot(), statement.name());
            throw new LostRace("its files needed a compaction");
          }
          planner
              .onlyUpdated()
              .ifPresent(
                  names ->
                      transaction.note(CommitContents.UPDATED_COLUMNS, String.join(",", names)));
          rejects.beforeCommit(transaction, screening);
          commit(written.files(), transactions, transaction, phases);
        }
        return screening.counts();
      }
    }
  }

  /** A stream's state is saved only when its batch is read to the end. */
  private RowCounts skipBatch() {
    Intake.withoutRows(session, statement)
        .source()
        .ifPresent(source -> Execution.LINE.rows(session, source).count());
    return RowCounts.NONE;
  }

  private void commit(
      List<WrittenFile> files, Transactions transactions, Transaction transaction, JobPhases phases)
      throws IOException {
    metrics.setFiles(files);
    metrics.set("writing_ms", phases.start("committing"));
    metrics.set("lock_wait_ms", transactions.lock().waitedMillis());
    metrics.set("retries", transactions.retries());
    metrics.noteIn(transaction);
    transaction.note(APPLICATION, session.sparkContext().applicationId());
    transaction.commit(files);
    metrics.set("commit_ms", phases.start("cleaning"));
    committed = files;
  }

  /** The failure as the user should see it: saying whether the table has changed. */
  private Throwable outcome(Throwable failure) {
    Optional<String> version = last == null ? Optional.empty() : last.version();
    if (version.isPresent()
        && !(failure instanceof HudiSqlException
            && SAY_ROWS_ARE_IN.contains(((HudiSqlException) failure).errorClass()))) {
      return ErrorClass.HUDI_COMMITTED_WITH_ERROR
          .with(table.name(), version.get(), failure.toString())
          .causedBy(failure);
    }
    return WriteFailures.explained(table.name(), failure);
  }

  /** The rows are in whatever happens here, and a later statement will try again. */
  private void compact(Compaction compaction, Transaction transaction) {
    try {
      if (transaction.version().isPresent()) {
        compaction.afterCommit(committed, transaction.snapshot());
      }
    } catch (Exception | FSError e) {
      LOG.warn("The statement is committed, but compacting {} after it failed", table.name(), e);
    }
  }
}
