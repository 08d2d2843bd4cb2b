package io.hudisql.table.lock;

import io.hudisql.table.protocol.Store;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Interrupts;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.RemoteException;

/**
 * The lock of the releases that wrote format 1 of the settings. They read the format each time they
 * take it, so once that is raised, only one that holds the lock already can still change the table.
 */
final class FormerLock {
  private static final long PAUSE_MILLIS = 50;

  private FormerLock() {}

  static void awaitFree(FileSystem files, Path table) throws IOException {
    Path lock = new Path(table, Store.LOG + "lock");
    while (files.exists(lock) && isHeld(files, lock)) {
      Interrupts.pause(PAUSE_MILLIS);
    }
  }

  /** On a disk it is the operating system's lock on the file, and on HDFS the file's lease. */
  private static boolean isHeld(FileSystem files, Path lock) throws IOException {
    if (HadoopFiles.isLocal(files)) {
      try (FileChannel channel =
          FileChannel.open(new File(lock.toUri().getPath()).toPath(), StandardOpenOption.WRITE)) {
        return channel.tryLock(0, 1, false) == null;
      }
    }
    try {
      if (files.getUri().getScheme().equals("hdfs")) {
        files.append(lock).close();
      }
      return false;
    } catch (RemoteException refusal) {
      if (refusal
          .getClassName()
          .matches(".*\\.(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
        return true;
      }
      throw refusal;
    }
  }
}
