package io.hudisql.table.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Work on a table that no statement waits for. The process finishes it before it exits, and it must
 * be safe to kill at any point.
 */
public final class Background {
  private static final Logger LOG = LoggerFactory.getLogger(Background.class);
  private static final long LULL_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** Where writes never pause, so many go first. */
  private static final int MOST_WRITES_PASSING = 4;

  /** Before Spark's hooks, and the one that closes the file systems. */
  private static final int EXIT_PRIORITY = 50;

  /** The tables with work or with a write under way. It guards all state. */
  private static final Map<Path, Background> TABLES = new HashMap<>();

  private static boolean exiting;

  static {
    try {
      ShutdownHookManager.get().addShutdownHook(Background::finishAll, EXIT_PRIORITY);
    } catch (IllegalStateException alreadyExiting) {
      exiting = true;
    }
  }

  private final Set<String> jobs = new HashSet<>();
  private boolean hurried;
  private int writesUnderWay;
  private int writesEnded;

  private Background() {}

  private static Background of(Path table) {
    return TABLES.computeIfAbsent(table, unused -> new Background());
  }

  private static void change(Path table, Consumer<Background> change) {
    synchronized (TABLES) {
      Background state = of(table);
      change.accept(state);
      state.hurried &= !state.jobs.isEmpty();
      if (state.jobs.isEmpty() && state.writesUnderWay == 0) {
        TABLES.remove(table);
      }
      TABLES.notifyAll();
    }
  }

  public static void writeBegins(Path table) {
    change(table, state -> state.writesUnderWay++);
  }

  public static void writeEnds(Path table) {
    change(
        table,
        state -> {
          state.writesUnderWay--;
          state.writesEnded++;
        });
  }

  public static boolean isRunning(Path table, String job) {
    synchronized (TABLES) {
      return TABLES.containsKey(table) && of(table).jobs.contains(job);
    }
  }

  /** Does nothing if the table has a job of that name already. A failure is logged. */
  public static void start(Path table, String job, Interrupts.Steps<IOException> steps)
      throws IOException {
    Callable<Boolean> work =
        Requests.asCaller(
            () -> {
              steps.run();
              return true;
            });
    Thread thread = new Thread(() -> run(table, job, work), "hudi-sql-" + job);
    thread.setDaemon(true);
    synchronized (TABLES) {
      if (!isRunning(table, job)) {
        thread.start();
        of(table).jobs.add(job);
      }
    }
  }

  private static void run(Path table, String job, Callable<Boolean> work) {
    try {
      work.call();
    } catch (Exception | FSError e) {
      LOG.warn("The {} of {} failed; a later write will make up for it", job, table, e);
    } finally {
      change(table, state -> state.jobs.remove(job));
    }
  }

  /** For a job that is about to keep writes waiting: lets those of this process go first. */
  public static void awaitLull(Path table) throws InterruptedIOException {
    synchronized (TABLES) {
      Background state = of(table);
      int last = state.writesEnded + MOST_WRITES_PASSING;
      long quietSince = System.nanoTime();
      while (!exiting && !state.hurried && state.writesEnded - last < 0) {
        long left = LULL_NANOS - (System.nanoTime() - quietSince);
        if (left <= 0) {
          return;
        }
        int ended = state.writesEnded;
        await(left);
        if (state.writesUnderWay > 0 || state.writesEnded != ended) {
          quietSince = System.nanoTime();
        }
      }
    }
  }

  /** Returns once the table has no job. The caller must not hold the table. */
  public static void finish(Path table) throws InterruptedIOException {
    synchronized (TABLES) {
      change(table, state -> state.hurried = true);
      while (TABLES.containsKey(table) && !of(table).jobs.isEmpty()) {
        await(LULL_NANOS);
      }
    }
  }

  private static void finishAll() {
    synchronized (TABLES) {
      exiting = true;
      try {
        for (Path table : new ArrayList<>(TABLES.keySet())) {
          finish(table);
        }
      } catch (InterruptedIOException e) {
        LOG.warn("The process ends before its upkeep of {}", TABLES.keySet());
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private static void await(long nanos) throws InterruptedIOException {
    try {
      TimeUnit.NANOSECONDS.timedWait(TABLES, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The statement was cancelled while waiting for upkeep");
    }
  }
}
