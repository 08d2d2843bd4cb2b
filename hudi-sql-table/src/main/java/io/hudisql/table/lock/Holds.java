package io.hudisql.table.lock;

import io.hudisql.table.lock.TableLock.Held;
import io.hudisql.table.lock.TableLock.Work;
import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.storage.Background;
import io.hudisql.table.storage.Interrupts;
import io.hudisql.table.storage.MetaFiles;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins and ends this process's {@link Hold} on a table. */
final class Holds {
  private static final Logger LOG = LoggerFactory.getLogger(Holds.class);
  private static final int BEATS_MISSED = 5;

  private final FileSystem files;
  private final Path folder;
  private final Turns turns;
  private final Turns.Shared shared;
  private final CommitLog log;
  private final long patienceMillis;

  Holds(FileSystem files, Path folder, Turns turns, CommitLog log, long patienceMillis) {
    this.files = files;
    this.folder = folder;
    this.turns = turns;
    this.shared = turns.shared;
    this.log = log;
    this.patienceMillis = patienceMillis;
  }

  /**
   * Starts a hold unless this thread has one.
   *
   * @param begin enters it in the log, and says whether that made the table
   */
  Held start(long deadline, Work<Boolean> begin) throws IOException {
    Held turn = turns.take(deadline);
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
      shared.hold = new Hold(files, folder, log, patienceMillis / BEATS_MISSED, madeTable);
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
      LOG.warn("Could not release {}; other writers will go on shortly", folder, e);
    }
  }

  void letGo() throws IOException {
    Objects.requireNonNull(shared.hold).end();
    shared.hold = null;
    shared.entryFollows = true;
    log.letGo();
    Background.start(
        folder,
        "release",
        () -> {
          try (Held turn = turns.take(turns.deadline())) {
            log.announceLetGo();
          }
        });
  }

  void abandon() {
    Objects.requireNonNull(shared.hold).end();
    shared.hold = null;
    log.forget();
    MetaFiles.distrust(folder);
  }
}
