package io.hudisql.core.lock;

import java.io.IOException;

/** A lock among processes. One thread of each at most uses it at a time. */
interface ProcessLock {
  boolean tryLock(long waitNanos) throws IOException, InterruptedException;

  /** False if the lock has passed to another process, or may have. */
  boolean isStillHeld() throws IOException;

  void unlock() throws IOException;
}
