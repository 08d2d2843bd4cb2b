package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.iceberg.IcebergSweep;
import io.hudisql.core.iceberg.IcebergView;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.table.lock.TableLock;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FSError;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.WriteOperationType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows one commit to Iceberg's readers. No failure here stops the commit: the end of the statement
 * tries again, and reports it.
 */
final class IcebergCommit {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergCommit.class);

  private final TableHandle handle;
  private final TableDefinition table;
  private final IcebergLayout layout;
  private final IcebergView view;
  private boolean sweepIsDue;

  /** Fails for a table that Iceberg cannot show. */
  IcebergCommit(Snapshot snapshot, TableLock lock, IcebergEngine engine) throws IOException {
    handle = snapshot.handle();
    table = snapshot.definition();
    layout = engine.layoutOf(table);
    view = new IcebergView(handle, lock, engine);
  }

  /** Whether Iceberg's readers can take the files that the commit writes as they are. */
  boolean sharesFiles() {
    return layout.fits(FileSchemas.whole(table).parquet());
  }

  /** The version for the commit's own entry, if its tasks have reported all that it needs. */
  Optional<IcebergView.Publication> prepare(
      Snapshot now, String instant, HoodieCommitMetadata commit, List<WrittenFile> files) {
    List<ShownGroup> groups = new ArrayList<>();
    CommitContents.replacedGroups(commit)
        .forEach(
            (partition, ids) ->
                ids.forEach(
                    id -> groups.add(new ShownGroup(partition, id, Collections.emptyList()))));
    if (!files.stream().allMatch(file -> file.shown().isPresent())
        || leavesLogs(now, instant, commit)) {
      return Optional.empty();
    }
    files.forEach(file -> groups.add(file.shown().get()));
    try {
      return view.next(now, instant, layout, groups);
    } catch (IOException | RuntimeException | FSError failure) {
      LOG.warn("Could not prepare the Iceberg metadata of {}", table.name(), failure);
      return Optional.empty();
    }
  }

  /** A compaction leaves the logs that were written after its plan. */
  private static boolean leavesLogs(Snapshot now, String instant, HoodieCommitMetadata commit) {
    Set<HoodieFileGroupId> written = CommitContents.touchedGroups(commit);
    return commit.getOperationType() == WriteOperationType.COMPACT
        && CommitContents.touchedPartitions(commit).stream()
            .flatMap(partition -> now.slicesAfter(partition, instant, commit).stream())
            .anyMatch(slice -> written.contains(slice.group()) && !slice.logs().isEmpty());
  }

  /**
   * For a commit that is in. Returns whether Iceberg's readers see it.
   *
   * @param published what its entry has published
   */
  boolean finish(Optional<IcebergView.Publication> published) {
    try {
      sweepIsDue =
          IcebergSweep.isDueAfter(
              published.isPresent() && published.get().confirm()
                  ? published.get().version()
                  : view.catchUp(handle.recent()));
      return true;
    } catch (Exception | FSError failure) {
      LOG.warn("Could not bring the Iceberg metadata of {} up to date", table.name(), failure);
      return false;
    }
  }

  boolean makesSweepDue() {
    return sweepIsDue;
  }
}
