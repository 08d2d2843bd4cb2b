package io.hudisql.core.lock;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.transaction.lock.InProcessLockProvider;

/**
 * Hudi's in-process provider keeps its locks in a static map. The jar's Hudi and a bundle have one
 * each, so their writers would not wait for each other.
 */
final class InProcessLocks {
  private InProcessLocks() {}

  static void shareWithBundle(String location, Configuration conf) {
    // Through Hadoop, since our own Class.forName gives the Hudi in this jar.
    Class<?> bundles = conf.getClassByNameOrNull(InProcessLockProvider.class.getName());
    if (bundles != null) {
      locksOf(InProcessLockProvider.class)
          .put(
              location,
              locksOf(bundles).computeIfAbsent(location, unused -> new ReentrantReadWriteLock()));
    }
  }

  @SuppressWarnings("unchecked")
  private static Map<String, ReentrantReadWriteLock> locksOf(Class<?> provider) {
    try {
      Field locks = provider.getDeclaredField("LOCK_INSTANCE_PER_BASEPATH");
      locks.setAccessible(true);
      return (Map<String, ReentrantReadWriteLock>) locks.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This build of Hudi keeps its locks in an unknown way", e);
    }
  }
}
