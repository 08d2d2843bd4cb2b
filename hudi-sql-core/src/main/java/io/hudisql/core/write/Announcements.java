package io.hudisql.core.write;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.model.IOType;

/**
 * The markers of a task's files. Each is stored just before its file is created, along with all
 * that have been announced by then, so that uploads which wait together share one request.
 */
final class Announcements {
  private final Markers markers;
  private final Map<String, IOType> unmarked = new ConcurrentHashMap<>();

  Announcements(Markers markers) {
    this.markers = markers;
  }

  void add(String relativePath, IOType type) {
    unmarked.put(relativePath, type);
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
