package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.schema.TableSchema;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** What a table's indexes tell the planner about slices, before any is read. */
public final class SliceStatistics {
  private SliceStatistics() {}

  /** The slices that may hold a row which passes all the conditions. */
  public static List<Slice> prune(
      Snapshot snapshot, TableSchema schema, List<Slice> slices, List<Expression> conditions) {
    return KeyFilter.prune(snapshot, schema, slices, conditions);
  }

  /** The column's bounds, in the slices where they are known and cover each row that can match. */
  public static Map<Slice, Bounds> bounds(
      Snapshot snapshot, List<Slice> slices, Attribute column, boolean nullMatches) {
    ColumnStats stats = new ColumnStats(snapshot, slices, Collections.singleton(column.name()));
    Map<Slice, Bounds> found = new HashMap<>();
    for (Slice slice : slices) {
      stats
          .range(slice, column.name())
          .filter(range -> !nullMatches || range.nulls() == 0)
          .flatMap(range -> Bounds.of(range.min(), range.max(), column.dataType()))
          .ifPresent(bounds -> found.put(slice, bounds));
    }
    return found;
  }
}
