package io.hudisql.spark.upkeep;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value of some columns in each slice. NULL is the least of all. */
final class ValueBoxes {
  private final List<Comparator<@Nullable Object>> orders = new ArrayList<>();

  /** For each column in turn, its two ends. */
  private final Map<Slice, @Nullable Object[]> ends = new HashMap<>();

  /** From statistics, and by reading the columns of the slices that lack them. */
  ValueBoxes(
      SparkSession session,
      Snapshot snapshot,
      Target target,
      List<Slice> slices,
      List<Expression> columns) {
    Set<Slice> unknown = new LinkedHashSet<>();
    for (Expression column : columns) {
      int first = 2 * orders.size();
      orders.add(Comparator.nullsFirst(TypeUtils.getInterpretedOrdering(column.dataType())));
      Map<Slice, Bounds> known =
          column instanceof Attribute
              ? TableReader.LINE.bounds(snapshot, slices, (Attribute) column, true)
              : Collections.emptyMap();
      for (Slice slice : slices) {
        Bounds bounds = known.get(slice);
        if (bounds == null) {
          unknown.add(slice);
        } else {
          endsOf(slice, columns.size())[first] = bounds.min();
          endsOf(slice, columns.size())[first + 1] = bounds.max();
        }
      }
    }
    if (!unknown.isEmpty()) {
      read(session, snapshot, target, new ArrayList<>(unknown), columns);
    }
  }

  private @Nullable Object[] endsOf(Slice slice, int columns) {
    return ends.computeIfAbsent(slice, unused -> new Object[2 * columns]);
  }

  private void read(
      SparkSession session,
      Snapshot snapshot,
      Target target,
      List<Slice> slices,
      List<Expression> columns) {
    JobPhases.enter(session.sparkContext(), "finding files that are out of order");
    Map<Slice, Integer> numbers = new HashMap<>();
    slices.forEach(slice -> numbers.put(slice, numbers.size()));
    List<Column> measures = new ArrayList<>();
    for (Expression expression : columns) {
      Column column = SparkAdapter.LINE.column(expression);
      measures.add(when(count(column).equalTo(count(lit(1))), min(column)));
      measures.add(max(column));
    }
    LogicalPlan measured =
        QueryPlans.of(
            QueryPlans.dataset(session, target.scan(snapshot, ScanScope.of(slices, numbers::get)))
                .groupBy(SparkAdapter.LINE.column(target.slice()))
                .agg(measures.remove(0), measures.toArray(new Column[0])));
    for (InternalRow row : Plans.collect(session, measured)) {
      Arrays.setAll(
          endsOf(slices.get(row.getInt(0)), columns.size()),
          end -> row.get(1 + end, columns.get(end / 2).dataType()));
    }
  }

  /** A slice without rows counts as one with only NULL. */
  private @Nullable Object end(Slice slice, int column, int which) {
    return endsOf(slice, orders.size())[2 * column + which];
  }

  /** By the first column's least value, and then its greatest. */
  Comparator<Slice> byStart() {
    return Comparator.comparing((Slice slice) -> end(slice, 0, 0), orders.get(0))
        .thenComparing(byEnd());
  }

  /** By the first column's greatest value. */
  Comparator<Slice> byEnd() {
    return Comparator.comparing(slice -> end(slice, 0, 1), orders.get(0));
  }

  /** False if in some column one ends where the other starts, as two sorted files may. */
  boolean overlap(Slice left, Slice right) {
    boolean some = false;
    for (int column = 0; column < orders.size(); column++) {
      boolean leftReaches = reaches(left, right, column);
      if (leftReaches != reaches(right, left, column)) {
        return false;
      }
      some |= leftReaches;
    }
    return some;
  }

  private boolean reaches(Slice from, Slice into, int column) {
    return orders.get(column).compare(end(from, column, 1), end(into, column, 0)) > 0;
  }
}
