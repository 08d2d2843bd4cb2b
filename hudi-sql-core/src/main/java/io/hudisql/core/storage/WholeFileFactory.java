package io.hudisql.core.storage;

import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.fs.ConsistencyGuard;
import org.apache.hudi.io.storage.hadoop.HoodieHadoopIOFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;

/** Gives Hudi's services a {@link WholeFileStorage}. Hudi loads it by name. */
public final class WholeFileFactory extends HoodieHadoopIOFactory {
  public WholeFileFactory(HoodieStorage storage) {
    super(storage);
  }

  public static void useIn(StorageConfiguration<?> conf) {
    conf.set(HoodieStorageConfig.HOODIE_IO_FACTORY_CLASS.key(), WholeFileFactory.class.getName());
    conf.set(HoodieStorageConfig.HOODIE_STORAGE_CLASS.key(), WholeFileStorage.class.getName());
  }

  @Override
  public HoodieStorage getStorage(
      StoragePath path,
      boolean enableRetry,
      long maxRetryIntervalMs,
      int maxRetryNumbers,
      long initialRetryIntervalMs,
      String retryExceptions,
      ConsistencyGuard guard) {
    return new WholeFileStorage(
        path,
        storage.getConf(),
        enableRetry,
        maxRetryIntervalMs,
        maxRetryNumbers,
        initialRetryIntervalMs,
        retryExceptions,
        guard);
  }
}
