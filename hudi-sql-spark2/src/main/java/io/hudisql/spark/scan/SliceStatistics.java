package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.schema.TableSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * What a table's indexes tell the planner about slices. Hudi 0.11 keeps no column statistics by
 * default, so here only partitions rule a slice out.
 */
public final class SliceStatistics {
  private SliceStatistics() {}

  public static List<Slice> prune(
      Snapshot unusedSnapshot,
      TableSchema unusedSchema,
      List<Slice> slices,
      List<Expression> unusedConditions) {
    return slices;
  }

  public static Map<Slice, Bounds> bounds(
      Snapshot unusedSnapshot,
      List<Slice> unusedSlices,
      Attribute unusedColumn,
      boolean unusedNullMatches) {
    return Collections.emptyMap();
  }
}
