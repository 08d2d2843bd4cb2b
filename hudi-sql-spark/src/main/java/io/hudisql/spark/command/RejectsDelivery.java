package io.hudisql.spark.command;

import io.hudisql.core.commit.Transaction;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.ingest.Outbox;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.Screening;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.scan.HudiTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A statement's part in getting rejected records, its own and those of earlier loads, to their
 * table.
 */
final class RejectsDelivery {
  private final SparkSession session;
  private final RowStatement statement;
  private final List<Source> sources = new ArrayList<>();
  private Optional<RejectsTable> table = Optional.empty();
  private boolean hasEarlier;
  private @Nullable Outbox own;

  RejectsDelivery(SparkSession session, RowStatement statement) {
    this.session = session;
    this.statement = statement;
    statement.rewriteReads(
        node -> {
          ReadNew.sourceOf(node).ifPresent(sources::add);
          return node;
        });
  }

  /** Fails for a rejects table that the statement cannot use. */
  void check() throws IOException {
    table = RejectsTable.of(session, statement, sources);
    if (table.isPresent()) {
      table.get().check(HudiTable.from(statement.target().table()));
    }
  }

  /** Each attempt of any load first finishes what a killed one has left. */
  void beforePlanning(Transaction transaction) throws IOException {
    Optional<Outbox> earlier =
        sources.isEmpty() ? Optional.empty() : Outbox.of(session, transaction);
    hasEarlier = earlier.isPresent();
    if (earlier.isPresent() && earlier.get().isFull()) {
      new RejectsTable(session, earlier.get().destination()).receive(earlier.get());
    }
    if (own != null) {
      // It is that of an attempt which has lost a race.
      own.discard();
      own = null;
    }
  }

  /** The table is there after any load that names it, so that a query of it cannot fail. */
  void afterPlanning() throws IOException {
    if (table.isPresent()) {
      table.get().createIfAbsent();
    }
  }

  void beforeCommit(Transaction transaction, Screening screening) throws IOException {
    if (screening.hasRejects()) {
      own = Outbox.write(session, transaction, table.get().name(), screening.rejects());
    } else if (hasEarlier) {
      Outbox.forget(transaction);
    }
  }

  void afterCommit() throws IOException {
    if (own != null) {
      table.get().receive(own);
    }
  }
}
