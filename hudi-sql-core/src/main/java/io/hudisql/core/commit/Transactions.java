package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.lock.ProviderLock;
import io.hudisql.core.service.DriverEngine;
import io.hudisql.core.service.HudiConfigs;
import io.hudisql.core.service.HudiEngine;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.table.commit.RetryLoop;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.lock.TableLock;
import java.io.IOException;
import java.util.function.Supplier;

/** A statement's transactions on a table, by Hudi 1.x. */
public final class Transactions extends RetryLoop<Snapshot, Transaction> {

  /** So that short statements cannot starve a long one. */
  private static final int FIRST_LOCKED_ATTEMPT = 3;

  private final TableHandle handle;
  private final HudiEngine engine;
  private final IcebergEngine iceberg;

  /**
   * @param executors the engine for indexes that take reading rows to keep
   */
  public Transactions(TableHandle handle, Supplier<HudiEngine> executors, IcebergEngine iceberg) {
    this(handle, writable(handle.recent()), executors, iceberg);
  }

  private Transactions(
      TableHandle handle, Snapshot first, Supplier<HudiEngine> executors, IcebergEngine iceberg) {
    super(handle, first, lockOf(first), FIRST_LOCKED_ATTEMPT);
    this.handle = handle;
    this.iceberg = iceberg;
    this.engine =
        DriverEngine.suits(first.definition()) ? new DriverEngine(handle.conf()) : executors.get();
  }

  private static Snapshot writable(Snapshot snapshot) {
    TableFeatures.checkWritable(snapshot.definition());
    Succession.checkCurrent(snapshot.definition());
    return snapshot;
  }

  @Override
  protected Transaction open(Snapshot snapshot, String statement) throws IOException {
    return new Transaction(snapshot, statement, lock(), engine, iceberg);
  }

  public static TableLock lockOf(Snapshot snapshot) {
    return new TableLock(
        snapshot,
        () -> new ProviderLock(HudiConfigs.forLock(snapshot.definition()), snapshot.metaClient()));
  }

  /**
   * Makes the next attempt take a new snapshot, as it must once the caller has waited or written.
   */
  public Transactions refreshed() {
    forgetFirstSnapshot();
    return this;
  }

  public TableHandle handle() {
    return handle;
  }

  public HudiEngine engine() {
    return engine;
  }
}
