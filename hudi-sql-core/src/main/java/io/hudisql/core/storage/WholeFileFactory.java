package io.hudisql.core.storage;

import java.lang.reflect.Field;
import java.util.Map;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.fs.ConsistencyGuard;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.io.storage.hadoop.HoodieHadoopIOFactory;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;

/** Gives Hudi's services a {@link WholeFileStorage}. Hudi loads it by name. */
public final class WholeFileFactory extends HoodieHadoopIOFactory {
  public WholeFileFactory(HoodieStorage storage) {
    super(storage);
  }

  /** Does nothing where Hudi's jar is on a classpath above ours, and cannot see this class. */
  public static void useIn(StorageConfiguration<?> conf) {
    if (LocalFiles.hudiCanLoad(WholeFileFactory.class)) {
      name(conf);
    }
  }

  /**
   * For Hudi's code that stays in this process, which can be shown the classes that it cannot see.
   */
  public static void useInThisProcess(StorageConfiguration<?> conf) {
    try {
      Field field = ReflectionUtils.class.getDeclaredField("CLAZZ_CACHE");
      field.setAccessible(true);
      @SuppressWarnings("unchecked")
      Map<String, Class<?>> known = (Map<String, Class<?>>) field.get(null);
      known.put(WholeFileFactory.class.getName(), WholeFileFactory.class);
      known.put(WholeFileStorage.class.getName(), WholeFileStorage.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This build of Hudi loads classes in an unknown way", e);
    }
    name(conf);
  }

  private static void name(StorageConfiguration<?> conf) {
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
