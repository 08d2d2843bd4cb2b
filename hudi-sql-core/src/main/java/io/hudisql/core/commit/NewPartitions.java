package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.timeline.PartitionFile;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.commit.LostRace;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodiePartitionMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.storage.StoragePath;

/** The partitions that a commit writes to and that hold no rows yet. */
final class NewPartitions {
  private final Snapshot now;
  private final Set<String> partitions;

  NewPartitions(Snapshot now, HoodieCommitMetadata commit) {
    this.now = now;
    partitions = new HashSet<>(commit.getPartitionToWriteStats().keySet());
    now.slices(partitions).forEach(slice -> partitions.remove(slice.partition()));
  }

  /** Cleaning deletes the folder of a dropped partition whole, even as a write refills it. */
  void checkNotCleanedSince(Snapshot then, List<WrittenFile> files) throws IOException {
    HoodieTimeline done = cleans(then).filterCompletedInstants();
    if (cleans(now).getInstantsAsStream().allMatch(done::containsInstant)) {
      return;
    }
    if (!Collections.disjoint(partitions, aboutToBeDeleted(now))) {
      throw new LostRace("a clean is going to remove a partition that it was refilling");
    }
    HoodieTableMetaClient table = now.metaClient();
    Requests.forEach(
        files,
        file -> {
          if (partitions.contains(file.stat().getPartitionPath())
              && !table
                  .getStorage()
                  .exists(new StoragePath(table.getBasePath(), file.stat().getPath()))) {
            throw new LostRace("cleaning removed a partition that it was refilling");
          }
        });
  }

  /** The partitions that pending cleans are going to delete, with whatever is in them by then. */
  static Set<String> aboutToBeDeleted(Snapshot table) throws IOException {
    Set<String> doomed = new HashSet<>();
    for (HoodieInstant clean : cleans(table).filterInflightsAndRequested().getInstants()) {
      List<String> named =
          CleanerUtils.getCleanerPlan(table.metaClient(), clean).getPartitionsToBeDeleted();
      if (named != null) {
        doomed.addAll(named);
      }
    }
    return doomed;
  }

  private static HoodieTimeline cleans(Snapshot snapshot) {
    return snapshot.metaClient().getActiveTimeline().getCleanerTimeline();
  }

  /** The files by which readers that list folders know them. */
  Map<String, byte[]> declarations(String time) throws IOException {
    HoodieTableMetaClient table = now.metaClient();
    Option<HoodieFileFormat> format = table.getTableConfig().getPartitionMetafileFormat();
    Map<String, byte[]> files = new ConcurrentHashMap<>();
    Set<String> known = now.partitions();
    Requests.forEach(
        partitions,
        partition -> {
          StoragePath folder = now.definition().folder(partition);
          if (format.isPresent()) {
            new HoodiePartitionMetadata(
                    table.getStorage(), time, table.getBasePath(), folder, format)
                .trySave();
          } else if (!known.contains(partition)
              || !HoodiePartitionMetadata.hasPartitionMetadata(table.getStorage(), folder)) {
            files.putAll(PartitionFile.of(partition, time));
          }
        });
    return files;
  }
}
