package io.hudisql.spark2.write;

import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.commit.RetryLoop;

/** A statement's transactions on a table, by Hudi 0.11. */
public final class Hudi0Transactions extends RetryLoop<Hudi0Snapshot, Hudi0Transaction> {
  /** Hudi 0.11 orders commits by when they began, so every attempt holds the lock throughout. */
  private static final int FIRST_LOCKED_ATTEMPT = 1;

  public Hudi0Transactions(Hudi0Snapshot first) {
    super(first.handle(), first, first.lock(), FIRST_LOCKED_ATTEMPT);
  }

  @Override
  protected Hudi0Transaction open(Hudi0Snapshot snapshot, String statement) {
    return new Hudi0Transaction(snapshot, lock());
  }
}
