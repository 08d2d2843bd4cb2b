package io.hudisql.core.timeline;

import io.hudisql.core.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.storage.StoragePath;

/** Creates and completes instants. The caller holds the table's lock and a fresh timeline. */
public final class Instants {
  public static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS", Locale.ROOT);

  private Instants() {}

  /**
   * The time now, or just past the timeline's latest if that is later. Under the lock this orders
   * commits whatever the writers' clocks say, without Hudi's sleep for clock skew.
   */
  public static String nextTime(HoodieTableMetaClient table, ZoneId zone, String after) {
    String latest =
        table
            .getActiveTimeline()
            .getInstantsAsStream()
            .flatMap(
                instant ->
                    table.getTableConfig().getTableVersion().versionCode() >= 8
                            && instant.isCompleted()
                        ? Stream.of(instant.requestedTime(), instant.getCompletionTime())
                        : Stream.of(instant.requestedTime()))
            .reduce(after, (left, right) -> left.compareTo(right) > 0 ? left : right);
    String now = FORMAT.format(LocalDateTime.now(zone));
    return now.compareTo(latest) > 0
        ? now
        : HoodieInstantTimeGenerator.instantTimePlusMillis(latest, 1);
  }

  public static ZoneId zone(HoodieTableConfig config) {
    return config.getTimelineTimezone().getZoneId();
  }

  public static HoodieInstant request(HoodieTableMetaClient table, String action, String time) {
    if (action.equals(HoodieTimeline.REPLACE_COMMIT_ACTION)) {
      return table.getActiveTimeline().createRequestedCommitWithReplaceMetadata(time, action);
    }
    HoodieInstant requested = table.createNewInstant(HoodieInstant.State.REQUESTED, action, time);
    table.getActiveTimeline().createNewInstant(requested);
    return requested;
  }

  public static void start(
      HoodieTableMetaClient table, String action, String time, HoodieCommitMetadata plan)
      throws IOException {
    publish(table, table.createNewInstant(HoodieInstant.State.INFLIGHT, action, time), plan);
  }

  /** The commit point. */
  public static void complete(
      HoodieTableMetaClient table,
      ZoneId zone,
      String action,
      String time,
      HoodieCommitMetadata commit)
      throws IOException {
    publish(
        table,
        table
            .getInstantGenerator()
            .createNewInstant(
                HoodieInstant.State.COMPLETED, action, time, nextTime(table, zone, time)),
        commit);
  }

  private static void publish(
      HoodieTableMetaClient table, HoodieInstant instant, HoodieCommitMetadata content)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    table.getCommitMetadataSerDe().getInstantWriter(content).get().writeToStream(bytes);
    StoragePath path =
        new StoragePath(
            table.getTimelinePath(), table.getInstantFileNameGenerator().getFileName(instant));
    Storage.publish(table.getStorage(), path, bytes.toByteArray());
  }

  /** Takes an instant back from inflight to requested. */
  public static void stop(HoodieTableMetaClient table, String action, String time) {
    delete(table, table.createNewInstant(HoodieInstant.State.INFLIGHT, action, time));
  }

  private static void delete(HoodieTableMetaClient table, HoodieInstant instant) {
    table.getActiveTimeline().deleteInstantFileIfExists(instant);
  }

  /** Removes an instant that never completed and has left no files. */
  public static void withdraw(HoodieTableMetaClient table, String action, String time) {
    stop(table, action, time);
    delete(table, table.createNewInstant(HoodieInstant.State.REQUESTED, action, time));
  }
}
