package io.hudisql.core.snapshot;

import io.hudisql.core.storage.MetaFiles;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.exception.HoodieException;

/**
 * Finds commits of ours that have come back: an upload of the completed file arrived after another
 * writer had published the commit, and it was archived or rolled back. Hudi would take the archived
 * commits after it for failed ones. Such a file is alone, where a true commit has its pending
 * files.
 */
final class Echoes {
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
    for (HoodieInstant commit : Commits.completed(table).getInstants()) {
      if (!begun.contains(commit.requestedTime()) && isOursOrGone(table, commit)) {
        echoes.add(table.getInstantFileNameGenerator().getFileName(commit));
      }
    }
    return echoes;
  }

  /** Archiving deletes the pending files first, so it may be about to take this one. */
  private static boolean isOursOrGone(HoodieTableMetaClient table, HoodieInstant commit) {
    try {
      return Commits.read(table, commit).getMetadata(Commits.OPERATION) != null;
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
