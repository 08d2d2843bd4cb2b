package io.hudisql.spark.scan;

import io.hudisql.planner.scan.SlicePart;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The slices that one task reads. */
final class ScanTask implements InputPartition {
  private static final long serialVersionUID = 1L;

  final List<SlicePart> parts;

  ScanTask(List<SlicePart> parts) {
    this.parts = parts;
  }
}
