package io.hudisql.spark.command;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.LostRace;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.error.HudiSqlException;
import io.hudisql.core.timeline.PendingServices;
import io.hudisql.spark.stage.Staged;
import io.hudisql.spark.write.AwaitsCompaction;
import io.hudisql.spark.write.NeedsCompaction;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;

/** Tells the failures of an attempt that call for another. */
final class Retries {
  private Retries() {}

  /** Throws {@link LostRace} for a failure that a new attempt would not meet. */
  static void askIfWorthwhile(Throwable failure, Transaction transaction, Compaction compaction)
      throws IOException {
    if (transaction.version().isPresent() || HudiSqlException.within(failure).isPresent()) {
      return;
    }
    if (failure instanceof NeedsCompaction) {
      transaction.close();
      ((NeedsCompaction) failure).compactWith(compaction);
      throw new LostRace("its files needed a compaction");
    }
    if (Staged.wasLost(failure)) {
      throw new LostRace("executors that held its rows were lost");
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof AwaitsCompaction) {
        transaction.close();
        compaction.execute(
            Objects.requireNonNull(
                new PendingServices(transaction.snapshot().metaClient())
                    .compactions()
                    .get(((AwaitsCompaction) cause).group())));
        throw new LostRace("its files awaited a compaction");
      }
      if (cause instanceof FileNotFoundException) {
        // Other writers may have cleaned its snapshot away, or rolled it back.
        transaction.checkStillCurrent();
      }
    }
  }
}
