package io.hudisql.table.lock;

import java.io.IOException;

/** One of Hudi's lock providers, shared with Hudi's own writers. */
public interface ExternalLock {
  boolean tryLock(long waitNanos) throws IOException, InterruptedException;

  boolean isStillHeld() throws IOException;

  void unlock() throws IOException;
}
