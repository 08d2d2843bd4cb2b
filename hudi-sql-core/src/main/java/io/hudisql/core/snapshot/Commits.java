package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieArchivedTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineUtils;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.FlatteningIterator;

/** Reads completed commits. They never change, so the recent ones are kept. */
public final class Commits {

  private static final int ARCHIVED_PER_LOAD = 200;
  private static final Cache<String, HoodieCommitMetadata> RECENT =
      Caffeine.newBuilder()
          .maximumWeight(50_000)
          .weigher((String key, HoodieCommitMetadata commit) -> 20 + commit.getWriteStats().size())
          .softValues()
          .build();

  /** Every snapshot asks for some of these, also of commits that are too large to keep. */
  private static final Cache<String, HoodieCommitMetadata> HEADS =
      Caffeine.newBuilder().maximumSize(2000).softValues().build();

  /** The operation of a commit that nothing came before. */
  public static final String FIRST_ROWS = "CREATE TABLE AS SELECT";

  /** The same, of a clone. */
  public static final String FIRST_CLONE = "CREATE TABLE CLONE";

  private Commits() {}

  public static HoodieTimeline completed(HoodieTableMetaClient table) {
    return table.getActiveTimeline().getCommitsTimeline().filterCompletedInstants();
  }

  /** Whether the instant is a commit, on the active timeline or in the archive. */
  public static boolean hasCompleted(HoodieTableMetaClient table, String time) {
    HoodieTimeline commits = completed(table);
    return commits.containsInstant(time)
        || (commits.isBeforeTimelineStarts(time)
            && table
                .getArchivedTimeline(time)
                .getCommitsTimeline()
                .filterCompletedInstants()
                .containsInstant(time));
  }

  public static HoodieCommitMetadata read(HoodieTableMetaClient table, HoodieInstant instant) {
    return Objects.requireNonNull(
        RECENT.get(
            key(table, instant.requestedTime()),
            key -> {
              try {
                HoodieTimeline active = table.getActiveTimeline();
                return TimelineUtils.getCommitMetadata(
                    instant,
                    active.containsInstant(instant.requestedTime())
                        ? active
                        : loadArchived(table.getArchivedTimeline(), instant));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }));
  }

  /** For a caller that will read them all: fetches those of the active timeline together. */
  public static void fetchAhead(HoodieTableMetaClient table, List<HoodieInstant> instants)
      throws IOException {
    List<HoodieInstant> unknown = new ArrayList<>(instants);
    unknown.removeIf(
        instant ->
            isRemembered(table, instant)
                || !table.getActiveTimeline().containsInstant(instant.requestedTime()));
    Requests.forEach(unknown, instant -> read(table, instant));
  }

  /** The commit's operation and extra metadata, without its files. */
  static HoodieCommitMetadata head(HoodieTableMetaClient table, HoodieInstant instant) {
    String key = key(table, instant.requestedTime());
    HoodieCommitMetadata head = HEADS.getIfPresent(key);
    if (head == null) {
      head = headOf(read(table, instant));
      HEADS.put(key, head);
    }
    return head;
  }

  private static HoodieCommitMetadata headOf(HoodieCommitMetadata commit) {
    HoodieCommitMetadata head = new HoodieCommitMetadata();
    head.setOperationType(commit.getOperationType());
    head.getExtraMetadata().putAll(commit.getExtraMetadata());
    return head;
  }

  /** The files that these commits wrote. Commits are read only as far as the stream is. */
  public static Stream<HoodieWriteStat> filesNewestFirst(
      HoodieTableMetaClient table, HoodieTimeline commits) {
    Iterator<HoodieWriteStat> files =
        new FlatteningIterator<>(
            commits
                .getReverseOrderedInstants()
                .map(instant -> read(table, instant).getWriteStats().iterator())
                .iterator());
    return CollectionUtils.toStream(files).filter(file -> file.getPath() != null);
  }

  /** Loads the content of an archived instant, and of those just before it, which are read next. */
  public static HoodieTimeline loadArchived(HoodieArchivedTimeline archive, HoodieInstant instant) {
    if (archive.isEmpty(instant)) {
      Option<HoodieInstant> first =
          archive.findInstantsBefore(instant.requestedTime()).nthFromLastInstant(ARCHIVED_PER_LOAD);
      archive.loadInstantDetailsInMemory(
          first.map(HoodieInstant::requestedTime).orElse("0"), instant.requestedTime());
    }
    return archive;
  }

  static boolean isRemembered(HoodieTableMetaClient table, HoodieInstant instant) {
    return RECENT.getIfPresent(key(table, instant.requestedTime())) != null;
  }

  public static void remember(
      HoodieTableMetaClient table, String instant, HoodieCommitMetadata commit) {
    RECENT.put(key(table, instant), commit);
    HEADS.put(key(table, instant), headOf(commit));
  }

  /** False for a table service, and for a commit without files. */
  public static boolean changesRows(HoodieCommitMetadata commit) {
    WriteOperationType operation = commit.getOperationType();
    return operation != WriteOperationType.COMPACT
        && operation != WriteOperationType.LOG_COMPACT
        && operation != WriteOperationType.CLUSTER
        && !CommitContents.touchedGroups(commit).isEmpty();
  }

  private static String key(HoodieTableMetaClient table, String instant) {
    return table.getBasePath() + "@" + instant;
  }
}
