package io.hudisql.spark.read;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.OwnWrites;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.WriteTokens;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.storage.HadoopFiles;
import java.math.BigDecimal;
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
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What paths, commits and column statistics say of slices' rows, with no data file opened. */
public final class SliceFacts {
  /** On an object store, a few small slices are read sooner than the facts that might spare it. */
  private static final int MANY_SLICES = 32;

  private static final long MANY_BYTES = 256 << 20;

  /** Statistics may cut longer text short. */
  private static final int WHOLE_TEXT_BYTES = 60;

  private final TableSchema schema;
  private final Partitioning partitioning;

  /** The names of the columns in paths, by their stored names. */
  private final Map<String, String> inPath;

  private final Set<String> keys;
  private final boolean recordsMaySayMore;
  private final Map<String, Optional<Map<String, @Nullable Object>>> paths = new HashMap<>();
  private final Map<Slice, OptionalLong> rowCounts = new HashMap<>();
  private final String countedColumn;
  private final Snapshot snapshot;
  private final List<Slice> slices;
  private final boolean mayLoad;
  private final ColumnStats stats;
  private @Nullable ColumnStats counts;

  /**
   * @param columns those that will be asked about
   * @param mayLoad false to make do with what this process remembers
   */
  public SliceFacts(
      Snapshot snapshot,
      TableSchema schema,
      List<Slice> slices,
      Collection<String> columns,
      boolean mayLoad) {
    this.snapshot = snapshot;
    this.schema = schema;
    this.slices = slices;
    this.mayLoad = mayLoad;
    TableDefinition table = TableDefinition.from(schema.definition());
    partitioning = new Partitioning(schema);
    inPath =
        partitioning.columnsInPath().stream()
            .collect(Collectors.toMap(FieldPath::storedName, FieldPath::name));
    keys = schema.keys().stream().map(FieldPath::storedName).collect(Collectors.toSet());
    recordsMaySayMore =
        table.isChangelog() || table.hasOwnMerger() || schema.deleteMarker().isPresent();
    countedColumn =
        table.hasMetaFields()
            ? HoodieRecord.RECORD_KEY_METADATA_FIELD
            : AvroNames.of(schema.columns().fieldNames()[0]);
    Set<String> stored = new HashSet<>(columns);
    stored.removeAll(inPath.keySet());
    stats = new ColumnStats(snapshot, slices, stored, mayLoad);
  }

  /** Whether facts that may only spare some of these slices are worth loading. */
  public static boolean areWorthLoading(Snapshot snapshot, List<Slice> slices) {
    return slices.size() >= (isOnDisk(snapshot) ? 2 : MANY_SLICES)
        || (slices.size() > 1 && slices.stream().mapToLong(Slice::bytes).sum() >= MANY_BYTES);
  }

  public static boolean isOnDisk(Snapshot snapshot) {
    return !HadoopFiles.isObjectStore(Storage.fileSystem(snapshot.metaClient()));
  }

  /** The values of the columns in the slice's path, if it gives them. */
  public Optional<Map<String, @Nullable Object>> pathValues(Slice slice) {
    return paths.computeIfAbsent(slice.partition(), partitioning::valuesOf);
  }

  /** A range that covers the column in every row of the slice. */
  public ValueRange range(Slice slice, TestedColumn column) {
    String name = column.storedName();
    if (inPath.containsKey(name)) {
      return pathValues(slice)
          .map(values -> ValueRange.ofValue(values.get(inPath.get(name)), column.type()))
          .orElse(ValueRange.UNKNOWN);
    }
    return ValueRange.of(stats, slice, column);
  }

  public OptionalLong rowCount(Slice slice) {
    return rowCounts.computeIfAbsent(slice, this::countRows);
  }

  private OptionalLong countRows(Slice slice) {
    ColumnStats ofForeignFiles = counts();
    OptionalLong deleted = deletedByLogs(slice);
    if (!slice.base().isPresent() || !deleted.isPresent()) {
      return OptionalLong.empty();
    }
    DataFile base = slice.base().get();
    Optional<Long> rows = OwnWrites.of(base).map(written -> written.writes);
    if (!rows.isPresent()) {
      rows =
          ofForeignFiles
              .range(base, countedColumn)
              .map(ColumnRange::values)
              .filter(values -> values > 0);
    }
    return rows.isPresent()
        ? OptionalLong.of(rows.get() - deleted.getAsLong())
        : OptionalLong.empty();
  }

