package io.hudisql.core.lock;

/** For a table that the user has declared to have a single writing process. */
final class NoProcessLock implements ProcessLock {
  @Override
  public boolean tryLock(long waitNanos) {
    return true;
  }

  @Override
  public void unlock() {}
}
