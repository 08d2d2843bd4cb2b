package io.hudisql.core.write;

import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.model.IOType;
import org.jspecify.annotations.Nullable;

/**
 * The markers of a task's files. Each is stored just before its file is created, along with all
 * that have been announced by then, so that uploads which wait together share one request.
 */
final class Announcements {
  private final Markers markers;
  private final Map<String, IOType> unmarked = new ConcurrentHashMap<>();
  private Requests.@Nullable Reply<Boolean> first;

  Announcements(Markers markers) {
    this.markers = markers;
  }

  /** The first marker is sent at once, and is there by the time its file has been encoded. */
  void add(String relativePath, IOType type) throws IOException {
    unmarked.put(relativePath, type);
    if (first == null && markers.areRemote()) {
      first =
          Requests.send(
              () -> {
                ensureMarked(relativePath);
                return true;
              });
    }
  }

  /** Returns once no marker is on its way. If the first has failed, its file has tried again. */
  void end() {
    if (first != null) {
      first.cancel();
    }
  }

  /** Any thread may call this. */
  synchronized void ensureMarked(String relativePath) throws IOException {
    if (unmarked.containsKey(relativePath)) {
      Map<String, IOType> batch = new TreeMap<>(unmarked);
      markers.mark(batch);
      unmarked.keySet().removeAll(batch.keySet());
    }
  }
}
