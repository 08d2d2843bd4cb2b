package io.hudisql.table.snapshot;

import io.hudisql.table.definition.Definition;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** A table as one set of whole commits left it. */
public interface TableSnapshot {
  StoredTable<?> handle();

  /** Its timeline is this snapshot's: never reload it. */
  HoodieTableMetaClient metaClient();

  Definition definition();

  HoodieTimeline commits();

  HoodieCommitMetadata read(HoodieInstant commit);

  /** Files that the latest commits wrote. Commits are read only as far as the stream is. */
  Stream<HoodieWriteStat> filesNewestFirst();

  /** Whether two of the table's latest snapshots found it the same. */
  boolean isLike(TableSnapshot other);

  Set<String> partitions();

  /** Those whose hidden columns may be wrong for rows that other writers have put there. */
  default Predicate<String> uncheckedPartitions() {
    return partition -> true;
  }

  List<Slice> slices(Collection<String> partitions);

  default List<Slice> slices(Predicate<String> partitionFilter) {
    return slices(partitions().stream().filter(partitionFilter).collect(Collectors.toList()));
  }

  /** Hudi's view takes a write that began before the table's first commit for an archived one. */
  default boolean isUncommitted(Slice slice) {
    return commits().isBeforeTimelineStarts(slice.baseInstant())
        && metaClient()
            .getCommitsTimeline()
            .filterPendingExcludingCompaction()
            .containsInstant(slice.baseInstant());
  }
}
