package io.hudisql.core.commit;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.lock.TableLock;
import io.hudisql.core.service.DriverEngine;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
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
    Snapshot first = handle.latest();
    TableDefinition table = first.definition();
    TableFeatures.checkWritable(table);
    this.handle = handle;
    this.lock = lockOf(first);
    this.engine = DriverEngine.suits(table) ? new DriverEngine(handle.conf()) : executors.get();
    this.unused = first;
  }

  public static TableLock lockOf(Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    return new TableLock(snapshot.metaClient(), table, () -> HudiConfigs.forLock(table));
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
      } catch (LostRace lost) {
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
    Snapshot snapshot = unused == null ? handle.latest() : unused;
    unused = null;
    try (Transaction transaction = new Transaction(snapshot, statement, lock, engine)) {
      return attempt.run(transaction);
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
