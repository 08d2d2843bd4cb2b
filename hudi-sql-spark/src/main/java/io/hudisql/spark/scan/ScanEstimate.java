package io.hudisql.spark.scan;

import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.types.StructType;

/** What Spark's optimizer is told of the slices that are left after pruning. */
final class ScanEstimate implements Statistics {
  /** Of more slices than these, a sample stands for all. */
  private static final int MOST_COUNTED_SLICES = 2000;

  private final ScanRequest request;
  private final long fileBytes;
  private final OptionalLong rows;

  ScanEstimate(ScanRequest request, List<Slice> slices) {
    this.request = request;
    fileBytes = slices.stream().mapToLong(Slice::bytes).sum();
    rows = slices.isEmpty() ? OptionalLong.of(0) : countRows(slices);
  }

  /** On an object store it adds no request, unless the optimizer is set to go by costs. */
  private OptionalLong countRows(List<Slice> slices) {
    int step = (slices.size() + MOST_COUNTED_SLICES - 1) / MOST_COUNTED_SLICES;
    List<Slice> sample = new ArrayList<>();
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
        ? OptionalLong.empty()
        : OptionalLong.of(Math.round(counted * ((double) fileBytes / countedBytes)));
  }

  @Override
  public OptionalLong numRows() {
    return rows;
  }

  /**
   * The rows times their width. Spark's guess at the width of text or a list may be far too low, so
   * those count for at least their share of the files.
   */
  @Override
  public OptionalLong sizeInBytes() {
    StructType columns = request.columns;
    double share =
        Math.min(1, (columns.defaultSize() + 1.0) / request.schema.columns().defaultSize());
    long ofFiles =
        (long) (fileBytes * share * Sessions.conf(request.session).fileCompressionFactor());
    if (!rows.isPresent()) {
      return OptionalLong.of(ofFiles);
    }
    long ofRows = rows.getAsLong() * Math.max(1, columns.defaultSize());
    boolean fixedWidth =
        Arrays.stream(columns.fields()).allMatch(field -> UnsafeRow.isMutable(field.dataType()));
    return OptionalLong.of(fixedWidth ? ofRows : Math.max(ofRows, ofFiles));
  }
}