  private ColumnStats counts() {
    if (counts == null) {
      OwnWrites.learn(snapshot, slices, mayLoad);
      List<Slice> bases =
          slices.stream()
              .filter(
                  slice -> slice.base().filter(file -> !OwnWrites.of(file).isPresent()).isPresent())
              .filter(slice -> deletedByLogs(slice).isPresent())
              .map(slice -> slice.withLogs(Collections.emptyList()))
              .collect(Collectors.toList());
      counts = new ColumnStats(snapshot, bases, Collections.singleton(countedColumn), mayLoad);
    }
    return counts;
  }

  /** At least so many rows of the slice have a value in the column. */
  public long leastValueCount(Slice slice, TestedColumn column) {
    long rows = rowCount(slice).orElse(0);
    if (!range(slice, column).mayHaveNulls) {
      return rows;
    }
    return stats
        .range(slice, column.storedName())
        .filter(range -> range.nulls() > 0)
        .map(range -> Math.max(0, rows - range.nulls()))
        .orElse(0L);
  }

  /** How many rows of the slice have a value in the column. */
  public OptionalLong valueCount(Slice slice, TestedColumn column) {
    OptionalLong rows = rowCount(slice);
    if (!rows.isPresent() || !range(slice, column).mayHaveNulls) {
      return rows;
    }
    // Where long text or a NaN has left no statistics, Hudi takes all the values for NULLs.
    boolean countsNulls =
        ValueKeys.exist(column.type())
            && !ValueKeys.isFloating(column.type())
            && !(column.type() instanceof StringType);
    Optional<ColumnRange> range =
        stats
            .range(slice, column.storedName())
            .filter(known -> countsNulls && slice.logs().isEmpty() && known.nulls() > 0);
    return range.isPresent()
        ? OptionalLong.of(rows.getAsLong() - range.get().nulls())
        : OptionalLong.empty();
  }

  /** The column's greatest or least value in the slice, in Catalyst's type, if it is known. */
  public Optional<Object> extreme(Slice slice, TestedColumn column, boolean greatest) {
    String name = column.storedName();
    boolean untouched =
        rowCount(slice).isPresent()
            && (slice.logs().isEmpty()
                || (deletedByLogs(slice).equals(OptionalLong.of(0)) && keys.contains(name)));
    if (!untouched) {
      return Optional.empty();
    }
    DataFile base = slice.base().get();
    return stats
        .range(base, name)
        .flatMap(
            range ->
                Bounds.of(range.min(), range.max(), column.type())
                    .map(bounds -> greatest ? bounds.max() : bounds.min())
                    .filter(value -> isExact(value, column.type(), range, base)));
  }

  private boolean isExact(Object bound, DataType type, ColumnRange range, DataFile file) {
    if (bound instanceof UTF8String) {
      return range.nulls() == 0
          && WriteTokens.isOurs(file.name())
          && ((UTF8String) bound).numBytes() < WHOLE_TEXT_BYTES;
    }
    // Other writers' times may be in another unit.
    if (type instanceof DatetimeType && !schema.definition().createdHere()) {
      return false;
    }
    // Hudi takes a row group of NULLs for one of zeros.
    Object key = ValueKeys.of(bound, type);
    return range.nulls() == 0
        || (key instanceof Long ? (Long) key != 0 : ((BigDecimal) key).signum() != 0);
  }

  /** Known for our own logs, whose records each update or delete one row that is there. */
  private OptionalLong deletedByLogs(Slice slice) {
    long deleted = 0;
    for (DataFile log : slice.logs()) {
      Optional<OwnWrites.Counts> written = OwnWrites.of(log);
      if (recordsMaySayMore || !written.isPresent() || written.get().inserts > 0) {
        return OptionalLong.empty();
      }
      deleted += written.get().deletes;
    }
    return OptionalLong.of(deleted);
  }
}
