package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** What Spark's optimizer is told of the slices that are left after pruning. */
final class ScanEstimate implements Statistics {
  /** Of more slices than these, a sample stands for all. */
  private static final int MOST_COUNTED_SLICES = 2000;

  private final ScanRequest request;
  private final List<Slice> slices;
  private final long fileBytes;
  private final OptionalLong rows;
  private final Map<NamedReference, ColumnStatistics> columns;

  ScanEstimate(ScanRequest request, List<Slice> slices) {
    this.request = request;
    this.slices = slices;
    fileBytes = slices.stream().mapToLong(Slice::bytes).sum();
    rows = slices.isEmpty() ? OptionalLong.of(0) : countRows();
    columns = estimateColumns();
  }

  /** On an object store it adds no request, unless the optimizer is set to go by costs. */
  private OptionalLong countRows() {
    List<Slice> sample = new ArrayList<>();
    int step = (slices.size() + MOST_COUNTED_SLICES - 1) / MOST_COUNTED_SLICES;
    for (int i = 0; i < slices.size(); i += step) {
      sample.add(slices.get(i));
    }
    boolean mayLoad =
        Sessions.conf(request.session).cboEnabled() || SliceFacts.isOnDisk(request.snapshot);
    SliceFacts facts =
        new SliceFacts(request.snapshot, request.schema, sample, Collections.emptyList(), mayLoad);
    long counted = 0;
    long countedBytes = 0;
    for (Slice slice : sample) {
      OptionalLong count = facts.rowCount(slice);
      if (count.isPresent()) {
        counted += count.getAsLong();
        countedBytes += slice.bytes();
      }
    }
    return countedBytes == 0
        ? ColumnCounts.rowsIn(request.snapshot.definition(), fileBytes)
        : OptionalLong.of(Math.round(counted * ((double) fileBytes / countedBytes)));
  }

  private Map<NamedReference, ColumnStatistics> estimateColumns() {
    Map<NamedReference, ColumnStatistics> estimates = new HashMap<>();
    for (StructField column : request.columns.fields()) {
      ColumnCounts counts =
          ColumnCounts.of(request.snapshot.definition(), column.name()).orElse(null);
      if (counts == null) {
        continue;
      }
      // By costs, Spark takes a number without bounds to match nothing.
      boolean needsBounds =
          Sessions.conf(request.session).cboEnabled()
              && !(column.dataType() instanceof StringType
                  || column.dataType() instanceof BinaryType);
      Optional<Bounds> bounds = needsBounds ? boundsOf(column) : Optional.empty();
      if (bounds.isPresent() || !needsBounds) {
        estimates.put(
            referenceTo(column), new ColumnEstimate(counts, rows.orElse(counts.rows), bounds));
      }
    }
    return estimates;
  }

  private static NamedReference referenceTo(StructField column) {
    return Expressions.column(FieldPath.backticked(column.name()));
  }

  private Optional<Bounds> boundsOf(StructField column) {
    String name = AvroNames.of(column.name());
    ColumnStats stats = new ColumnStats(request.snapshot, slices, Collections.singleton(name));
    return slices.stream()
        .map(slice -> stats.range(slice, name))
        .reduce((left, right) -> left.flatMap(first -> right.flatMap(first::union)))
        .orElse(Optional.empty())
        .flatMap(range -> Bounds.of(range.min(), range.max(), column.dataType()));
  }

  @Override
  public Map<NamedReference, ColumnStatistics> columnStats() {
    return columns;
  }

  @Override
  public OptionalLong numRows() {
    return rows;
  }

  /**
   * The rows times their width. Until they are analysed, text and lists count for at least their
   * share of the files, as Spark's guess at their width may be far too low.
   */
  @Override
  public OptionalLong sizeInBytes() {
    double share =
        Math.min(1, (request.columns.defaultSize() + 1.0) / request.schema.columns().defaultSize());
    long ofFiles =
        (long) (fileBytes * share * Sessions.conf(request.session).fileCompressionFactor());
    long width = 0;
    boolean isGuess = false;
    for (StructField column : request.columns.fields()) {
      Optional<ColumnCounts> counts = ColumnCounts.of(request.snapshot.definition(), column.name());
      width += counts.map(known -> known.meanBytes).orElse((long) column.dataType().defaultSize());
      isGuess |= !counts.isPresent() && !UnsafeRow.isMutable(column.dataType());
    }
    long ofRows = rows.orElse(0) * Math.max(1, width);
    return OptionalLong.of(isGuess || !rows.isPresent() ? Math.max(ofRows, ofFiles) : ofRows);
  }
}
