package io.hudisql.core.timeline;

import io.hudisql.table.storage.Fence;
import io.hudisql.table.storage.Interrupts;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Sets the clock by which Hudi's services name their instants. A process has only one, with one
 * time zone, and it never goes back: after a table in UTC, it would make one in Pacific time wait
 * for hours.
 */
public final class HudiClock {
  /** The holds that rely on the zone that is set, with their threads. */
  private static final Map<Fence, Thread> USERS = new HashMap<>();

  private static final long PAUSE_MILLIS = 20;
  private static @Nullable HoodieTimelineTimeZone current;

  private HudiClock() {}

  /** Waits while another thread runs services in another zone. */
  public static void setFor(String location, HoodieTimelineTimeZone zone) {
    try {
      while (!trySet(location, zone)) {
        Interrupts.pause(PAUSE_MILLIS);
      }
    } catch (InterruptedIOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized boolean trySet(String location, HoodieTimelineTimeZone zone) {
    USERS.keySet().removeIf(fence -> !fence.isUp());
    boolean localIsUtc = ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC);
    if (zone != current && !localIsUtc) {
      if (USERS.values().stream().anyMatch(user -> !user.equals(Thread.currentThread()))) {
        return false;
      }
      forgetLastInstant();
    }
    current = zone;
    HoodieInstantTimeGenerator.setCommitTimeZone(zone);
    Fence.around(new Path(location)).ifPresent(fence -> USERS.put(fence, Thread.currentThread()));
    return true;
  }

  @SuppressWarnings("unchecked")
  private static void forgetLastInstant() {
    try {
      Field last = HoodieInstantTimeGenerator.class.getDeclaredField("LAST_INSTANT_TIME");
      last.setAccessible(true);
      ((AtomicReference<String>) last.get(null)).set("0");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This build of Hudi names instants in an unknown way", e);
    }
  }
}
