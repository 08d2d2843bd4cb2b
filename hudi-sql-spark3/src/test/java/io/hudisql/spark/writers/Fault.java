package io.hudisql.spark.writers;

import io.hudisql.spark.writers.WatchedFiles.Call;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FSError;

/** Ways for storage to fail, starting at one call. */
enum Fault {
  /** That one call fails. */
  WRITE_ERROR,
  READ_ERROR,
  /** From then on no bytes can be stored. Hadoop reports that with an Error. */
  FULL_DISK,
  /** From then on nothing has any effect, as if the process had been killed. */
  DEATH;

  boolean canStartAt(Call call) {
    return switch (this) {
      case READ_ERROR -> call == Call.READ;
      case FULL_DISK -> call == Call.WRITE;
      case WRITE_ERROR -> call != Call.READ;
      case DEATH -> call != Call.READ && call != Call.RENAMED;
    };
  }

  /** Fails at the call with this number, counting those at which the fault can start. */
  final class Injection implements WatchedFiles.Watcher {
    private final Map<Object, String> open = new ConcurrentHashMap<>();
    private int callsLeft;
    private String start = "";

    Injection(int number) {
      callsLeft = number;
    }

    @Override
    public synchronized void on(Call call, String path) throws IOException {
      boolean starts = canStartAt(call) && callsLeft-- == 0;
      if (starts) {
        start = call + " " + path;
      }
      if (call == Call.WRITE) {
        requireRoom();
      }
      if (starts || (Fault.this == DEATH && callsLeft < 0 && call != Call.READ)) {
        throw new IOException("Injected failure");
      }
    }

    @Override
    public void onChecksumWrite() throws IOException {
      requireRoom();
    }

    private synchronized void requireRoom() throws IOException {
      if (Fault.this == FULL_DISK && callsLeft < 0) {
        throw fullDisk();
      }
    }

    @Override
    public Runnable opened(String path) {
      Object stream = new Object();
      open.put(stream, path);
      return () -> open.remove(stream);
    }

    /** The files that have a stream which is not closed. */
    List<String> openFiles() {
      return List.copyOf(open.values());
    }

    /** The first call that failed; empty if the statement made too few. */
    synchronized String start() {
      return start;
    }
  }

  private static FSError fullDisk() throws IOException {
    try {
      java.lang.reflect.Constructor<FSError> hidden =
          FSError.class.getDeclaredConstructor(Throwable.class);
      hidden.setAccessible(true);
      return hidden.newInstance(new IOException("No space left on device"));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Hadoop's FSError has changed", e);
    }
  }
}
