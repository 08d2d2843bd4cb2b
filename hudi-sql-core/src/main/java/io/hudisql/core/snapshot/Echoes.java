package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.MetaFiles;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.exception.HoodieException;

/**
 * Finds files of a timeline that have come back: an upload arrived after another writer had
 * published the same file, and its commit was archived or rolled back. Hudi would take archived
 * commits for failed ones then.
 */
final class Echoes {
  /** Whether a pending instant is in the archive, by its table, its time and the archive's end. */
  private static final Cache<List<String>, Boolean> ARCHIVED =
      Caffeine.newBuilder().maximumSize(1000).build();

  private Echoes() {}

  /** The names of their files, oldest first. */
  static Set<String> in(HoodieTableMetaClient table, MetaFiles meta) {
    Set<String> begun = new HashSet<>();
    for (FileStatus file : meta.timeline()) {
      String name = file.getPath().getName();
      if (name.endsWith("requested") || name.endsWith("inflight")) {
        begun.add(name.substring(0, name.indexOf('.')));
      }
    }
    Set<String> echoes = new TreeSet<>();
    HoodieTimeline commits = Commits.completed(table);
    for (HoodieInstant commit : commits.getInstants()) {
      // A true commit has its pending files beside it.
      if (!begun.contains(commit.requestedTime()) && isOursOrGone(table, commit)) {
        echoes.add(table.getInstantFileNameGenerator().getFileName(commit));
      }
    }
    for (HoodieInstant pending :
        table.getCommitsTimeline().filterInflightsAndRequested().getInstants()) {
      String time = pending.requestedTime();
      if (commits.isBeforeTimelineStarts(time) && isArchived(table, commits, time)) {
        meta.timeline().stream()
            .map(file -> file.getPath().getName())
            .filter(name -> name.startsWith(time + "."))
            .forEach(echoes::add);
      }
    }
    return echoes;
  }

  private static boolean isArchived(
      HoodieTableMetaClient table, HoodieTimeline commits, String time) {
    List<String> key =
        Arrays.asList(
            table.getBasePath().toString(), time, commits.firstInstant().get().requestedTime());
    return Objects.requireNonNull(ARCHIVED.get(key, unused -> Commits.hasCompleted(table, time)));
  }

  /** Archiving deletes the pending files first, so it may be about to take this one. */
  private static boolean isOursOrGone(HoodieTableMetaClient table, HoodieInstant commit) {
    try {
      return Commits.head(table, commit).getMetadata(CommitContents.OPERATION) != null;
    } catch (UncheckedIOException | HoodieException failure) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof FileNotFoundException) {
          return true;
        }
      }
      throw failure;
    }
  }
}
