package io.hudisql.core.lock;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Excludes the other threads of this process and, through a provider, other processes. Reentrant.
 */
public final class TableLock {
  private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);
  private static final Cache<String, ReentrantLock> BY_LOCATION =
      Caffeine.newBuilder().weakValues().build();
  // Long, because a statement that keeps losing races runs with the lock held.
  private static final long DEFAULT_WAIT_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final TableDefinition table;
  private final ReentrantLock threads;
  private final ProcessLock processes;
  private long waitedNanos;

  public TableLock(TableDefinition table, ProcessLock processes) {
    this.table = table;
    this.processes = processes;
    this.threads =
        Objects.requireNonNull(
            BY_LOCATION.get(table.location(), location -> new ReentrantLock(true)));
  }

  public Held acquire() throws IOException {
    long start = System.nanoTime();
    long limit =
        TimeUnit.MILLISECONDS.toNanos(
            table.settings().number("hoodie.write.lock.wait_time_ms", DEFAULT_WAIT_MILLIS, 0));
    boolean acquired = false;
    try {
      if (threads.tryLock(limit, TimeUnit.NANOSECONDS)) {
        try {
          acquired =
              threads.getHoldCount() > 1 || processes.tryLock(limit - (System.nanoTime() - start));
        } finally {
          if (!acquired) {
            threads.unlock();
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the lock of " + table.name());
    }
    waitedNanos += System.nanoTime() - start;
    if (!acquired) {
      throw ErrorClass.HUDI_LOCK_TIMEOUT.with(table.name(), TimeUnit.NANOSECONDS.toSeconds(limit));
    }
    return this::release;
  }

  /** Runs {@code work} with the lock held. */
  public <T> T holding(Work<T> work) throws IOException {
    Held held = acquire();
    try {
      return work.run();
    } finally {
      held.close();
    }
  }

  private void release() {
    try {
      if (threads.getHoldCount() == 1) {
        processes.unlock();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not release the lock of {}; it ends with this process", table.name(), e);
    } finally {
      threads.unlock();
    }
  }

  public long waitedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(waitedNanos);
  }

  /** The lock, until closed. */
  public interface Held extends AutoCloseable {
    @Override
    void close();
  }

  /** Something to do under the lock. */
  public interface Work<T> {
    T run() throws IOException;
  }
}
