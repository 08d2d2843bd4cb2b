package io.hudisql.core.lock;

import java.io.IOException;
import org.apache.hudi.client.transaction.lock.LockManager;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieLockException;

/** One of Hudi's lock providers, shared with Hudi's own writers. It waits as their settings say. */
final class ProviderLock {
  private final LockManager manager;

  ProviderLock(HoodieWriteConfig config, HoodieTableMetaClient table) {
    this.manager = new LockManager(config, table.getRawFs());
  }

  boolean tryLock(long waitNanos) throws IOException, InterruptedException {
    try {
      manager.lock();
      return true;
    } catch (HoodieLockException failure) {
      manager.close();
      throw failure;
    }
  }

  /** Hudi 0.11's providers cannot tell. The check of the timeline before a commit stands in. */
  boolean isStillHeld() throws IOException {
    return true;
  }

  void unlock() throws IOException {
    try {
      manager.unlock();
    } finally {
      manager.close();
    }
  }
}
