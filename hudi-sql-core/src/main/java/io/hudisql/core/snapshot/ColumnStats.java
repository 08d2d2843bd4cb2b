package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.MetadataPartitionType;

/**
 * The column statistics of slices, from the metadata table. Files never change, so they are kept.
 */
public final class ColumnStats {
  private static final Cache<String, Map<String, Optional<ColumnRange>>> BY_FILE =
      Caffeine.newBuilder().maximumSize(50_000).softValues().build();

  private final Map<String, Map<String, Optional<ColumnRange>>> byFile = new HashMap<>();
  private final TableDefinition table;

  /** Loads, in one lookup, what is not yet known of these columns in these slices. */
  public ColumnStats(Snapshot snapshot, Collection<Slice> slices, Collection<String> columns) {
    this.table = snapshot.definition();
    List<Pair<String, String>> missing = new ArrayList<>();
    for (Slice slice : slices) {
      for (DataFile file : slice.files()) {
        String key = key(table, slice.partition(), file.name());
        // Before version 8 a log file may grow, under the same name.
        String version = key + "#" + file.bytes();
        Map<String, Optional<ColumnRange>> known =
            Objects.requireNonNull(BY_FILE.get(version, unused -> new ConcurrentHashMap<>()));
        byFile.put(key, known);
        if (!known.keySet().containsAll(columns)) {
          missing.add(Pair.of(slice.partition(), file.name()));
        }
      }
    }
    if (!missing.isEmpty()
        && table.config().isMetadataPartitionAvailable(MetadataPartitionType.COLUMN_STATS)) {
      load(snapshot, missing, new ArrayList<>(columns));
    }
  }

  private void load(Snapshot snapshot, List<Pair<String, String>> files, List<String> columns) {
    Map<Pair<String, String>, List<org.apache.hudi.avro.model.HoodieMetadataColumnStats>> stored =
        snapshot.readMetadata(metadata -> metadata.getColumnStats(files, columns));
    for (Pair<String, String> file : files) {
      Map<String, Optional<ColumnRange>> known =
          Objects.requireNonNull(byFile.get(key(table, file.getLeft(), file.getRight())));
      stored.getOrDefault(file, Collections.emptyList()).stream()
          .filter(stats -> !stats.getIsDeleted())
          .forEach(stats -> known.put(stats.getColumnName(), Optional.of(ColumnRange.of(stats))));
      columns.forEach(column -> known.putIfAbsent(column, Optional.empty()));
    }
  }

  public static void remember(
      TableDefinition table, String partition, DataFile file, Map<String, ColumnRange> ranges) {
    Map<String, Optional<ColumnRange>> known = new ConcurrentHashMap<>();
    ranges.forEach((column, range) -> known.put(column, Optional.of(range)));
    BY_FILE.put(key(table, partition, file.name()) + "#" + file.bytes(), known);
  }

  /** The column's range in each file of the slice, where it is known. */
  public List<Optional<ColumnRange>> ranges(Slice slice, String column) {
    return slice.files().stream()
        .map(
            file ->
                isOutdated(file, column)
                    ? Optional.<ColumnRange>empty()
                    : byFile
                        .getOrDefault(
                            key(table, slice.partition(), file.name()), Collections.emptyMap())
                        .getOrDefault(column, Optional.empty()))
        .collect(Collectors.toList());
  }

  /** A range that covers the column in every row of the slice; nothing if one file's is unknown. */
  public Optional<ColumnRange> range(Slice slice, String column) {
    return ranges(slice, column).stream()
        .reduce((left, right) -> left.flatMap(first -> right.flatMap(first::union)))
        .orElse(Optional.empty());
  }

  private boolean isOutdated(DataFile file, String column) {
    return table.history().everChanged().contains(column)
        && table.history().changedSince(file.instant()).contains(column);
  }

  private static String key(TableDefinition table, String partition, String fileName) {
    return table.location() + "/" + partition + "/" + fileName;
  }
}
