package io.hudisql.core.lock;

import io.hudisql.core.storage.Storage;
import io.hudisql.table.lock.ExternalLock;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.client.transaction.lock.BaseZookeeperBasedLockProvider;
import org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider;
import org.apache.hudi.client.transaction.lock.HoodieInterProcessMutex;
import org.apache.hudi.client.transaction.lock.LockManager;
import org.apache.hudi.client.transaction.lock.StorageBasedLockProvider;
import org.apache.hudi.client.transaction.lock.models.StorageLockFile;
import org.apache.hudi.common.lock.LockProvider;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.exception.HoodieLockException;
import org.apache.hudi.storage.HoodieStorage;

/** A lock provider of Hudi 1.x. */
public final class ProviderLock implements ExternalLock {
  private static final long TRY_MILLIS = 1000;
  private static final long PAUSE_MILLIS = 50;

  private final LockManager manager;
  private final HoodieStorage storage;
  private Object holderAtStart = "";

  public ProviderLock(HoodieWriteConfig config, HoodieTableMetaClient table) {
    this.storage = table.getStorage();
    this.manager = new LockManager(config, storage);
    if (config.getLockProviderClass().endsWith(".InProcessLockProvider")) {
      InProcessLocks.shareWithBundle(config.getBasePath(), Storage.conf(storage));
    }
  }

  /** Asks the provider itself, since the manager sleeps five seconds after each refusal. */
  @Override
  public boolean tryLock(long waitNanos) throws IOException, InterruptedException {
    long start = System.nanoTime();
    LockProvider<?> provider = connect();
    boolean acquired = false;
    try {
      while (!ask(provider, waitNanos - (System.nanoTime() - start))) {
        if (System.nanoTime() - start >= waitNanos) {
          return false;
        }
        Thread.sleep(PAUSE_MILLIS);
      }
      holderAtStart = holder(provider);
      acquired = true;
      return true;
    } finally {
      if (!acquired) {
        disconnect(provider);
      }
    }
  }

  /** Hudi makes the provider by reflection, and says why that failed only in the last cause. */
  private LockProvider<?> connect() throws IOException {
    try {
      return manager.getLockProvider();
    } catch (HoodieException failure) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      String reason =
          cause instanceof ClassNotFoundException
              ? "add the jar that holds " + cause.getMessage()
              : cause.toString();
      throw new IOException("The lock provider could not start: " + reason, failure);
    }
  }

  private static boolean ask(LockProvider<?> provider, long waitNanos) throws InterruptedException {
    try {
      return provider.tryLock(
          Math.max(TimeUnit.NANOSECONDS.toMillis(waitNanos), TRY_MILLIS), TimeUnit.MILLISECONDS);
    } catch (HoodieLockException failure) {
      // The ZooKeeper and Hive providers throw when their time is up.
      Throwable cause = failure.getCause();
      if (cause instanceof TimeoutException
          || (cause == null && provider instanceof BaseZookeeperBasedLockProvider)) {
        return false;
      }
      throw failure;
    }
  }

  /** Something that changes when the lock changes hands, for the providers that can tell. */
  private Object holder(LockProvider<?> provider) throws IOException {
    if (provider instanceof FileSystemBasedLockProvider) {
      Path file = new Path(((FileSystemBasedLockProvider) provider).getLock());
      return file.getFileSystem(Storage.conf(storage)).getFileStatus(file).getModificationTime();
    }
    if (provider instanceof StorageBasedLockProvider) {
      StorageLockFile lease = ((StorageBasedLockProvider) provider).getLock();
      return lease != null
          && !lease.isExpired()
          && lease.getValidUntilMs() > System.currentTimeMillis();
    }
    if (provider instanceof BaseZookeeperBasedLockProvider) {
      try {
        return ((HoodieInterProcessMutex) provider.getLock())
            .getParticipantNodes().stream().findFirst();
      } catch (Exception e) {
        throw new IOException("Could not ask ZooKeeper who holds the lock", e);
      }
    }
    return "";
  }

  @Override
  public boolean isStillHeld() throws IOException {
    return holder(manager.getLockProvider()).equals(holderAtStart);
  }

  @Override
  public void unlock() throws IOException {
    LockProvider<?> provider = manager.getLockProvider();
    try {
      if (!deletesAnyonesLock(provider) || isStillHeld()) {
        provider.unlock();
      }
    } finally {
      disconnect(provider);
    }
  }

  private void disconnect(LockProvider<?> provider) {
    if (!deletesAnyonesLock(provider)) {
      manager.close();
    }
  }

  /** This provider deletes the lock file on unlock and again on close, whoever holds it. */
  private static boolean deletesAnyonesLock(LockProvider<?> provider) {
    return provider instanceof FileSystemBasedLockProvider;
  }
}
