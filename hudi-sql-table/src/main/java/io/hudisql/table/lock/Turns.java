package io.hudisql.table.lock;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.lock.TableLock.Held;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.HoldLost;
import io.hudisql.table.protocol.TableStore;
import io.hudisql.table.protocol.Writer;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.storage.BegunUploads;
import io.hudisql.table.storage.Interrupts;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.exception.HoodieException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Excludes the other threads of this process, and Hudi's own writers if there is a provider. */
final class Turns {
  private static final Logger LOG = LoggerFactory.getLogger(Turns.class);

  /** One for each table while it is in use, and beyond that while there is memory. */
  private static final Cache<String, Shared> BY_LOCATION =
      Caffeine.newBuilder().softValues().build();

  final Shared shared;
  final TableStore store;
  private final String table;
  private final long mostWaitMillis;
  private final @Nullable ExternalLock provider;
  private long waitedMillis;

  Turns(
      StoredTable<?> handle, FileSystem files, Settings settings, @Nullable ExternalLock provider) {
    Path folder = new Path(handle.location());
    this.provider = provider;
    table = handle.name();
    mostWaitMillis = settings.number(Setting.LOCK_WAIT);
    shared = Objects.requireNonNull(BY_LOCATION.get(folder.toString(), unused -> new Shared()));
    store = new TableStore(files, folder, shared.uploads);
  }

  Held take(long deadline) throws IOException {
    long start = store.millis();
    try {
      checkInTime(shared.threads.tryLock(deadline - start, TimeUnit.MILLISECONDS));
      ExternalLock own = shared.provider == null ? provider : null;
      try {
        if (own != null) {
          checkInTime(own.tryLock(TimeUnit.MILLISECONDS.toNanos(deadline - store.millis())));
          shared.provider = own;
        }
      } catch (IOException | InterruptedException | RuntimeException | Error failure) {
        shared.threads.unlock();
        throw failure;
      }
      return () -> end(own);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for the lock of " + table);
    } finally {
      waitedMillis += store.millis() - start;
    }
  }

  private void end(@Nullable ExternalLock own) {
    try {
      if (own != null) {
        shared.provider = null;
        // An interrupted thread cannot reach a lock's server.
        Interrupts.despite(own::unlock);
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not release a lock of {}", table, e);
    } finally {
      if (shared.threads.getHoldCount() == 1) {
        if (!shared.entryFollows) {
          shared.uploads.abortAll();
        }
        shared.entryFollows = false;
      }
      shared.threads.unlock();
    }
  }

  /** Whether it is this thread's turn. */
  boolean isTaken() {
    return shared.threads.isHeldByCurrentThread();
  }

  /** Takes the steps only if it is nobody's turn, and keeps none of Hudi's writers waiting. */
  <E extends Exception> void ifFree(Interrupts.Steps<E> steps) throws E {
    if (!isTaken() && shared.threads.tryLock()) {
      try {
        steps.run();
      } finally {
        shared.threads.unlock();
      }
    }
  }

  /** If it is somebody's turn, the end of that does it. */
  void abortUploads() {
    ifFree(shared.uploads::abortAll);
  }

  long deadline() {
    return store.millis() + mostWaitMillis;
  }

  void checkInTime(boolean inTime) {
    if (!inTime) {
      throw ErrorClass.HUDI_LOCK_TIMEOUT.with(
          table, TimeUnit.MILLISECONDS.toSeconds(mostWaitMillis));
    }
  }

  void confirmProvider() throws HoldLost {
    try {
      if (shared.provider == null || shared.provider.isStillHeld()) {
        return;
      }
    } catch (IOException | HoodieException e) {
      LOG.warn("Could not confirm the lock of {}", table, e);
    }
    throw new HoldLost();
  }

  /** Counts the time before each proposal as waited for other writers. */
  CommitLog.Proposer countingWaits(CommitLog.Proposer proposer) {
    long[] asked = {store.millis()};
    return undisturbed -> {
      waitedMillis += store.millis() - asked[0];
      Entry entry = proposer.propose(undisturbed);
      asked[0] = store.millis();
      return entry;
    };
  }

  long waitedMillis() {
    return waitedMillis;
  }

  boolean hasProvider() {
    return provider != null;
  }

  /** Only the thread that holds the first touches the others. */
  static final class Shared {
    private final ReentrantLock threads = new ReentrantLock(true);
    final Writer writer = new Writer(new SecureRandom());
    private final BegunUploads uploads = new BegunUploads();
    @Nullable ExternalLock provider;
    @Nullable Hold hold;

    /** Whether another turn follows at once, and needs the uploads that this one has begun. */
    boolean entryFollows;
  }
}
