package io.hudisql.core.lock;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Excludes the other threads of this process and, through a provider, other processes. Reentrant.
 */
public final class TableLock {
  private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);
  private static final Cache<String, Shared> BY_LOCATION =
      Caffeine.newBuilder().weakValues().build();
  // Long, because a statement that keeps losing races runs with the lock held.
  private static final long DEFAULT_WAIT_MILLIS = TimeUnit.HOURS.toMillis(1);

  private final TableDefinition table;
  private final Shared shared;
  private final ReentrantLock threads;
  private final List<ProcessLock> processes;
  private long waitedNanos;

  /**
   * @param config the settings for the user's lock provider
   */
  public TableLock(
      HoodieTableMetaClient client, TableDefinition table, Supplier<HoodieWriteConfig> config) {
    this.table = table;
    this.processes = ProcessLocks.of(client, table, config);
    this.shared =
        Objects.requireNonNull(BY_LOCATION.get(table.location(), location -> new Shared()));
    this.threads = shared.threads;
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
          acquired = threads.getHoldCount() > 1 || lockProcesses(start + limit);
        } finally {
          if (!acquired) {
            release();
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

  private boolean lockProcesses(long deadline) throws IOException, InterruptedException {
    for (ProcessLock lock : processes) {
      if (!lock.tryLock(deadline - System.nanoTime())) {
        return false;
      }
      shared.held.push(lock);
    }
    return true;
  }

  /** Whether the lock that this thread took is still its own. A lease or a session can run out. */
  public boolean isStillHeld() {
    try {
      for (ProcessLock lock : shared.held) {
        if (!lock.isStillHeld()) {
          return false;
        }
      }
      return true;
    } catch (IOException | HoodieException e) {
      LOG.warn("Could not confirm the lock of {}", table.name(), e);
      return false;
    }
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
    // An interrupted thread cannot reach a lock's server.
    boolean interrupted = Thread.interrupted();
    try {
      while (threads.getHoldCount() == 1 && !shared.held.isEmpty()) {
        try {
          shared.held.pop().unlock();
        } catch (IOException | RuntimeException e) {
          LOG.warn("Could not release a lock of {}", table.name(), e);
        }
      }
    } finally {
      threads.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public long waitedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(waitedNanos);
  }

  /** One for each table in a process. Only the thread that holds the first touches the second. */
  private static final class Shared {
    final ReentrantLock threads = new ReentrantLock(true);
    final Deque<ProcessLock> held = new ArrayDeque<>();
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
