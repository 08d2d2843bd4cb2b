package io.hudisql.core.lock;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import java.io.File;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hudi.client.transaction.lock.LockManager;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.StoragePath;

/** A lock among processes. One thread of each at most uses it at a time. */
public interface ProcessLock {
  boolean tryLock(long waitNanos) throws IOException, InterruptedException;

  void unlock() throws IOException;

  /** The provider that the user set, or else the one that the table's storage allows. */
  static ProcessLock of(
      HoodieTableMetaClient table, TableDefinition definition, Supplier<HoodieWriteConfig> config) {
    Settings settings = definition.settings();
    if (settings
        .text(Settings.LOCK_PROVIDER)
        .filter(
            name -> !name.endsWith(".InProcessLockProvider") && !name.endsWith(".NoopLockProvider"))
        .isPresent()) {
      return new ProviderLock(new LockManager(config.get(), table.getStorage()));
    }
    FileSystem files = Storage.fileSystem(table.getStorage());
    Path lockFile = Storage.hadoopPath(new StoragePath(StoredSettings.folder(table), "lock"));
    if (files instanceof LocalFileSystem || files instanceof RawLocalFileSystem) {
      return new OperatingSystemLock(new File(lockFile.toUri().getPath()));
    }
    if (settings
        .text("hoodie.write.concurrency.mode")
        .filter("SINGLE_WRITER"::equalsIgnoreCase)
        .isPresent()) {
      return new NoProcessLock();
    }
    throw ErrorClass.HUDI_NO_SAFE_LOCK.with(definition.name(), table.getStorage().getScheme());
  }
}
