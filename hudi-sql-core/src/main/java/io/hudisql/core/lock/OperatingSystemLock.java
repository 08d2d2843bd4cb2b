package io.hudisql.core.lock;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock on a local file. The kernel frees it when its process dies, and never before. */
final class OperatingSystemLock implements ProcessLock {
  private static final long PAUSE_MILLIS = 5;
  private static final int TABLE_BYTE = 0;
  private static final int QUEUE_BYTE = 1;
  // Closing any channel to a file drops all of the process's locks on it, so only one is opened.
  private static final Set<File> OPEN = ConcurrentHashMap.newKeySet();

  private final File file;
  private @Nullable FileChannel channel;
  private @Nullable File realFile;

  OperatingSystemLock(File file) {
    this.file = file;
  }

  @Override
  public boolean tryLock(long waitNanos) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + waitNanos;
    // Not the folders above it, which would bring back the remains of a dropped table.
    file.getParentFile().mkdir();
    File real = file.getCanonicalFile();
    while (!OPEN.add(real)) {
      if (!pause(deadline)) {
        return false;
      }
    }
    realFile = real;
    boolean acquired = false;
    try {
      channel =
          FileChannel.open(real.toPath(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      // Waiters pass through a second lock, so that the last holder cannot jump the queue.
      FileLock turn = poll(channel, QUEUE_BYTE, deadline);
      if (turn != null && poll(channel, TABLE_BYTE, deadline) != null) {
        turn.release();
        acquired = true;
      }
      return acquired;
    } finally {
      if (!acquired) {
        unlock();
      }
    }
  }

  private static @Nullable FileLock poll(FileChannel channel, int position, long deadline)
      throws IOException, InterruptedException {
    FileLock lock = channel.tryLock(position, 1, false);
    while (lock == null && pause(deadline)) {
      lock = channel.tryLock(position, 1, false);
    }
    return lock;
  }

  private static boolean pause(long deadline) throws InterruptedException {
    Thread.sleep(PAUSE_MILLIS);
    return deadline - System.nanoTime() > 0;
  }

  @Override
  public boolean isStillHeld() {
    return channel != null && channel.isOpen();
  }

  @Override
  public void unlock() throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      OPEN.remove(realFile);
    }
  }
}
