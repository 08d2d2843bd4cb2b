package io.hudisql.table.storage;

import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An empty file that is written again and again, so that its age shows that its owner lives. The
 * first write comes after one pause.
 */
public final class TouchedFile {
  private static final Logger LOG = LoggerFactory.getLogger(TouchedFile.class);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, TouchedFile::thread);

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final FileSystem files;
  private final Path path;
  private final Future<?> touches;
  private final Semaphore idle = new Semaphore(1);
  private final AtomicLong longestSilence = new AtomicLong();
  private volatile long lastSent;
  private volatile boolean stopped;

  /**
   * Starts touching.
   *
   * @param since a time no later than the file's first write, by whoever makes that
   */
  public TouchedFile(FileSystem files, Path path, long pauseMillis, long since) {
    this.files = files;
    this.path = path;
    lastSent = since;
    long pause = Math.max(1, pauseMillis);
    touches = TIMER.scheduleWithFixedDelay(this::send, pause, pause, TimeUnit.MILLISECONDS);
  }

  private static Thread thread(Runnable task) {
    Thread thread = new Thread(task, "hudi-sql-heartbeat");
    thread.setDaemon(true);
    return thread;
  }

  /** On a thread of its own, so that one store's slow answer silences no other table. */
  private void send() {
    if (idle.tryAcquire()) {
      thread(this::touch).start();
    }
  }

  private void touch() {
    long sent = System.currentTimeMillis();
    try {
      if (!stopped) {
        files.create(path, true).close();
        longestSilence.set(longestSilenceMillis());
        lastSent = sent;
      }
    } catch (IOException | RuntimeException | FSError e) {
      LOG.warn("Missed a heartbeat of {}", path, e);
    } finally {
      idle.release();
    }
  }

  /** The greatest age at which anyone can have found the file. */
  public long longestSilenceMillis() {
    long since = lastSent;
    return Math.max(longestSilence.get(), System.currentTimeMillis() - since);
  }

  /** Leaves the file, and returns once no write of it is under way. */
  public void stop() {
    stopped = true;
    touches.cancel(false);
    idle.acquireUninterruptibly();
    idle.release();
  }
}
