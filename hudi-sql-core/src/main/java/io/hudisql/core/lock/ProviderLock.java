package io.hudisql.core.lock;

import java.util.concurrent.TimeUnit;
import org.apache.hudi.client.transaction.lock.LockManager;

/** One of Hudi's lock providers, shared with Hudi's own writers. */
final class ProviderLock implements ProcessLock {
  private static final long TRY_MILLIS = 1000;
  private static final long PAUSE_MILLIS = 50;

  private final LockManager manager;

  ProviderLock(LockManager manager) {
    this.manager = manager;
  }

  /** Asks the provider itself, since the manager sleeps five seconds after each refusal. */
  @Override
  public boolean tryLock(long waitNanos) throws InterruptedException {
    long start = System.nanoTime();
    boolean acquired = false;
    try {
      do {
        long left = TimeUnit.NANOSECONDS.toMillis(waitNanos - (System.nanoTime() - start));
        acquired =
            manager.getLockProvider().tryLock(Math.max(left, TRY_MILLIS), TimeUnit.MILLISECONDS);
        if (!acquired) {
          Thread.sleep(PAUSE_MILLIS);
        }
      } while (!acquired && System.nanoTime() - start < waitNanos);
      return acquired;
    } finally {
      if (!acquired) {
        manager.close();
      }
    }
  }

  @Override
  public void unlock() {
    try {
      manager.getLockProvider().unlock();
    } finally {
      manager.close();
    }
  }
}
