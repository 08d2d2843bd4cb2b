package io.hudisql.core.lock;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.protocol.CommitLog;
import io.hudisql.core.protocol.Entry;
import io.hudisql.core.protocol.HoldLost;
import io.hudisql.core.protocol.TableStore;
import io.hudisql.core.protocol.Undecided;
import io.hudisql.core.protocol.Writer;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.storage.BegunUploads;
import io.hudisql.core.storage.Interrupts;
import io.hudisql.core.storage.MetaFiles;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way to change a table, one writer at a time: by one entry of its {@link CommitLog}, or by
 * holding the table for work of many steps. Reentrant.
 */
public final class TableLock {
  private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);

  /** One for each table while it is in use, and beyond that while there is memory. */
  private static final Cache<String, Shared> BY_LOCATION =
      Caffeine.newBuilder().softValues().build();

  private static final int BEATS_MISSED = 5;
  private static final int MOST_PROPOSALS = 3;

  private final TableHandle handle;
  private final Settings settings;
  private final @Nullable ProviderLock provider;
  private final Path folder;
  private final FileSystem files;
  private final Shared shared;
  private final TableStore store;
  private final CommitLog log;
  private long waitedMillis;

  /**
   * The lock of a table that exists.
   *
   * @param config the settings for the user's lock provider
   */
  public TableLock(Snapshot table, Supplier<HoodieWriteConfig> config) {
    this(
        table.handle(),
        Storage.fileSystem(table.metaClient()),
        table.definition().settings(),
        table
                .definition()
                .settings()
                .text(Setting.LOCK_PROVIDER)
                .filter(TableLock::locks)
                .isPresent()
            ? new ProviderLock(config.get(), table.metaClient())
            : null);
  }

  /** The lock of a folder that is to become a table. */
  public TableLock(TableHandle handle) throws IOException {
    this(handle, handle.files(), Settings.of(Collections.emptyMap(), handle.userSettings()), null);
  }

  private TableLock(
      TableHandle handle, FileSystem files, Settings settings, @Nullable ProviderLock provider) {
    this.handle = handle;
    this.files = files;
    this.settings = settings;
    this.provider = provider;
    folder = new Path(handle.location());
    shared = Objects.requireNonNull(BY_LOCATION.get(folder.toString(), unused -> new Shared()));
    store = new TableStore(files, folder, shared.uploads);
    log = new CommitLog(store, shared.writer, patienceMillis());
  }

  /** A quarter of the heartbeat's interval, since others stand still for so long. */
  private long patienceMillis() {
    return settings.number(Setting.HEARTBEAT_INTERVAL) / 4;
  }

  private static boolean locks(String provider) {
    return !provider.endsWith(".NoopLockProvider");
  }

  /**
   * Decides and publishes one entry. The proposer is told that it is undisturbed only if {@link
   * TableHandle#recent} shows all that our writers have done, and no others are expected.
   */
  public void append(CommitLog.Proposer proposer) throws IOException {
    int[] proposals = {0};
    try {
      appendOnce(
          undisturbed -> {
            if (++proposals[0] > MOST_PROPOSALS && shared.hold == null) {
              throw new Outrun();
            }
            return proposer.propose(undisturbed);
          });
    } catch (Outrun byQuickerWriters) {
      // A hold's entry takes no time to make, so it wins sooner or later.
      try (Held held = acquire()) {
        appendOnce(proposer);
      }
    }
  }

  private void appendOnce(CommitLog.Proposer proposer) throws IOException {
    Entry[] latest = new Entry[1];
    long deadline = deadline();
    try (Held turn = takeTurn(deadline)) {
      Hold hold = shared.hold;
      boolean known = shared.provider == null && (hold == null || hold.knowsTable());
      CommitLog.Proposer checked =
          undisturbed -> {
            latest[0] = proposer.propose(undisturbed && known);
            confirmProvider();
            return latest[0];
          };
      enter(checked, false, deadline);
      if (hold != null) {
        log.expectEntry();
      }
      if (hold == null || hold.knowsTable()) {
        MetaFiles.add(folder, log.lastPath(), latest[0].files());
      } else {
        MetaFiles.distrust(folder);
      }
    } catch (Undecided failure) {
      MetaFiles.distrust(folder);
      throw failure;
    }
  }

  /** A table's first entry raises its format, which keeps out the releases that know no log. */
  private void enter(CommitLog.Proposer proposer, boolean holds, long deadline) throws IOException {
    if (shared.hold == null) {
      log.expectLast(MetaFiles.recent(folder).map(MetaFiles::lastOfLog).orElse(""));
    }
    long[] asked = {store.millis()};
    boolean[] first = {false};
    CommitLog.Proposer own =
        undisturbed -> {
          waitedMillis += store.millis() - asked[0];
          first[0] = log.isEmpty();
          Entry entry = first[0] ? raisedFormat() : proposer.propose(undisturbed);
          asked[0] = store.millis();
          return entry;
        };
    checkInTime(holds ? log.hold(own, deadline) : log.append(own, deadline));
    if (first[0]) {
      MetaFiles.distrust(folder);
      FormerLock.awaitFree(files, folder);
      if (!holds) {
        enter(undisturbed -> proposer.propose(false), false, deadline);
      }
    }
  }

  private Entry raisedFormat() throws IOException {
    HoodieTableMetaClient table = handle.open();
    return new Entry().then(StoredSettings.nextFile(table, StoredSettings.read(table)));
  }

  /** Runs {@code work} while other writers wait. */
  public <T> T holding(Work<T> work) throws IOException {
    try (Held held = acquire()) {
      return work.run();
    }
  }

  public Held acquire() throws IOException {
    long deadline = deadline();
    return hold(
        deadline,
        () -> {
          enter(undisturbed -> new Entry(), true, deadline);
          return false;
        });
  }

  /**
   * Holds a folder that is to become a table.
   *
   * @param mayHaveLog false if the folder has just been found missing
   * @param creation gives the table's first files, or none, and fails if the folder is taken
   */
  public Held acquireNew(boolean mayHaveLog, CommitLog.Proposer creation) throws IOException {
    long deadline = deadline();
    return hold(
        deadline,
        () -> {
          Entry[] latest = new Entry[1];
          log.forget();
          if (!mayHaveLog) {
            log.expectEmpty();
          }
          checkInTime(log.hold(unused -> latest[0] = creation.propose(log.isEmpty()), deadline));
          MetaFiles.distrust(folder);
          MetaFiles.add(folder, log.lastPath(), latest[0].files());
          return !latest[0].files().isEmpty();
        });
  }

  /**
   * Starts a hold unless this thread has one.
   *
   * @param begin enters it in the log, and says whether that made the table
   */
  private Held hold(long deadline, Work<Boolean> begin) throws IOException {
    Held turn = takeTurn(deadline);
    if (shared.hold != null) {
      return turn;
    }
    Held whole =
        () -> {
          try {
            Interrupts.despite(this::release);
          } finally {
            turn.close();
          }
        };
    try {
      boolean madeTable = begin.run();
      shared.hold = new Hold(files, folder, log, patienceMillis() / BEATS_MISSED, madeTable);
      // Entries hold statistics of rows, which must not outlast an erasure.
      log.sweep();
      log.expectEntry();
      return whole;
    } catch (IOException | RuntimeException | Error failure) {
      whole.close();
      throw failure;
    }
  }

  private void release() {
    Hold hold = shared.hold;
    shared.hold = null;
    try {
      if (hold != null) {
        hold.end();
      }
      log.release();
    } catch (IOException | RuntimeException | FSError e) {
      LOG.warn("Could not release {}; other writers will go on shortly", handle.name(), e);
    }
  }

  /** Ends the hold on a folder that is about to be emptied, log and all. */
  public void abandon() {
    Objects.requireNonNull(shared.hold).end();
    shared.hold = null;
    log.forget();
    MetaFiles.distrust(folder);
  }

  /** Waits until no other writer holds the table, and writes nothing. */
  public void awaitRelease() throws IOException {
    try (Held turn = takeTurn(deadline())) {
      log.awaitRelease();
    }
  }

  /** Excludes the other threads of this process, and Hudi's own writers if there is a provider. */
  private Held takeTurn(long deadline) throws IOException {
    long start = store.millis();
    try {
      checkInTime(shared.threads.tryLock(deadline - start, TimeUnit.MILLISECONDS));
      ProviderLock own = shared.provider == null ? provider : null;
      try {
        if (own != null) {
          checkInTime(own.tryLock(TimeUnit.MILLISECONDS.toNanos(deadline - store.millis())));
          shared.provider = own;
        }
      } catch (IOException | InterruptedException | RuntimeException | Error failure) {
        shared.threads.unlock();
        throw failure;
      }
      return () -> endTurn(own);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(
          "Interrupted while waiting for the lock of " + handle.name());
    } finally {
      waitedMillis += store.millis() - start;
    }
  }

  private void endTurn(@Nullable ProviderLock own) {
    try {
      if (own != null) {
        shared.provider = null;
        // An interrupted thread cannot reach a lock's server.
        Interrupts.despite(own::unlock);
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not release a lock of {}", handle.name(), e);
    } finally {
      if (shared.threads.getHoldCount() == 1) {
        shared.uploads.abortAll();
      }
      shared.threads.unlock();
    }
  }

  private long deadline() {
    return store.millis() + settings.number(Setting.LOCK_WAIT);
  }

  private void checkInTime(boolean inTime) {
    if (!inTime) {
      throw ErrorClass.HUDI_LOCK_TIMEOUT.with(
          handle.name(), TimeUnit.MILLISECONDS.toSeconds(settings.number(Setting.LOCK_WAIT)));
    }
  }

  /** For the holder: fails with {@link HoldLost} if another writer has gone on without it. */
  public void confirm() throws IOException {
    confirmProvider();
    Objects.requireNonNull(shared.hold).check();
  }

  private void confirmProvider() throws HoldLost {
    try {
      if (shared.provider == null || shared.provider.isStillHeld()) {
        return;
      }
    } catch (IOException | HoodieException e) {
      LOG.warn("Could not confirm the lock of {}", handle.name(), e);
    }
    throw new HoldLost();
  }

  /** For a proposer: whether this hold has made the table, so that nobody else knows of it yet. */
  public boolean hasMadeTable() {
    return shared.hold != null && shared.hold.knowsTable();
  }

  /** Whether Hudi's own writers are expected beside ours. */
  public boolean hasProvider() {
    return provider != null;
  }

  /** Whether so many entries have gathered that a hold is due, which sweeps them away. */
  public boolean needsSweep() {
    return log.needsSweep();
  }

  /** For a proposer: the instant that its own must follow, even if it has left the timeline. */
  public String latestTime() {
    return log.latestTime();
  }

  public long waitedMillis() {
    return waitedMillis;
  }

  /** Only the thread that holds the first touches the others. */
  private static final class Shared {
    final ReentrantLock threads = new ReentrantLock(true);
    final Writer writer = new Writer(new SecureRandom());
    final BegunUploads uploads = new BegunUploads();
    @Nullable ProviderLock provider;
    @Nullable Hold hold;
  }

  /** Other writers keep appending while this one makes its entry. */
  private static final class Outrun extends IOException {
    private static final long serialVersionUID = 1L;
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
