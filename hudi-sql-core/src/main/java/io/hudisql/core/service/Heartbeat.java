package io.hudisql.core.service;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.table.TableDefinition;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hudi's heartbeat file, which tells other writers that a pending commit is alive. */
public final class Heartbeat implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(
          1,
          task -> {
            Thread thread = new Thread(task, "hudi-sql-heartbeat");
            thread.setDaemon(true);
            return thread;
          });

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final HoodieStorage storage;
  private final StoragePath path;
  private final Future<?> beats;
  private boolean closed;

  public Heartbeat(HoodieTableMetaClient table, TableDefinition definition, String instant)
      throws IOException {
    this(table.getStorage(), path(table, instant), interval(definition));
  }

  /** Keeps touching any file. */
  public Heartbeat(HoodieStorage storage, StoragePath path, long intervalMillis)
      throws IOException {
    this.storage = storage;
    this.path = path;
    storage.create(path, true).close();
    long pause = Math.max(1, intervalMillis / 3);
    beats = TIMER.scheduleWithFixedDelay(this::beat, pause, pause, TimeUnit.MILLISECONDS);
  }

  private synchronized void beat() {
    try {
      if (!closed) {
        storage.create(path, true).close();
      }
    } catch (IOException | RuntimeException | FSError e) {
      LOG.warn("Missed a heartbeat of {}", path, e);
    }
  }

  /** Stops beating and leaves the file, so that a later writer finds the commit dead. */
  public synchronized void abandon() {
    closed = true;
    beats.cancel(false);
  }

  @Override
  public void close() throws IOException {
    abandon();
    storage.deleteFile(path);
  }

  public static boolean hasStopped(
      HoodieTableMetaClient table, TableDefinition definition, String instant) throws IOException {
    long patience =
        interval(definition)
            * definition.settings().number("hoodie.client.heartbeat.tolerable.misses", 2, 1);
    try {
      return System.currentTimeMillis()
              - table.getStorage().getPathInfo(path(table, instant)).getModificationTime()
          > patience;
    } catch (FileNotFoundException none) {
      return false;
    }
  }

  /** Whether a pending commit was started by this product. */
  static boolean isOurs(HoodieTableMetaClient table, HoodieInstant instant) {
    try {
      return instant.isInflight()
          && table.getActiveTimeline().readCommitMetadata(instant).getMetadata(Commits.OPERATION)
              != null;
    } catch (IOException | HoodieException unreadable) {
      return false;
    }
  }

  private static long interval(TableDefinition table) {
    return table.settings().number("hoodie.client.heartbeat.interval_in_ms", 60_000, 1);
  }

  static StoragePath path(HoodieTableMetaClient table, String instant) {
    return new StoragePath(
        HoodieTableMetaClient.getHeartbeatFolderPath(table.getBasePath().toString()), instant);
  }
}
