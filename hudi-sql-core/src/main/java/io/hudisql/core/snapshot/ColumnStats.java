package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.avro.model.HoodieMetadataColumnStats;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.jspecify.annotations.Nullable;

/**
 * The column statistics of slices, from the metadata table. Files never change, so they are kept,
 * in a share of the heap.
 */
public final class ColumnStats {
  private static final int HEAP_PER_CACHED_BYTE = 8;
  private static final int BYTES_PER_RANGE = 450;

  /** Bounds what one lookup holds besides its results. */
  private static final int RANGES_PER_LOOKUP = 100_000;

  private static final Cache<Key, Optional<ColumnRange>> KEPT =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_PER_CACHED_BYTE)
          .weigher((Key key, Optional<ColumnRange> range) -> memoryOf(range))
          .softValues()
          .executor(Runnable::run)
          .build();

  /** By column, and by the very files that were asked for. */
  private final Map<String, Map<DataFile, Optional<ColumnRange>>> ranges = new HashMap<>();

  private final TableDefinition table;
  private final Set<String> everChanged;
  private final boolean hasOwnMerger;

  /** Loads what is not yet known of these columns in these slices. */
  public ColumnStats(Snapshot snapshot, Collection<Slice> slices, Collection<String> columns) {
    this(snapshot, slices, columns, true);
  }

  /**
   * @param mayLoad false to make do with what this process remembers
   */
  public ColumnStats(
      Snapshot snapshot, Collection<Slice> slices, Collection<String> columns, boolean mayLoad) {
    table = snapshot.definition();
    hasOwnMerger = table.hasOwnMerger();
    everChanged = table.history().everChanged();
    Map<Key, List<DataFile>> missing = new LinkedHashMap<>();
    for (String column : columns) {
      Map<DataFile, Optional<ColumnRange>> ofColumn = new HashMap<>(2 * slices.size());
      ranges.put(column, ofColumn);
      for (Slice slice : slices) {
        for (DataFile file : slice.files()) {
          Key key = new Key(table, slice.partition(), file, column);
          Optional<ColumnRange> known = KEPT.getIfPresent(key);
          if (known == null) {
            missing.computeIfAbsent(key, unused -> new ArrayList<>()).add(file);
          } else {
            ofColumn.put(file, known);
          }
        }
      }
    }
    if (mayLoad
        && !missing.isEmpty()
        && table.config().isMetadataPartitionAvailable(MetadataPartitionType.COLUMN_STATS)) {
      snapshot.readMetadata(
          metadata -> {
            for (List<Key> batch :
                CollectionUtils.batches(new ArrayList<>(missing.keySet()), RANGES_PER_LOOKUP)) {
              load(metadata, batch, missing);
            }
            return ranges;
          });
    }
  }

  private void load(HoodieTableMetadata metadata, List<Key> keys, Map<Key, List<DataFile>> files) {
    Map<Pair<String, String>, List<HoodieMetadataColumnStats>> stored =
        metadata.getColumnStats(
            keys.stream().map(Key::inIndex).distinct().collect(Collectors.toList()),
            keys.stream().map(key -> key.column).distinct().collect(Collectors.toList()));
    for (Key key : keys) {
      Optional<ColumnRange> range =
          stored.getOrDefault(key.inIndex(), Collections.emptyList()).stream()
              .filter(stats -> !stats.getIsDeleted() && key.column.equals(stats.getColumnName()))
              .findAny()
              .map(ColumnRange::of);
      Objects.requireNonNull(files.get(key)).forEach(file -> rangesOf(key.column).put(file, range));
      KEPT.put(key, range);
    }
  }

  private Map<DataFile, Optional<ColumnRange>> rangesOf(String column) {
    return ranges.getOrDefault(column, Collections.emptyMap());
  }

  public static void remember(
      TableDefinition table, String partition, DataFile file, Map<String, ColumnRange> ranges) {
    ranges.forEach(
        (column, range) -> KEPT.put(new Key(table, partition, file, column), Optional.of(range)));
  }

  private static int memoryOf(Optional<ColumnRange> range) {
    return BYTES_PER_RANGE
        + range.map(known -> memoryOf(known.min()) + memoryOf(known.max())).orElse(0);
  }

  private static int memoryOf(@Nullable Object bound) {
    if (bound instanceof ByteBuffer) {
      return ((ByteBuffer) bound).capacity();
    }
    return bound instanceof CharSequence ? 2 * ((CharSequence) bound).length() : 0;
  }

  /** The column's range in each file of the slice, where it is known. */
  public List<Optional<ColumnRange>> ranges(Slice slice, String column) {
    return slice.files().stream().map(file -> range(file, column)).collect(Collectors.toList());
  }

  /** A range that covers the column in every row of the slice; nothing if one file's is unknown. */
  public Optional<ColumnRange> range(Slice slice, String column) {
    // A table's own merger may compute values that no file has.
    if (hasOwnMerger
        && !slice.logs().isEmpty()
        && !table.keyFields().contains(column)
        && !HoodieRecord.HOODIE_META_COLUMNS.contains(column)) {
      return Optional.empty();
    }
    Optional<ColumnRange> all = null;
    for (DataFile file : slice.files()) {
      Optional<ColumnRange> next = range(file, column);
      all = all == null ? next : all.flatMap(first -> next.flatMap(first::union));
    }
    return all == null ? Optional.empty() : all;
  }

  /** The column's range in one of the slices' files. */
  public Optional<ColumnRange> range(DataFile file, String column) {
    return everChanged.contains(column)
            && table.history().changedSince(file.instant()).contains(column)
        ? Optional.empty()
        : rangesOf(column).getOrDefault(file, Optional.empty());
  }

  /** It shares its strings with the listing, so it takes little memory and is quick to hash. */
  private static final class Key {
    private final String location;
    private final String partition;
    private final String file;

    /** Before version 8 a log file may grow, under the same name. */
    private final long bytes;

    private final String column;

    Key(TableDefinition table, String partition, DataFile file, String column) {
      this.location = table.location();
      this.partition = partition;
      this.file = file.name();
      this.bytes = file.bytes();
      this.column = column;
    }

    Pair<String, String> inIndex() {
      return Pair.of(partition, file);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Key)) {
        return false;
      }
      Key key = (Key) other;
      return file.equals(key.file)
          && bytes == key.bytes
          && column.equals(key.column)
          && partition.equals(key.partition)
          && location.equals(key.location);
    }

    @Override
    public int hashCode() {
      // Under a small multiplier, numbered buckets would collide with numbered partitions.
      return (file.hashCode() * 0x9E3779B1 + partition.hashCode()) * 31 + column.hashCode();
    }
  }
}
