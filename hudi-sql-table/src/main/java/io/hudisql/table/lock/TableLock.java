package io.hudisql.table.lock;

import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.library.Libraries;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.HoldLost;
import io.hudisql.table.protocol.Undecided;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.snapshot.TableSnapshot;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.Requests;
import io.hudisql.table.storage.Requests.Reply;
import java.io.IOException;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The way to change a table, one writer at a time: by one entry of its {@link CommitLog}, or by
 * holding the table for work of many steps. Reentrant.
 */
public final class TableLock {
  private static final int MOST_PROPOSALS = 3;

  private final StoredTable<?> handle;
  private final Path folder;
  private final FileSystem files;
  private final Turns turns;
  private final Turns.Shared shared;
  private final Holds holds;
  private final CommitLog log;

  /**
   * The lock of a table that exists.
   *
   * @param provider the user's lock provider, if the settings name one
   */
  public TableLock(TableSnapshot table, Supplier<ExternalLock> provider) {
    this(
        table.handle(),
        Libraries.IN_USE.fileSystem(table.metaClient()),
        table.definition().settings(),
        table
                .definition()
                .settings()
                .text(Setting.LOCK_PROVIDER)
                .filter(TableLock::locks)
                .isPresent()
            ? provider.get()
            : null);
  }

  /** The lock of a folder that is to become a table. */
  public TableLock(StoredTable<?> handle) throws IOException {
    this(handle, handle.files(), Settings.of(Collections.emptyMap(), handle.userSettings()), null);
  }

  private TableLock(
      StoredTable<?> handle, FileSystem files, Settings settings, @Nullable ExternalLock provider) {
    this.handle = handle;
    this.files = files;
    folder = new Path(handle.location());
    turns = new Turns(handle, files, settings, provider);
    shared = turns.shared;
    // A quarter of the heartbeat's interval, since others stand still for so long.
    long patienceMillis = settings.number(Setting.HEARTBEAT_INTERVAL) / 4;
    log = new CommitLog(turns.store, shared.writer, patienceMillis);
    holds = new Holds(files, folder, turns, log, patienceMillis);
  }

  private static boolean locks(String provider) {
    return !provider.endsWith(".NoopLockProvider");
  }

  /**
   * Decides and publishes one entry. The proposer is told that it is undisturbed only if {@link
   * MetaFiles#recent} shows all that our writers have done, and no others are expected.
   */
  public void append(CommitLog.Proposer proposer) throws IOException {
    try {
      appendOnce(untilOutrun(proposer), turns.deadline());
    } catch (Outrun byQuickerWriters) {
      // A hold's entry takes no time to make, so it wins sooner or later.
      try (Held held = acquire()) {
        appendOnce(proposer, turns.deadline());
      }
    }
  }

  /**
   * Appends on another thread, unless that would mean waiting for a holder. The caller makes no
   * other use of the lock until it has the reply.
   *
   * @param then gives the reply if the entry is in
   */
  public <T> Reply<Optional<T>> appendMeanwhile(CommitLog.Proposer proposer, Supplier<T> then)
      throws IOException {
    Hold own = turns.isTaken() ? shared.hold : null;
    return Requests.send(
        () -> appendAtOnce(proposer, own) ? Optional.of(then.get()) : Optional.empty());
  }

  private boolean appendAtOnce(CommitLog.Proposer proposer, @Nullable Hold callers)
      throws IOException {
    if (callers != null) {
      // On the caller's turn, and not while its fence uses the log.
      synchronized (callers) {
        appendInTurn(proposer, turns.deadline());
      }
      return true;
    }
    try {
      appendOnce(untilOutrun(proposer), turns.store.millis());
      return true;
    } catch (Outrun byQuickerWriters) {
      return false;
    } catch (HudiSqlException failure) {
      if (failure.errorClass() != ErrorClass.HUDI_LOCK_TIMEOUT) {
        throw failure;
      }
      return false;
    }
  }

  private CommitLog.Proposer untilOutrun(CommitLog.Proposer proposer) {
    int[] proposals = {0};
    return undisturbed -> {
      if (++proposals[0] > MOST_PROPOSALS && shared.hold == null) {
        throw new Outrun();
      }
      return proposer.propose(undisturbed);
    };
  }

