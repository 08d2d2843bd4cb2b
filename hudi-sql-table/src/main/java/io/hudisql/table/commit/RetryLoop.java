package io.hudisql.table.commit;

import io.hudisql.table.definition.Succession;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.protocol.HoldLost;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.snapshot.TableSnapshot;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement's attempts until one commits, which makes statements on a table serializable.
 */
public abstract class RetryLoop<S extends TableSnapshot, T extends TableTransaction> {
  private static final int ATTEMPTS = 8;

  private final StoredTable<S> table;
  private final TableLock lock;
  private final int firstLockedAttempt;
  private @Nullable S unused;
  private int retries;

  /**
   * @param first what the first attempt starts from, unless that holds the lock
   * @param firstLockedAttempt from this one on the lock is held throughout
   */
  protected RetryLoop(StoredTable<S> table, S first, TableLock lock, int firstLockedAttempt) {
    this.table = table;
    this.unused = first;
    this.lock = lock;
    this.firstLockedAttempt = firstLockedAttempt;
  }

  protected abstract T open(S snapshot, String statement) throws IOException;

  protected final void forgetFirstSnapshot() {
    unused = null;
  }

  public final <R> R run(String statement, Attempt<T, R> attempt) throws IOException {
    for (int number = 1; ; number++) {
      try {
        return number < firstLockedAttempt
            ? runOnce(statement, attempt)
            : runLocked(statement, attempt);
      } catch (LostRace | HoldLost lost) {
        if (number == ATTEMPTS) {
          throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
              table.name(), String.valueOf(lost.getMessage()));
        }
        retries++;
      }
    }
  }

  /** Runs one attempt while no other writer can commit. */
  public final <R> R runLocked(String statement, Attempt<T, R> attempt) throws IOException {
    unused = null;
    return lock.holding(() -> runOnce(statement, attempt));
  }

  private <R> R runOnce(String statement, Attempt<T, R> attempt) throws IOException {
    S remembered = unused;
    unused = null;
    S snapshot = remembered == null ? table.latest() : remembered;
    Succession.checkCurrent(snapshot.definition());
    try (T transaction = open(snapshot, statement)) {
      R result;
      try {
        result = attempt.run(transaction);
      } catch (Exception failure) {
        if (remembered != null && HudiSqlException.within(failure).isPresent()) {
          checkWasCurrent(remembered, transaction);
        }
        throw failure;
      }
      if (remembered != null) {
        checkWasCurrent(remembered, transaction);
      }
      return result;
    }
  }

  /**
   * A first attempt starts from what the process remembers. A commit finds out if that was out of
   * date; an outcome without one must look.
   */
  private void checkWasCurrent(S remembered, T transaction) {
    if (!transaction.hasBegun()) {
      // That takes back an instant that was begun early.
      transaction.close();
      if (!table.latest().isLike(remembered)) {
        throw new LostRace("it began on an earlier version");
      }
    }
  }

  public final TableLock lock() {
    return lock;
  }

  public final int retries() {
    return retries;
  }

  /** One try at a statement, on the transaction's snapshot. */
  public interface Attempt<T, R> {
    R run(T transaction) throws IOException;
  }
}
