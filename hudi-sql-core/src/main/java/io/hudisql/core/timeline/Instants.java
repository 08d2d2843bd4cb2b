package io.hudisql.core.timeline;

import io.hudisql.table.setting.Setting;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.avro.model.HoodieCompactionPlan;
import org.apache.hudi.avro.model.HoodieIndexCommitMetadata;
import org.apache.hudi.avro.model.HoodieIndexPartitionInfo;
import org.apache.hudi.avro.model.HoodieIndexPlan;
import org.apache.hudi.avro.model.HoodieRequestedReplaceMetadata;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/**
 * Chooses times, and spells the files of instants: each as its content by its path in the table.
 */
public final class Instants {
  public static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmssSSS", Locale.ROOT);

  /** In {@code hoodie.properties}: the zone of a table whose instants are in local time. */
  public static final String ZONE = Setting.RECORDED_PREFIX + "timeline.timezone.id";

  private Instants() {}

  /**
   * The time now, or just past the timeline's latest if that is later. In the commit log this
   * orders commits whatever the writers' clocks say, without Hudi's sleep for clock skew.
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

  /** Hudi's "local" is each process's own. A table of ours names the zone that it meant. */
  public static ZoneId zone(HoodieTableConfig config) {
    return config.contains(ZONE)
        ? ZoneId.of(config.getString(ZONE))
        : config.getTimelineTimezone().getZoneId();
  }

  public static Map<String, byte[]> requested(
      HoodieTableMetaClient table, String action, String time) throws IOException {
    HoodieInstant instant = table.createNewInstant(HoodieInstant.State.REQUESTED, action, time);
    return action.equals(HoodieTimeline.REPLACE_COMMIT_ACTION)
        ? file(table, instant, new HoodieRequestedReplaceMetadata())
        : Collections.singletonMap(path(table, instant), new byte[0]);
  }

  public static Map<String, byte[]> planned(
      HoodieTableMetaClient table, String time, HoodieCompactionPlan plan) throws IOException {
    return file(table, table.getInstantGenerator().getCompactionRequestedInstant(time), plan);
  }

  public static Map<String, byte[]> inflight(
      HoodieTableMetaClient table, String action, String time, HoodieCommitMetadata plan)
      throws IOException {
    return file(table, table.createNewInstant(HoodieInstant.State.INFLIGHT, action, time), plan);
  }

  /** Of an instant that is inflight on this timeline. */
  public static String inflightPath(HoodieTableMetaClient table, String time) {
    return path(
        table,
        table
            .getActiveTimeline()
            .filterInflights()
            .filter(instant -> instant.requestedTime().equals(time))
            .firstInstant()
            .get());
  }

  /** With this file the commit shows. */
  public static Map<String, byte[]> completed(
      HoodieTableMetaClient table,
      String action,
      String time,
      String completionTime,
      HoodieCommitMetadata commit)
      throws IOException {
    return file(
        table,
        table.createNewInstant(HoodieInstant.State.COMPLETED, action, time, completionTime),
        commit);
  }

  /** The three files of an instant that has built an index, as of the commit {@code upTo}. */
  public static Map<String, byte[]> indexed(
      HoodieTableMetaClient table, String time, String completionTime, String index, String upTo)
      throws IOException {
    String action = HoodieTimeline.INDEXING_ACTION;
    List<HoodieIndexPartitionInfo> built =
        Collections.singletonList(
            new HoodieIndexPartitionInfo(1, index, upTo, Collections.emptyMap()));
    Map<String, byte[]> files = new HashMap<>();
    files.putAll(
        file(
            table,
            table.createNewInstant(HoodieInstant.State.REQUESTED, action, time),
            new HoodieIndexPlan(1, built)));
    files.put(
        path(table, table.createNewInstant(HoodieInstant.State.INFLIGHT, action, time)),
        new byte[0]);
    files.putAll(
        file(
            table,
            table.createNewInstant(HoodieInstant.State.COMPLETED, action, time, completionTime),
            HoodieIndexCommitMetadata.newBuilder()
                .setVersion(1)
                .setIndexPartitionInfos(built)
                .build()));
    return files;
  }

  private static Map<String, byte[]> file(
      HoodieTableMetaClient table, HoodieInstant instant, Object content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    table.getCommitMetadataSerDe().getInstantWriter(content).get().writeToStream(bytes);
    return Collections.singletonMap(path(table, instant), bytes.toByteArray());
  }

  private static String path(HoodieTableMetaClient table, HoodieInstant instant) {
    return FSUtils.getRelativePartitionPath(table.getBasePath(), table.getTimelinePath())
        + "/"
        + table.getInstantFileNameGenerator().getFileName(instant);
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
