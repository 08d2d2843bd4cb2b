package io.hudisql.spark.read;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** What commits and column statistics say exactly of slices' rows, with no data file opened. */
public final class SliceFacts {
  private final TableSchema schema;
  private final Map<String, HoodieWriteStat> ownFiles = new HashMap<>();
  private final String countedColumn;
  private final ColumnStats stats;

  /**
   * @param columns those whose {@link #extremes} will be asked for
   */
  public SliceFacts(
      Snapshot snapshot, TableSchema schema, List<Slice> slices, Collection<String> columns) {
    this.schema = schema;
    countedColumn =
        schema.definition().hasMetaFields()
            ? HoodieRecord.RECORD_KEY_METADATA_FIELD
            : schema.columns().fieldNames()[0];
    readOwnCommits(snapshot, slices);
    List<Slice> bases =
        slices.stream()
            .filter(slice -> slice.base().isPresent() && deletedByLogs(slice).isPresent())
            .filter(slice -> !columns.isEmpty() || !own(slice.base().get()).isPresent())
            .map(SliceFacts::baseOf)
            .collect(Collectors.toList());
    Set<String> wanted = new HashSet<>(columns);
    wanted.add(countedColumn);
    stats = new ColumnStats(snapshot, bases, wanted);
  }

  /** Other writers count what they were given, which may not be what their files hold or change. */
  private void readOwnCommits(Snapshot snapshot, List<Slice> slices) {
    Set<String> instants =
        slices.stream()
            .flatMap(slice -> slice.files().stream())
            .map(DataFile::instant)
            .collect(Collectors.toSet());
    HoodieTimeline active = snapshot.metaClient().getActiveTimeline();
    List<HoodieInstant> commits =
        snapshot
            .commits()
            .getInstantsAsStream()
            .filter(
                commit ->
                    instants.contains(commit.requestedTime())
                        && active.containsInstant(commit.requestedTime()))
            .collect(Collectors.toList());
    try {
      for (HoodieCommitMetadata commit :
          Requests.map(commits, each -> Commits.read(snapshot.metaClient(), each))) {
        if (commit.getMetadata(CommitContents.OPERATION) != null) {
          commit.getWriteStats().stream()
              .filter(stat -> stat.getPath() != null)
              .forEach(
                  stat ->
                      ownFiles.put(
                          stat.getPath().substring(stat.getPath().lastIndexOf('/') + 1), stat));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public OptionalLong rowCount(Slice slice) {
    OptionalLong deleted = deletedByLogs(slice);
    if (!slice.base().isPresent() || !deleted.isPresent()) {
      return OptionalLong.empty();
    }
    Optional<Long> rows = own(slice.base().get()).map(HoodieWriteStat::getNumWrites);
    if (!rows.isPresent()) {
      rows =
          stats
              .range(baseOf(slice), countedColumn)
              .map(ColumnRange::values)
              .filter(values -> values > 0);
    }
    return rows.isPresent()
        ? OptionalLong.of(rows.get() - deleted.getAsLong())
        : OptionalLong.empty();
  }

  /** The range of a column, if rows of the slice have both of its ends. */
  public Optional<ColumnRange> extremes(Slice slice, String column) {
    boolean untouched =
        slice.logs().isEmpty()
            || (deletedByLogs(slice).equals(OptionalLong.of(0))
                && schema.keys().stream().anyMatch(key -> key.name().equals(column)));
    // Hudi takes a row group of NULLs for one of zeros.
    return untouched
        ? stats.range(baseOf(slice), column).filter(range -> range.nulls() == 0)
        : Optional.empty();
  }

  /** Known for our own logs, whose records each update or delete one row that is there. */
  private OptionalLong deletedByLogs(Slice slice) {
    TableDefinition table = TableDefinition.from(schema.definition());
    boolean recordsMaySayMore =
        table.isChangelog() || table.hasOwnMerger() || schema.deleteMarker().isPresent();
    long deleted = 0;
    for (DataFile log : slice.logs()) {
      Optional<HoodieWriteStat> stat = own(log);
      if (recordsMaySayMore || !stat.isPresent() || stat.get().getNumInserts() > 0) {
        return OptionalLong.empty();
      }
      deleted += stat.get().getNumDeletes();
    }
    return OptionalLong.of(deleted);
  }

  /** Before version 8 a log may hold several commits, or one that this snapshot does not have. */
  private Optional<HoodieWriteStat> own(DataFile file) {
    return Optional.ofNullable(ownFiles.get(file.name()))
        .filter(
            stat -> schema.definition().version() >= 8 || !(stat instanceof HoodieDeltaWriteStat));
  }

  private static Slice baseOf(Slice slice) {
    return slice.withLogs(Collections.emptyList());
  }
}
