package io.hudisql.spark.scan;

import io.hudisql.planner.scan.Bounds;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;

/** A column's counts as ANALYZE TABLE found them, scaled to the rows of one scan. */
final class ColumnEstimate implements ColumnStatistics {
  private final ColumnCounts counts;
  private final long rows;
  private final Optional<Bounds> bounds;

  ColumnEstimate(ColumnCounts counts, long rows, Optional<Bounds> bounds) {
    this.counts = counts;
    this.rows = rows;
    this.bounds = bounds;
  }

  @Override
  public OptionalLong distinctCount() {
    return OptionalLong.of(Math.min(rows, counts.distinct));
  }

  @Override
  public OptionalLong nullCount() {
    return OptionalLong.of(Math.round((double) counts.nulls / Math.max(1, counts.rows) * rows));
  }

  @Override
  public OptionalLong avgLen() {
    return OptionalLong.of(counts.meanBytes);
  }

  @Override
  public OptionalLong maxLen() {
    return OptionalLong.of(counts.mostBytes);
  }

  @Override
  public Optional<Object> min() {
    return bounds.map(Bounds::min);
  }

  @Override
  public Optional<Object> max() {
    return bounds.map(Bounds::max);
  }
}
