package io.hudisql.spark2.write;

import io.hudisql.spark2.table.Hudi0Commits;
import io.hudisql.spark2.table.Hudi0Snapshot;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.config.HoodieCompactionConfig;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cleans and archives a table whose retention is declared, once in several commits. */
final class Hudi0Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Hudi0Upkeep.class);
  private static final int FEWEST_ACTIVE_COMMITS = 20;

  private Hudi0Upkeep() {}

  /** The rows are in whatever happens here, and a later statement will try again. */
  static void afterCommit(SparkSession session, Hudi0Snapshot before, TableLock lock) {
    Settings settings = before.definition().settings();
    if (!Retention.isUpkeepDue(settings, before.commits().countInstants())) {
      return;
    }
    try {
      if (Retention.cleansByItself(settings)) {
        try (WriteClient cleaner = client(session, before, lock, 0)) {
          cleaner.clean();
        }
      }
      if (Retention.archivesByItself(settings)) {
        Hudi0Snapshot cleaned = before.handle().latest();
        try (WriteClient archiver = client(session, cleaned, lock, commitsStillNeeded(cleaned))) {
          archiver.archive();
        }
      }
    } catch (Exception | FSError e) {
      LOG.warn(
          "The statement is committed, but cleaning {} after it failed",
          before.definition().name(),
          e);
    }
  }

  private static WriteClient client(
      SparkSession session, Hudi0Snapshot snapshot, TableLock lock, long activeCommits)
      throws IOException {
    Map<String, String> declared = snapshot.definition().settings().asMap();
    String policy = Retention.policy(declared).get();
    long versions = Retention.earlierVersions(declared);
    if (policy.equals("KEEP_LATEST_BY_HOURS")) {
      // By hours, Hudi 0.11 would delete the files that were current when the window began.
      policy = "KEEP_LATEST_COMMITS";
      versions =
          snapshot
                  .handle()
                  .latest()
                  .commits()
                  .findInstantsAfter(oldestRetained(declared))
                  .countInstants()
              + 1L;
    }
    long kept = Math.max(Math.max(FEWEST_ACTIVE_COMMITS, versions + 2), activeCommits);
    Map<String, String> settings = new HashMap<>();
    settings.put(HoodieCompactionConfig.CLEANER_POLICY.key(), policy);

    settings.put(
        HoodieCompactionConfig.CLEANER_COMMITS_RETAINED.key(),
        Long.toString(Math.max(1, versions)));
    settings.put(
        HoodieCompactionConfig.CLEANER_FILE_VERSIONS_RETAINED.key(), Long.toString(versions + 1));
    settings.put(HoodieCompactionConfig.MIN_COMMITS_TO_KEEP.key(), Long.toString(kept));
    settings.put(HoodieCompactionConfig.MAX_COMMITS_TO_KEEP.key(), Long.toString(kept + 1));
    return new WriteClient(session, snapshot, lock, settings);
  }

  /**
   * Hudi 0.11 would archive a commit whose versions are still retained, and one that replaced files
   * which are still there, whose rows would then come back.
   */
  private static int commitsStillNeeded(Hudi0Snapshot snapshot) {
    Map<String, String> settings = snapshot.definition().settings().asMap();
    boolean byHours = Retention.policy(settings).get().equals("KEEP_LATEST_BY_HOURS");
    String oldestRetained = oldestRetained(settings);
    List<HoodieInstant> commits = snapshot.commits().getInstants().collect(Collectors.toList());
    for (int i = 0; i < commits.size(); i++) {
      HoodieInstant commit = commits.get(i);
      if ((byHours && commit.getTimestamp().compareTo(oldestRetained) >= 0)
          || hidesFiles(snapshot, commit)) {
        return commits.size() - i;
      }
    }
    return 0;
  }

  private static String oldestRetained(Map<String, String> settings) {
    return HoodieActiveTimeline.formatDate(
        Date.from(Instant.now().minus(Duration.ofHours(Retention.hours(settings)))));
  }

  private static boolean hidesFiles(Hudi0Snapshot snapshot, HoodieInstant commit) {
    return commit.getAction().equals(HoodieTimeline.REPLACE_COMMIT_ACTION)
        && CommitContents.replacedGroups(Hudi0Commits.read(snapshot.metaClient(), commit))
            .entrySet()
            .stream()
            .filter(replaced -> snapshot.partitions().contains(replaced.getKey()))
            .anyMatch(
                replaced ->
                    snapshot
                        .view()
                        .getAllReplacedFileGroups(replaced.getKey())
                        .anyMatch(
                            group ->
                                replaced.getValue().contains(group.getFileGroupId().getFileId())));
  }
}
