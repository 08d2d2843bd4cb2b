package io.hudisql.spark.session;

import io.hudisql.table.storage.Interrupts;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AllJobsCancelled$;
import org.apache.spark.scheduler.JobGroupCancelled;
import org.apache.spark.scheduler.JobTagCancelled;
import org.apache.spark.util.EventLoop;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Interrupts a statement's thread when its jobs are cancelled by group, by tag or all at once.
 * Spark forgets a request that finds no job running, and tells no listener of it, so this looks at
 * the events on their way to the scheduler.
 */
final class CancelWatch implements AutoCloseable {
  private static final String JOB_GROUP = "spark.jobGroup.id";
  private static final Set<SparkContext> TAPPED =
      Collections.newSetFromMap(Collections.synchronizedMap(new WeakHashMap<>()));
  private static final Set<CancelWatch> OPEN = ConcurrentHashMap.newKeySet();

  private final Thread thread = Thread.currentThread();
  private final @Nullable String group;
  private final scala.collection.Set<String> tags;

  private CancelWatch(SparkContext spark) {
    group = spark.getLocalProperty(JOB_GROUP);
    tags = spark.getJobTags();
  }

  /** Watches over this thread, until it closes the watch. */
  static CancelWatch open(SparkContext spark) {
    if (TAPPED.add(spark)) {
      try {
        tap(spark.dagScheduler().eventProcessLoop());
      } catch (ReflectiveOperationException | RuntimeException | LinkageError otherScheduler) {
        LoggerFactory.getLogger(CancelWatch.class)
            .warn("A request to cancel will count only while a job runs", otherScheduler);
      }
    }
    CancelWatch watch = new CancelWatch(spark);
    OPEN.add(watch);
    return watch;
  }

  /** The queue stays the same one, so it does not matter who still holds it directly. */
  private static void tap(EventLoop<?> loop) throws ReflectiveOperationException {
    for (Field field : EventLoop.class.getDeclaredFields()) {
      if (field.getType() == BlockingQueue.class) {
        field.setAccessible(true);
        field.set(loop, tapped(field.get(loop)));
        return;
      }
    }
    throw new NoSuchFieldException("The scheduler's queue");
  }

  /**
   * The scheduler gets a request only once the threads have been interrupted. Else a job could fail
   * first, and the interrupt would hit the statement's rollback.
   */
  private static Object tapped(Object queue) {
    Object posting = new Object();
    return Proxy.newProxyInstance(
        CancelWatch.class.getClassLoader(),
        new Class<?>[] {BlockingQueue.class},
        (proxy, method, arguments) -> {
          try {
            if (method.getName().equals("put")) {
              synchronized (posting) {
                method.invoke(queue, arguments);
                OPEN.forEach(watch -> watch.hear(arguments[0]));
                return null;
              }
            }
            Object taken = method.invoke(queue, arguments);
            synchronized (posting) {
              return taken;
            }
          } catch (InvocationTargetException failure) {
            throw failure.getCause();
          }
        });
  }

  private void hear(Object event) {
    if (event instanceof AllJobsCancelled$
        || (event instanceof JobGroupCancelled
            && group != null
            && group.equals(((JobGroupCancelled) event).groupId()))
        || (event instanceof JobTagCancelled
            && tags.contains(((JobTagCancelled) event).tagName()))) {
      interrupt();
    }
  }

  private synchronized void interrupt() {
    if (OPEN.remove(this)) {
      Interrupts.cancel(thread);
    }
  }

  @Override
  public synchronized void close() {
    OPEN.remove(this);
    Interrupts.forget();
  }
}
