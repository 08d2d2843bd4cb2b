package io.hudisql.table.storage;

import java.io.InterruptedIOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Clients cancel a statement by interrupting its thread, which then cannot use most storage. */
public final class Interrupts {
  /** A library may swallow an interrupt, and the request must outlive that. */
  private static final Set<Thread> CANCELLED = ConcurrentHashMap.newKeySet();

  private Interrupts() {}

  /** Interrupts a statement's thread, on which {@link #check} then fails until {@link #forget}. */
  public static void cancel(Thread statement) {
    CANCELLED.add(statement);
    statement.interrupt();
  }

  /** Frees this thread for other work, which nobody has cancelled. */
  public static void forget() {
    if (CANCELLED.remove(Thread.currentThread())) {
      Thread.interrupted();
    }
  }

  /** Steps that a cancelled statement must still take. */
  public interface Steps<E extends Exception> {
    void run() throws E;
  }

  /** What a cancelled statement must still find out. */
  public interface Question<T, E extends Exception> {
    T ask() throws E;
  }

  /** Hides an earlier interrupt from the steps, and leaves it for the caller. */
  public static <E extends Exception> void despite(Steps<E> steps) throws E {
    answerDespite(
        () -> {
          steps.run();
          return true;
        });
  }

  /** As {@link #despite}, for steps that have a result. */
  public static <T, E extends Exception> T answerDespite(Question<T, E> question) throws E {
    boolean interrupted = Thread.interrupted();
    try {
      return question.ask();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException(
          "The statement was cancelled while waiting for another writer");
    }
  }

  public static void check() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted() || CANCELLED.contains(Thread.currentThread())) {
      throw new InterruptedIOException("The statement was cancelled");
    }
  }
}
