package io.hudisql.core.commit;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.error.HudiSqlException;
import io.hudisql.core.lock.TableLock;
import io.hudisql.core.protocol.HoldLost;
import io.hudisql.core.service.DriverEngine;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.Succession;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement's attempts until one commits, which makes statements on a table serializable.
 */
public final class Transactions {
  private static final int ATTEMPTS = 8;

  /**
   * From this attempt on the lock is held throughout, so short statements cannot starve a long one.
   */
  private static final int FIRST_LOCKED_ATTEMPT = 3;

  private final TableHandle handle;
  private final TableLock lock;
  private final HudiEngine engine;
  private @Nullable Snapshot unused;
  private int retries;

  /**
   * @param executors the engine for indexes that take reading rows to keep
   */
  public Transactions(TableHandle handle, Supplier<HudiEngine> executors) {
    Snapshot first = handle.recent();
    TableDefinition table = first.definition();
    TableFeatures.checkWritable(table);
    Succession.checkCurrent(table);
    this.handle = handle;
    this.lock = lockOf(first);
    this.engine = DriverEngine.suits(table) ? new DriverEngine(handle.conf()) : executors.get();
    this.unused = first;
  }

  public static TableLock lockOf(Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    return new TableLock(snapshot, () -> HudiConfigs.forLock(table));
  }

  /**
   * Makes the next attempt take a new snapshot, as it must once the caller has waited or written.
   */
  public Transactions refreshed() {
    unused = null;
    return this;
  }

  public <T> T run(String statement, Attempt<T> attempt) throws IOException {
    for (int number = 1; ; number++) {
      try {
        return number < FIRST_LOCKED_ATTEMPT
            ? runOnce(statement, attempt)
            : runLocked(statement, attempt);
      } catch (LostRace | HoldLost lost) {
        if (number == ATTEMPTS) {
          throw ErrorClass.HUDI_CONCURRENT_CHANGE.with(
              handle.name(), String.valueOf(lost.getMessage()));
        }
        retries++;
      }
    }
  }

  /** Runs one attempt while no other writer can commit. */
  public <T> T runLocked(String statement, Attempt<T> attempt) throws IOException {
    unused = null;
    return lock.holding(() -> runOnce(statement, attempt));
  }

  private <T> T runOnce(String statement, Attempt<T> attempt) throws IOException {
    Snapshot remembered = unused;
    unused = null;
    Snapshot snapshot = remembered == null ? handle.latest() : remembered;
    Succession.checkCurrent(snapshot.definition());
    try (Transaction transaction = new Transaction(snapshot, statement, lock, engine)) {
      T result;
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
  private void checkWasCurrent(Snapshot remembered, Transaction transaction) {
    if (!transaction.hasBegun()) {
      // That takes back an instant that was begun early.
      transaction.close();
      if (!handle.latest().isLike(remembered)) {
        throw new LostRace("it began on an earlier version");
      }
    }
  }

  public TableHandle handle() {
    return handle;
  }

  public TableLock lock() {
    return lock;
  }

  public HudiEngine engine() {
    return engine;
  }

  public int retries() {
    return retries;
  }

  /** One try at a statement, on the transaction's snapshot. */
  public interface Attempt<T> {
    T run(Transaction transaction) throws IOException;
  }
}
