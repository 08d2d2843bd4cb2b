package io.hudisql.core.storage;

import java.io.InterruptedIOException;

/** Clients cancel a statement by interrupting its thread, which then cannot use most storage. */
public final class Interrupts {
  private Interrupts() {}

  /** Steps that a cancelled statement must still take. */
  public interface Steps<E extends Exception> {
    void run() throws E;
  }

  /** Hides an earlier interrupt from the steps, and leaves it for the caller. */
  public static <E extends Exception> void despite(Steps<E> steps) throws E {
    boolean interrupted = Thread.interrupted();
    try {
      steps.run();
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
      throw new InterruptedIOException("Interrupted while waiting for another writer");
    }
  }

  public static void check() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The statement was cancelled");
    }
  }
}
