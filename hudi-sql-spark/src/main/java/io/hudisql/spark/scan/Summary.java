package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.spark.read.TestedColumn;
import io.hudisql.spark.read.ValueKeys;
import io.hudisql.spark.read.ValueRange;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate's measures in each of its groups, as far as slices' facts give them, and the slices
 * that must be scanned for the rest.
 */
final class Summary {
  /** From the values of each group's keys to those of its measures. */
  final Map<List<@Nullable Object>, @Nullable Object[]> groups = new LinkedHashMap<>();

  final List<Slice> scanned = new ArrayList<>();

  private final List<Attribute> inPath;
  private final List<Measure> measures;
  private final SliceFacts facts;

  /**
   * @param conditions which follow from the path, as the keys do
   */
  Summary(
      ScanRequest request,
      List<Attribute> inPath,
      List<Expression> conditions,
      List<Expression> keys,
      List<Measure> measures) {
    this.inPath = inPath;
    this.measures = measures;
    List<Slice> slices = request.candidates();
    Set<String> columns = new HashSet<>();
    measures.forEach(measure -> measure.column().ifPresent(it -> columns.add(it.storedName())));
    facts = new SliceFacts(request.snapshot, request.schema, slices, columns, true);
    List<Expression> ofPath = new ArrayList<>(conditions);
    ofPath.addAll(keys);
    measures.forEach(measure -> measure.ofPath().ifPresent(ofPath::add));
    boolean needsPath = ofPath.stream().anyMatch(value -> value.references().nonEmpty());
    Expression condition = bound(Exprs.and(conditions));
    List<Expression> boundKeys = keys.stream().map(this::bound).collect(Collectors.toList());
    Map<List<@Nullable Object>, Map<Slice, InternalRow>> slicesByGroup = new LinkedHashMap<>();
    for (List<Slice> partition : byPartition(slices)) {
      Optional<InternalRow> path =
          needsPath ? pathOf(partition.get(0)) : Optional.of(InternalRow.empty());
      try {
        if (!path.isPresent()) {
          scanned.addAll(partition);
        } else if (Boolean.TRUE.equals(condition.eval(path.get()))) {
          List<@Nullable Object> group = new ArrayList<>();
          boundKeys.forEach(key -> group.add(InternalRow.copyValue(key.eval(path.get()))));
          Map<Slice, InternalRow> members =
              slicesByGroup.computeIfAbsent(group, unused -> new LinkedHashMap<>());
          partition.forEach(slice -> members.put(slice, path.get()));
        }
      } catch (RuntimeException raisedIfARowReachesIt) {
        scanned.addAll(partition);
      }
    }
    List<Optional<Expression>> arguments =
        measures.stream()
            .map(measure -> measure.ofPath().map(this::bound))
            .collect(Collectors.toList());
    slicesByGroup.forEach((group, members) -> summarize(group, members, arguments));
  }

  private static Collection<List<Slice>> byPartition(List<Slice> slices) {
    return slices.stream()
        .collect(Collectors.groupingBy(Slice::partition, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private Expression bound(Expression value) {
    List<String> names = inPath.stream().map(Attribute::name).collect(Collectors.toList());
    return PlanSteps.bound(value, names::indexOf);
  }

  private Optional<InternalRow> pathOf(Slice slice) {
    return facts
        .pathValues(slice)
        .map(
            values ->
                new GenericInternalRow(
                    inPath.stream().map(column -> values.get(column.name())).toArray()));
  }

  private void summarize(
      List<@Nullable Object> group,
      Map<Slice, InternalRow> members,
      List<Optional<Expression>> arguments) {
    List<Contest> contests =
        measures.stream()
            .map(measure -> new Contest(measure, members.keySet()))
            .collect(Collectors.toList());
    members.forEach(
        (slice, path) -> {
          OptionalLong rows = facts.rowCount(slice);
          if (rows.isPresent() && rows.getAsLong() == 0) {
            return;
          }
          // Without a count, a slice is spared only where others are known to give its group a row.
          boolean known =
              rows.isPresent()
                  || (!measures.isEmpty() && contests.stream().allMatch(it -> it.excludes(slice)));
          @Nullable Object[] values = new Object[measures.size()];
          for (int i = 0; known && rows.isPresent() && i < values.length; i++) {
            known =
                measure(
                    slice, rows.getAsLong(), path, arguments.get(i), contests.get(i), values, i);
          }
          if (known) {
            add(group, values);
          } else {
            scanned.add(slice);
          }
        });
  }

  /** Sets the slice's value of one measure; false if it is not known. */
  private boolean measure(
      Slice slice,
      long rows,
      InternalRow path,
      Optional<Expression> ofPath,
      Contest contest,
      @Nullable Object[] values,
      int index) {
    Measure measure = measures.get(index);
    TestedColumn column = measure.column().orElse(null);
    if (column == null) {
      Object value = ofPath.isPresent() ? InternalRow.copyValue(ofPath.get().eval(path)) : true;
      values[index] = measure.isCount() ? (Object) (value == null ? 0L : rows) : value;
      return true;
    }
    if (measure.isCount()) {
      OptionalLong count = facts.valueCount(slice, column);
      values[index] = count.orElse(0);
      return count.isPresent();
    }
    values[index] = contest.exact.get(slice);
    return values[index] != null
        || contest.excludes(slice)
        || facts.valueCount(slice, column).equals(OptionalLong.of(0));
  }

  private void add(List<@Nullable Object> group, @Nullable Object[] values) {
    @Nullable Object[] totals =
        groups.computeIfAbsent(group, unused -> measures.stream().map(Measure::ofNoRows).toArray());
    for (int i = 0; i < values.length; i++) {
      totals[i] = measures.get(i).combine(totals[i], values[i]);
    }
  }

  /** Which slices of a group may hold the extreme of a column. */
  private final class Contest {
    final Map<Slice, Object> exact = new HashMap<>();

    private final @Nullable TestedColumn column;
    private final int sign;

    /** Some row has this value. */
    private @Nullable Object reached;

    /** Some row has this value, or one beyond it. */
    private @Nullable Object assured;

    Contest(Measure measure, Collection<Slice> slices) {
      TestedColumn measured = measure.isCount() ? null : measure.column().orElse(null);
      column = measured;
      sign = measure.isMax() ? 1 : -1;
      for (Slice slice : measured == null ? Collections.<Slice>emptyList() : slices) {
        enter(slice, Objects.requireNonNull(measured));
      }
    }

    private void enter(Slice slice, TestedColumn measured) {
      Optional<Object> value = facts.extreme(slice, measured, sign > 0);
      if (value.isPresent()) {
        exact.put(slice, value.get());
        reached = further(reached, ValueKeys.of(value.get(), measured.type()));
      } else if (facts.leastValueCount(slice, measured) > 0) {
        ValueRange range = facts.range(slice, measured);
        assured = further(assured, sign > 0 ? range.min : range.max);
      }
    }

    private @Nullable Object further(@Nullable Object left, @Nullable Object right) {
      return left == null || (right != null && sign * ValueKeys.compare(left, right) < 0)
          ? right
          : left;
    }

    /** Whether other slices are known to decide the extreme. */
    boolean excludes(Slice slice) {
      ValueRange range = column == null ? ValueRange.UNKNOWN : facts.range(slice, column);
      Object hope = sign > 0 ? range.max : range.min;
      return hope != null
          && ((reached != null && sign * ValueKeys.compare(hope, reached) <= 0)
              || (assured != null && sign * ValueKeys.compare(hope, assured) < 0));
    }
  }
}
