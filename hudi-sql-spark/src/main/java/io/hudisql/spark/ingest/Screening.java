package io.hudisql.spark.ingest;

import io.hudisql.core.commit.Transaction;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.plan.Culprits;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.write.RowCounts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Plans an attempt's changes without the records that it would fail for, if its sources have a
 * rejects table. The first plan is the ordinary one, so a load without a bad record pays nothing.
 * If that fails, the batch is read again and held, and records are rejected until the same
 * statement succeeds on the others.
 */
public final class Screening implements AutoCloseable {
  /** A window can bring up one more bad record in each round. */
  private static final int MOST_ROUNDS = 30;

  private final SparkSession session;
  private final Transaction transaction;
  private final Intake intake;
  private final RowStatement statement;
  private final HeldRecords records;
  private @Nullable ChangePlanner planner;

  public Screening(
      SparkSession session, Transaction transaction, Intake intake, RowStatement statement) {
    this.session = session;
    this.transaction = transaction;
    this.intake = intake;
    this.statement = statement;
    this.records = new HeldRecords(session);
  }

  /** Returns the planner, which has planned. It is closed with this. */
  public ChangePlanner plan() {
    RowStatement fed = intake.feed(statement);
    Map<Source, Rereading> sources = new LinkedHashMap<>(intake.described());
    sources.keySet().removeIf(source -> !source.rejectsTable().isPresent());
    if (sources.isEmpty()) {
      return plannedOrAdvised(fed);
    }
    if (faultIn(() -> planned(fed)).isPresent()) {
      closePlanner();
      sources.forEach(
          (source, batch) -> {
            LogicalPlan accepted =
                records.add(batch.records(), source.metadata().isPresent(), batch.firstNewLines());
            intake.replace(source, batch.completed(accepted));
          });
      screen(intake.feed(statement));
      intake.noteRejects(records);
    }
    return Objects.requireNonNull(planner);
  }

  private ChangePlanner plannedOrAdvised(RowStatement fed) {
    try {
      return planned(fed);
    } catch (Exception failure) {
      // Only a reader knows whether its error is for a record or for a whole file.
      Optional<HudiSqlException> error =
          HudiSqlException.within(failure)
              .filter(
                  found ->
                      RowFaults.isOne(found)
                          && found.errorClass() != ErrorClass.HUDI_INVALID_INPUT);
      if (error.isPresent() && !intake.described().isEmpty()) {
        throw Rejects.advised(error.get());
      }
      throw failure;
    }
  }

  private void screen(RowStatement fed) {
    for (int round = 1; ; round++) {
      Optional<Exception> fault = faultIn(() -> planned(fed));
      if (!fault.isPresent()) {
        return;
      }
      if (round == MOST_ROUNDS) {
        throw giveUp(
            fed,
            "found more bad records in each of "
                + round
                + " rounds. Filter them out before the query ranks them");
      }
      if (!fed.source().isPresent()) {
        throw giveUp(fed, "cannot follow a row back to its record through a subquery");
      }
      ChangePlanner failed = Objects.requireNonNull(planner);
      try (Culprits culprits = failed.culprits()) {
        Tracing tracing = new Tracing(failed.statement(), culprits);
        if (!rejectMore(fault.get(), tracing, culprits)) {
          if (tracing.obstacle().isPresent()) {
            throw giveUp(
                fed, "cannot follow a row back to its record through " + tracing.obstacle().get());
          }
          // No record is to blame, so the statement fails as it would without the option.
          planned(fed);
          return;
        }
      }
    }
  }

  private boolean rejectMore(Exception fault, Tracing tracing, Culprits culprits) {
    ErrorClass error =
        HudiSqlException.within(fault).map(HudiSqlException::errorClass).orElse(null);
    boolean isDuplicate =
        error == ErrorClass.HUDI_DUPLICATE_KEY || error == ErrorClass.HUDI_KEYS_SPELLED_ALIKE;
    if ((isDuplicate && reject(() -> tracing.ofSource(culprits::duplicates)))
        || (error == ErrorClass.MERGE_CARDINALITY_VIOLATION
            && reject(() -> tracing.ofSource(culprits::rivals)))) {
      return true;
    }
    boolean found = false;
    for (Supplier<LogicalPlan> probe : tracing.probes()) {
      found |= reject(() -> Optional.of(probe.get()));
    }
    return reject(() -> tracing.ofSource(culprits::unstorable)) || found;
  }

  /** A probe fails if a step below it does, and then waits for the next round. */
  private boolean reject(Supplier<Optional<LogicalPlan>> probe) {
    long before = records.count();
    faultIn(() -> probe.get().ifPresent(records::reject));
    return records.count() > before;
  }

  /** Plans once more, for the words of the failure. */
  private HudiSqlException giveUp(RowStatement fed, String why) {
    String failure = "A row failed";
    try {
      planned(fed);
    } catch (Exception fault) {
      failure += " with " + StringUtils.removeEnd(RowFaults.reason(fault), ".");
    }
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "set a record aside",
        statement.target().table().name(),
        "'" + Rejects.OPTION + "' " + why + ". " + failure);
  }

  private Optional<Exception> faultIn(Runnable work) {
    try {
      RowFaults.expecting(session.sparkContext(), work);
      return Optional.empty();
    } catch (Exception failure) {
      if (!RowFaults.isOne(failure)) {
        throw failure;
      }
      return Optional.of(failure);
    }
  }

  private ChangePlanner planned(RowStatement fed) {
    closePlanner();
    ChangePlanner next =
        new ChangePlanner(session, fed, transaction.snapshot(), transaction.footprint());
    planner = next;
    next.plan(transaction.identities());
    return next;
  }

  private void closePlanner() {
    if (planner != null) {
      planner.close();
      planner = null;
      transaction.identities().giveBack();
    }
  }

  /** With the rejected records among the skipped rows. */
  public RowCounts counts() {
    return Objects.requireNonNull(planner)
        .counts()
        .plus(new RowCounts(0, 0, 0, records.newCount()));
  }

  public boolean hasRejects() {
    return records.newCount() > 0;
  }

  /** As {@link Outbox#write} takes them. */
  public JavaRDD<String[]> rejects() {
    return records.newRejects();
  }

  @Override
  public void close() {
    if (planner != null) {
      planner.close();
    }
    records.close();
  }
}
