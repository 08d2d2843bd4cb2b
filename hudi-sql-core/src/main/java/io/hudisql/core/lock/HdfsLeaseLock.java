package io.hudisql.core.lock;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/**
 * The lease on an empty HDFS file, which one client at a time can hold open. The client renews the
 * lease while it lives; a minute after it falls silent, the NameNode lets the next one in.
 */
final class HdfsLeaseLock implements ProcessLock {
  private static final long PAUSE_MILLIS = 50;

  private final FileSystem files;
  private final Path file;
  private @Nullable FSDataOutputStream lease;

  HdfsLeaseLock(FileSystem files, Path file) {
    this.files = files;
    this.file = file;
  }

  @Override
  public boolean tryLock(long waitNanos) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!tryOpen()) {
      if (System.nanoTime() - start >= waitNanos) {
        return false;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    return true;
  }

  private boolean tryOpen() throws IOException {
    try {
      lease = open();
      return true;
    } catch (FileAlreadyExistsException createdMeanwhile) {
      return false;
    } catch (RemoteException refusal) {
      if (refusal
          .getClassName()
          .matches(".*\\.(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
        return false;
      }
      throw refusal;
    }
  }

  private FSDataOutputStream open() throws IOException {
    try {
      return files.append(file);
    } catch (FileNotFoundException firstUse) {
      if (!files.exists(file.getParent().getParent())) {
        throw firstUse;
      }
      return files.create(file, false);
    }
  }

  /** The NameNode refuses to update a file's length for a client whose lease it has taken. */
  @Override
  public boolean isStillHeld() throws IOException {
    ((HdfsDataOutputStream) Objects.requireNonNull(lease))
        .hsync(EnumSet.of(HdfsDataOutputStream.SyncFlag.UPDATE_LENGTH));
    return true;
  }

  @Override
  public void unlock() throws IOException {
    Objects.requireNonNull(lease).close();
  }
}
