package io.hudisql.core.write;

import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hudi.common.util.collection.Pair;

/** A task's finished files that are still on their way to an object store. */
final class Uploads {
  private static final long MOST_BYTES = 32 << 20;
  private static final int MOST_FILES = 32;

  private final Deque<Pair<Requests.Reply<Boolean>, Long>> running = new ArrayDeque<>();
  private long bytes;

  /** Starts an upload that holds this much memory, once there is room for it. */
  void start(long memory, Step upload) throws IOException {
    try {
      while (!running.isEmpty() && (running.size() >= MOST_FILES || bytes + memory > MOST_BYTES)) {
        awaitOldest();
      }
    } finally {
      // It may own an open stream, so it runs even after another has failed.
      bytes += memory;
      running.add(
          Pair.of(
              Requests.send(
                  () -> {
                    upload.run();
                    return true;
                  }),
              memory));
    }
  }

  /** Waits for all of them, even if some fail. */
  void awaitAll() throws IOException {
    try (Closer each = new Closer()) {
      running.forEach(upload -> each.add(this::awaitOldest));
    }
  }

  private void awaitOldest() throws IOException {
    Pair<Requests.Reply<Boolean>, Long> oldest = running.remove();
    bytes -= oldest.getRight();
    try {
      oldest.getLeft().get();
    } finally {
      // If this thread was interrupted, the upload is still running.
      oldest.getLeft().cancel();
    }
  }
}
