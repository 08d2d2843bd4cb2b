package io.hudisql.spark.scan;

import io.hudisql.planner.scan.SlicePart;
import io.hudisql.spark.read.ValueRange;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The slices that one task reads. */
final class ScanTask implements InputPartition {
  private static final long serialVersionUID = 1L;

  final List<SlicePart> parts;

  /** For ORDER BY with LIMIT, the range of the order's key in each part. Otherwise empty. */
  final List<ValueRange> ranges;

  ScanTask(List<SlicePart> parts, List<ValueRange> ranges) {
    this.parts = parts;
    this.ranges = ranges;
  }
}
