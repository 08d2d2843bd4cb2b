package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Interrupts;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/** Some of Hudi 1.x's readers need commits to end in the order in which they began. */
final class CommitOrder {
  private CommitOrder() {}

  /**
   * Before table version 8 they take a commit's end from its file, to which S3 gives whole seconds.
   * If that is before its start, they lay the logs of its base files on the earlier ones. So such a
   * commit waits for the next second.
   */
  static void awaitNextSecond(Snapshot snapshot, String time, List<WrittenFile> files)
      throws IOException {
    TableDefinition table = snapshot.definition();
    if (table.version() >= 8
        || !table.mergeOnRead()
        || !HadoopFiles.isObjectStore(Storage.fileSystem(snapshot.metaClient()))
        || files.stream().noneMatch(CommitOrder::followsEarlierSlice)) {
      return;
    }
    ZonedDateTime now = ZonedDateTime.now(Instants.zone(table.config()));
    if (Instants.FORMAT.format(now).regionMatches(0, time, 0, time.length() - "SSS".length())) {
      try {
        TimeUnit.MILLISECONDS.sleep(1000 - now.get(ChronoField.MILLI_OF_SECOND));
      } catch (InterruptedException cancelled) {
        Thread.currentThread().interrupt();
        Interrupts.check();
      }
    }
  }

  private static boolean followsEarlierSlice(WrittenFile file) {
    String earlier = file.stat().getPrevCommit();
    return !FSUtils.isLogFile(file.name())
        && earlier != null
        && !earlier.equals(HoodieWriteStat.NULL_COMMIT);
  }

  /**
   * Hudi applies partition statistics in the order in which commits began. So where a commit that
   * began later is already in, it would hide ours, and readers would skip our rows.
   */
  static void check(Snapshot now, String time, HoodieCommitMetadata commit) {
    checkStreamsWillSee(now, time, commit);
    if (now.definition().indexes().contains(IndexNames.PARTITION_STATS)) {
      for (HoodieInstant later : now.commits().findInstantsAfter(time).getInstants()) {
        LostRace.throwIf(
            !Collections.disjoint(
                CommitContents.touchedPartitions(commit),
                CommitContents.touchedPartitions(Commits.read(now.metaClient(), later))),
            "commit " + later.requestedTime() + " overtook it in the same partition");
      }
    }
  }

  /**
   * Hudi's CDC stream remembers when the last instant ended, and then asks for those that began
   * after that. It would never read a commit that was under way at that moment.
   */
  private static void checkStreamsWillSee(Snapshot now, String time, HoodieCommitMetadata commit) {
    if (now.definition().config().isCDCEnabled()
        && now.definition().version() >= 8
        && WriteOperationType.yieldChanges(commit.getOperationType())) {
      LostRace.throwIf(
          now.metaClient()
              .getActiveTimeline()
              .filterCompletedInstants()
              .getInstantsAsStream()
              .anyMatch(done -> done.getCompletionTime().compareTo(time) >= 0),
          "another commit overtook it, and streams of the table's changes would miss it");
    }
  }
}
