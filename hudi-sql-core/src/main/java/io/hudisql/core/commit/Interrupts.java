package io.hudisql.core.commit;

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

  static void check() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The statement was cancelled");
    }
  }
}
