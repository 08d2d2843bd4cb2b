package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.scan.Demand;
import io.hudisql.planner.scan.SlicePart;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.read.Leaders;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.TestedColumn;
import io.hudisql.spark.read.ValueRange;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.types.AtomicType;
import org.jspecify.annotations.Nullable;

/** The slices that a query with a LIMIT needs, in the order in which to read them. */
final class Shortlist {
  /** A LIMIT that more slices than these do not fill reads on until it is done. */
  private static final int MOST_COUNTED_SLICES = 1000;

  final List<Slice> slices;

  /** So many rows of any one file are enough. */
  final long limit;

  final @Nullable Leaders leaders;
  private final Map<Slice, ValueRange> ranges;

  private Shortlist(
      List<Slice> slices, long limit, @Nullable Leaders leaders, Map<Slice, ValueRange> ranges) {
    this.slices = slices;
    this.limit = limit;
    this.leaders = leaders;
    this.ranges = ranges;
  }

  private static Shortlist plain(List<Slice> slices, long limit) {
    return new Shortlist(slices, limit, null, Collections.emptyMap());
  }

  static Shortlist of(ScanRequest request, List<Slice> slices) {
    Demand demand = request.scope.demand();
    if (!demand.isPartial() || demand.limit() == 0 || !request.maySkip()) {
      return plain(slices, Long.MAX_VALUE);
    }
    boolean allRowsPass = request.passesWhole(slices);
    if (!demand.order().isPresent()) {
      return allRowsPass
          ? plain(enough(request, slices, demand.limit()), demand.limit())
          : plain(slices, Long.MAX_VALUE);
    }
    SortOrder order = demand.order().get();
    TestedColumn column = RowFilters.ordered(order.child()).orElse(null);
    if (column == null) {
      return plain(slices, Long.MAX_VALUE);
    }
    Leaders leaders =
        new Leaders(column, order, demand.limit(), allRowsPass ? Exprs.TRUE : boundFilter(request));
    SliceFacts facts = request.facts(slices, Collections.singleton(column.storedName()));
    if (allRowsPass) {
      leaders.learn(slices, facts);
    }
    Map<Slice, ValueRange> ranges = new HashMap<>();
    List<Slice> contenders = new ArrayList<>();
    for (Slice slice : slices) {
      ValueRange range = facts.range(slice, column);
      if (leaders.mayPass(unused -> range)) {
        contenders.add(slice);
        ranges.put(slice, range);
      }
    }
    contenders.sort(Comparator.comparing(ranges::get, leaders.mostPromisingFirst()));
    return new Shortlist(contenders, Long.MAX_VALUE, leaders, ranges);
  }

  /** The first slices, as far as they are known to hold so many rows. */
  private static List<Slice> enough(ScanRequest request, List<Slice> slices, long limit) {
    List<Slice> first = slices.subList(0, Math.min(slices.size(), MOST_COUNTED_SLICES));
    SliceFacts facts =
        new SliceFacts(request.snapshot, request.schema, first, Collections.emptyList(), false);
    long rows = 0;
    for (int i = 0; i < first.size(); i++) {
      rows += facts.rowCount(first.get(i)).orElse(0);
      if (rows >= limit) {
        return new ArrayList<>(first.subList(0, i + 1));
      }
    }
    return slices;
  }

  /** Null unless the filter is a plain function of scalar columns. */
  private static @Nullable Expression boundFilter(ScanRequest request) {
    Expression filter = Exprs.and(request.conditions);
    List<Attribute> used = Exprs.references(filter);
    boolean plain =
        PlanSteps.followsFrom(filter, used)
            && used.stream()
                .allMatch(
                    column ->
                        column.dataType() instanceof AtomicType
                            && FieldPath.indexOf(request.columns, column.name()) >= 0);
    return plain ? PlanSteps.bound(filter, name -> FieldPath.indexOf(request.columns, name)) : null;
  }

  ScanTask task(List<SlicePart> parts) {
    return new ScanTask(
        parts,
        leaders == null
            ? Collections.emptyList()
            : parts.stream().map(part -> ranges.get(part.slice())).collect(Collectors.toList()));
  }
}
