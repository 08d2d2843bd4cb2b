package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.ColumnRange;
import io.hudisql.core.snapshot.ColumnStats;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.unsafe.types.UTF8String;

/** Rules out slices whose column statistics show that no row can pass the conditions. */
public final class RangeFilter {
  private final Function<String, Optional<ColumnRange>> ranges;

  private RangeFilter(Function<String, Optional<ColumnRange>> ranges) {
    this.ranges = ranges;
  }

  public static List<Slice> prune(
      Snapshot snapshot, List<Slice> slices, List<Expression> conditions) {
    Expression condition = Exprs.and(conditions);
    if (slices.isEmpty()
        || condition.equals(Exprs.TRUE)
        || !snapshot.definition().settings().flag(Setting.DATA_SKIPPING)) {
      return slices;
    }
    // A pass that knows nothing finds the columns that the conditions can be judged by.
    Set<String> columns = new HashSet<>();
    if (!new RangeFilter(
            column -> {
              columns.add(column);
              return Optional.empty();
            })
        .mayPass(condition)) {
      return Collections.emptyList();
    }
    ColumnStats stats = new ColumnStats(snapshot, slices, columns);
    return slices.stream()
        .filter(slice -> new RangeFilter(column -> stats.range(slice, column)).mayPass(condition))
        .collect(Collectors.toList());
  }

  private boolean mayPass(Expression condition) {
    if (condition instanceof And || condition instanceof Or) {
      boolean left = mayPass(condition.children().head());
      boolean right = mayPass(condition.children().last());
      return condition instanceof And ? left && right : left || right;
    }
    if (condition instanceof Literal) {
      return Boolean.TRUE.equals(((Literal) condition).value());
    }
    if (condition instanceof IsNull) {
      return range(condition.children().head()).map(range -> range.nulls() != 0).orElse(true);
    }
    if (condition instanceof InSet) {
      InSet in = (InSet) condition;
      return bounds(in.child())
          .map(bounds -> Scala.stream(in.hset().toSeq()).anyMatch(bounds::mayHold))
          .orElse(true);
    }
    if (condition instanceof In
        && Scala.stream(((In) condition).list()).allMatch(Literal.class::isInstance)) {
      In in = (In) condition;
      return bounds(in.value())
          .map(
              bounds ->
                  Scala.stream(in.list())
                      .anyMatch(value -> bounds.mayHold(((Literal) value).value())))
          .orElse(true);
    }
    return !(condition instanceof BinaryComparison || condition instanceof StartsWith)
        || mayCompare(condition);
  }

  private boolean mayCompare(Expression comparison) {
    boolean flipped = comparison.children().head() instanceof Literal;
    Expression column = flipped ? comparison.children().last() : comparison.children().head();
    Expression other = flipped ? comparison.children().head() : comparison.children().last();
    Object value = other instanceof Literal ? ((Literal) other).value() : null;
    Optional<Bounds> known = value == null ? Optional.empty() : bounds(column);
    if (value == null || !known.isPresent()) {
      return true;
    }
    Bounds bounds = known.get();
    if (comparison instanceof StartsWith) {
      boolean startsBelow =
          bounds.minVersus(value) <= 0
              || ((UTF8String) bounds.min()).startsWith((UTF8String) value);
      return flipped || (bounds.maxVersus(value) >= 0 && startsBelow);
    }
    if (comparison instanceof EqualTo || comparison instanceof EqualNullSafe) {
      return bounds.mayHold(value);
    }
    boolean less = comparison instanceof LessThan || comparison instanceof LessThanOrEqual;
    int slack = (less != flipped) ? -bounds.minVersus(value) : bounds.maxVersus(value);
    boolean strict = comparison instanceof LessThan || comparison instanceof GreaterThan;
    return strict ? slack > 0 : slack >= 0;
  }

  private Optional<ColumnRange> range(Expression column) {
    return dottedName(column).flatMap(ranges);
  }

  private static Optional<String> dottedName(Expression column) {
    if (column instanceof GetStructField) {
      GetStructField field = (GetStructField) column;
      return dottedName(field.child())
          .map(parent -> parent + "." + field.childSchema().fields()[field.ordinal()].name());
    }
    return column instanceof Attribute
        ? Optional.of(((Attribute) column).name())
        : Optional.empty();
  }

  private Optional<Bounds> bounds(Expression column) {
    return range(Exprs.bare(column))
        .flatMap(range -> Bounds.of(range.min(), range.max(), column.dataType()));
  }
}