  /** Begins the upload of the next entry. Closing gives it up if no entry has come. */
  public Held expectEntry() throws IOException {
    turns.ifFree(log::expectEntry);
    return turns::abortUploads;
  }

  private void appendOnce(CommitLog.Proposer proposer, long deadline) throws IOException {
    try (Held turn = turns.take(deadline)) {
      appendInTurn(proposer, deadline);
    }
  }

  private void appendInTurn(CommitLog.Proposer proposer, long deadline) throws IOException {
    Entry[] latest = new Entry[1];
    try {
      Hold hold = shared.hold;
      boolean known = shared.provider == null && (hold == null || hold.knowsTable());
      CommitLog.Proposer checked =
          undisturbed -> {
            latest[0] = proposer.propose(undisturbed && known);
            turns.confirmProvider();
            if (undisturbed) {
              turns.store.sendAhead(latest[0].harmless());
            }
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

  private void enter(CommitLog.Proposer proposer, boolean holding, long deadline)
      throws IOException {
    if (shared.hold == null) {
      log.expectLast(MetaFiles.recent(folder).map(MetaFiles::lastOfLog).orElse(""));
    }
    FormatRaise raise = new FormatRaise(handle, files, log);
    CommitLog.Proposer own = turns.countingWaits(raise.before(proposer));
    turns.checkInTime(holding ? log.hold(own, deadline) : log.append(own, deadline));
    if (raise.finish() && !holding) {
      enter(undisturbed -> proposer.propose(false), false, deadline);
    }
  }

  /** Runs {@code work} while other writers wait. */
  public <T> T holding(Work<T> work) throws IOException {
    try (Held held = acquire()) {
      return work.run();
    }
  }

  public Held acquire() throws IOException {
    long deadline = turns.deadline();
    return holds.start(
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
    long deadline = turns.deadline();
    return holds.start(
        deadline,
        () -> {
          Entry[] latest = new Entry[1];
          log.forget();
          if (!mayHaveLog) {
            log.expectEmpty();
          }
          turns.checkInTime(
              log.hold(unused -> latest[0] = creation.propose(log.isEmpty()), deadline));
          MetaFiles.distrust(folder);
          MetaFiles.add(folder, log.lastPath(), latest[0].files());
          return !latest[0].files().isEmpty();
        });
  }

  /** Ends the hold for this process at once, and tells the others in the background. */
  public void letGo() throws IOException {
    holds.letGo();
  }

  /** Ends the hold on a folder that is about to be emptied, log and all. */
  public void abandon() {
    holds.abandon();
  }

  /** Waits until no other writer holds the table, and writes nothing. */
  public void awaitRelease() throws IOException {
    try (Held turn = turns.take(turns.deadline())) {
      log.awaitRelease();
    }
  }

  /** For the holder: fails with {@link HoldLost} if another writer has gone on without it. */
  public void confirm() throws IOException {
    turns.confirmProvider();
    Objects.requireNonNull(shared.hold).check();
  }

  /** For a proposer: whether this hold has made the table, so that nobody else knows of it yet. */
  public boolean hasMadeTable() {
    return shared.hold != null && shared.hold.knowsTable();
  }

  /** Whether this thread holds a new table that its statement has yet to keep. */
  public boolean isMakingTable() {
    return turns.isTaken() && shared.hold != null && shared.hold.madeTable;
  }

  /** See {@link CommitLog#streak}. */
  public Object streak() {
    return log.streak();
  }

  /** Whether Hudi's own writers are expected beside ours. */
  public boolean hasProvider() {
    return turns.hasProvider();
  }

  /** Deletes the log's earlier entries, and keeps no writer waiting. */
  public void sweep() throws IOException {
    log.sweep();
  }

  /** Whether so many entries have gathered that a sweep is due. */
  public boolean needsSweep() {
    return log.needsSweep();
  }

  /** For a proposer: the instant that its own must follow, even if it has left the timeline. */
  public String latestTime() {
    return log.latestTime();
  }

  public long waitedMillis() {
    return turns.waitedMillis();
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
