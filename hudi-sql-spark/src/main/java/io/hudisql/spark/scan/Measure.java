package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.read.RowFilters;
import io.hudisql.spark.read.TestedColumn;
import io.hudisql.spark.read.ValueKeys;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/** One count, minimum or maximum, which can be put together from those of parts of the rows. */
final class Measure {
  private final AggregateExpression call;

  /** Stands for this measure of a part. */
  final Attribute partial;

  /** The argument in the table's columns; null for {@code count(*)}. */
  private final @Nullable Expression argument;

  /** Null unless the argument is a column that is not in the path. */
  private final @Nullable TestedColumn column;

  private Measure(
      AggregateExpression call, @Nullable Expression argument, @Nullable TestedColumn column) {
    this.call = call;
    this.argument = argument;
    this.column = column;
    partial =
        Exprs.attribute(
            "_" + call.aggregateFunction().prettyName(), call.dataType(), call.nullable());
  }

  /** Nothing unless facts can give it: its argument is a column, or follows from the path. */
  static Optional<Measure> of(AggregateExpression call, PlanSteps steps, List<Attribute> inPath) {
    Expression function = call.aggregateFunction();
    boolean counts = function instanceof Count && !call.isDistinct();
    if (call.filter().isDefined()
        || function.children().size() != 1
        || !(counts || function instanceof Min || function instanceof Max)) {
      return Optional.empty();
    }
    Expression argument = steps.atLeaf(function.children().head());
    if (counts && argument instanceof Literal && !argument.nullable()) {
      return Optional.of(new Measure(call, null, null));
    }
    if (PlanSteps.followsFrom(argument, inPath)) {
      return Optional.of(new Measure(call, argument, null));
    }
    return (counts ? TestedColumn.of(argument) : RowFilters.ordered(argument))
        .filter(column -> column.type().equals(argument.dataType()))
        .filter(column -> counts || !ValueKeys.isFloating(column.type()))
        .map(column -> new Measure(call, argument, column));
  }

  boolean isOf(Expression other) {
    return call.semanticEquals(other);
  }

  Optional<TestedColumn> column() {
    return Optional.ofNullable(column);
  }

  boolean isCount() {
    return call.aggregateFunction() instanceof Count;
  }

  boolean isMax() {
    return call.aggregateFunction() instanceof Max;
  }

  /** The argument, if it follows from the path. */
  Optional<Expression> ofPath() {
    return column == null ? Optional.ofNullable(argument) : Optional.empty();
  }

  /** The measure of one row of the table. */
  Expression ofRow() {
    if (argument == null) {
      return Exprs.literal(1L);
    }
    return isCount()
        ? Exprs.ifElse(Exprs.isNull(argument), Exprs.literal(0L), Exprs.literal(1L))
        : argument;
  }

  /** The aggregate that puts {@link #partial}s together. */
  Expression total() {
    return isCount()
        ? Exprs.sumOrZero(partial)
        : call.withNewChildren(
            Scala.seqOf(call.aggregateFunction().withNewChildren(Scala.seqOf(partial))));
  }

  @Nullable Object ofNoRows() {
    return isCount() ? (Object) 0L : null;
  }

  /** The measure of two parts together. */
  @Nullable Object combine(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    if (isCount()) {
      return (Long) left + (Long) right;
    }
    int order = TypeUtils.getInterpretedOrdering(call.dataType()).compare(left, right);
    return (order >= 0) == isMax() ? left : right;
  }
}
