package io.hudisql.table.protocol;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Runs threads one at a time, in the order of a clock of its own, so a seed gives one history. */
final class Scheduler {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "simulated-writer");
            thread.setDaemon(true);
            return thread;
          });

  private record Event(long time, long number, Runnable action, boolean resumesThread) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::number));
  private final Semaphore finished = new Semaphore(0);
  private Throwable failure;
  private long now;
  private long numbered;

  long now() {
    return now;
  }

  /** For something that happens by itself, as a request that arrives late does. */
  void later(long delay, Runnable action) {
    events.add(new Event(now + delay, numbered++, action, false));
  }

  void start(long delay, Runnable process) {
    Runnable whole =
        () -> {
          try {
            process.run();
          } catch (RuntimeException | Error e) {
            failure = failure == null ? e : failure;
          }
          passOn();
        };
    events.add(new Event(now + delay, numbered++, () -> THREADS.execute(whole), true));
  }

  void sleep(long millis) {
    Semaphore woken = new Semaphore(0);
    events.add(new Event(now + millis, numbered++, woken::release, true));
    passOn();
    woken.acquireUninterruptibly();
  }

  /** Returns when nothing is left to happen. */
  void run() {
    passOn();
    finished.acquireUninterruptibly();
    if (failure != null) {
      throw new AssertionError(failure);
    }
  }

  private void passOn() {
    while (!events.isEmpty()) {
      Event next = events.remove();
      now = next.time;
      next.action.run();
      if (next.resumesThread) {
        return;
      }
    }
    finished.release();
  }
}
