package io.hudisql.table.lock;

import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.HoldLost;
import io.hudisql.table.protocol.Store;
import io.hudisql.table.storage.Fence;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.TouchedFile;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** This process's hold on a table: its sign of life, and the fence around the table's files. */
final class Hold extends Fence {

  final boolean madeTable;

  private final Path table;
  private final CommitLog log;
  private final TouchedFile signOfLife;

  /** Whether all that has changed in the table is known without looking. */
  private volatile boolean knowsTable;

  /** A thread that is not the holder's may have met the fence just as it came down. */
  private boolean ended;

  private final AtomicLong checksBegun = new AtomicLong();
  private long lastGoodCheck;

  Hold(FileSystem files, Path table, CommitLog log, long beatMillis, boolean madeTable) {
    super(table);
    this.table = table;
    this.log = log;
    this.madeTable = madeTable;
    knowsTable = madeTable;
    signOfLife =
        new TouchedFile(
            files,
            new Path(table, Store.LOG + CommitLog.SIGN_OF_LIFE),
            beatMillis,
            System.currentTimeMillis());
    if (!madeTable) {
      MetaFiles.distrust(table);
    }
    raise();
  }

  boolean knowsTable() {
    return knowsTable;
  }

  // Hudi's services work in several threads.
  @Override
  protected synchronized void decide(String relativePath, byte[] content) throws IOException {
    if (ended) {
      throw new HoldLost();
    }
    knowsTable = false;
    try {
      log.append(undisturbed -> new Entry().then(relativePath, content), Long.MAX_VALUE);
      log.expectEntry();
    } finally {
      MetaFiles.distrust(table, relativePath);
    }
  }

  @Override
  public void confirm() throws IOException {
    long asked = checksBegun.get();
    synchronized (this) {
      knowsTable = false;
      MetaFiles.distrust(table);
      // Threads that have waited together share one check.
      if (lastGoodCheck <= asked) {
        long number = checksBegun.incrementAndGet();
        check();
        lastGoodCheck = number;
      }
    }
  }

  synchronized void check() throws IOException {
    if (!ended) {
      log.confirmHold();
    }
  }

  /** Stops acting as the holder. The others do not know yet. */
  synchronized void end() {
    ended = true;
    close();
    signOfLife.stop();
    if (!knowsTable) {
      MetaFiles.distrust(table);
    }
  }
}
