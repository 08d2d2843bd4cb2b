package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.read.ColumnFilter;
import io.hudisql.spark.read.RowFilter;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.ValueRange;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Rules out slices whose column statistics show that no row can pass the conditions. */
public final class RangeFilter {
  private RangeFilter() {}

  public static List<Slice> prune(
      Snapshot snapshot, List<Slice> slices, List<Expression> conditions) {
    if (slices.isEmpty() || !snapshot.definition().settings().flag(Setting.DATA_SKIPPING)) {
      return slices;
    }
    RowFilter test = RowFilter.allOf(RowFilters.of(conditions));
    if (!test.mayPass(leaf -> ValueRange.UNKNOWN)) {
      return Collections.emptyList();
    }
    Set<String> columns =
        test.leaves()
            .filter(ColumnFilter::isJudgedByBounds)
            .map(leaf -> leaf.column().storedName())
            .collect(Collectors.toSet());
    if (columns.isEmpty()) {
      return slices;
    }
    ColumnStats stats = new ColumnStats(snapshot, slices, columns);
    return slices.stream()
        .filter(
            slice ->
                test.mayPass(
                    leaf ->
                        leaf.isJudgedByBounds()
                            ? ValueRange.of(stats, slice, leaf.column())
                            : ValueRange.UNKNOWN))
        .collect(Collectors.toList());
  }
}
