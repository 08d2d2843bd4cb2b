package io.hudisql.spark.command;

import io.hudisql.core.commit.Transaction;
import io.hudisql.planner.stage.Staged;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.error.HudiSqlException;
import java.io.FileNotFoundException;
import java.io.IOException;

/** Tells the failures of an attempt that call for another. */
final class Retries {
  private Retries() {}

  /** Throws {@link LostRace} for a failure that a new attempt would not meet. */
  static void askIfWorthwhile(Throwable failure, Transaction transaction) throws IOException {
    if (transaction.version().isPresent() || HudiSqlException.within(failure).isPresent()) {
      return;
    }
    if (Staged.wasLost(failure)) {
      throw new LostRace("executors that held its rows were lost");
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof FileNotFoundException) {
        // Other writers may have cleaned its snapshot away, or rolled it back.
        transaction.checkStillCurrent();
      }
    }
  }
}
