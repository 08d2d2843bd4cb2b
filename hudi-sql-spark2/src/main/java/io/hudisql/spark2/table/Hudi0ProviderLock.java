package io.hudisql.spark2.table;

import io.hudisql.table.lock.ExternalLock;
import java.io.IOException;
import org.apache.hudi.client.transaction.lock.LockManager;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieLockException;

/** A lock provider of Hudi 0.11. It waits as its settings say. */
final class Hudi0ProviderLock implements ExternalLock {
  private final LockManager manager;

  Hudi0ProviderLock(HoodieWriteConfig config, HoodieTableMetaClient table) {
    this.manager = new LockManager(config, table.getRawFs());
  }

  @Override
  public boolean tryLock(long waitNanos) throws IOException, InterruptedException {
    try {
      manager.lock();
      return true;
    } catch (HoodieLockException failure) {
      manager.close();
      throw failure;
    }
  }

  /** Hudi 0.11's providers cannot tell. The check of the timeline before a commit stands in. */
  @Override
  public boolean isStillHeld() throws IOException {
    return true;
  }

  @Override
  public void unlock() throws IOException {
    try {
      manager.unlock();
    } finally {
      manager.close();
    }
  }
}
