package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Plans;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** An operator whose rows for a group depend on that group's rows alone. */
abstract class PerGroup extends Operator {
  PerGroup(Operator input, List<Attribute> output, List<Attribute> groups) {
    super(
        Collections.singletonList(input),
        output,
        groups.stream()
            .filter(column -> Shapes.canBeKey(column.dataType()))
            .collect(Collectors.toList()));
  }

  abstract LogicalPlan on(LogicalPlan rows);

  /** What among these columns may come out differently when it is computed again. */
  abstract Optional<String> unrepeatable(List<Attribute> columns);

  @Override
  final LogicalPlan rows(Moment at, Wanted wanted) {
    List<Attribute> exact =
        key.stream().filter(part -> Shapes.isExact(part.dataType())).collect(Collectors.toList());
    return on(input().rows(at, wanted.within(exact)));
  }

  final Wanted affectedGroups(Moment now) {
    return now.hold(Shapes.distinct(input().touched(now, key)), key).wanting(key);
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    if (Shapes.within(needed, key) && !key.isEmpty()) {
      return input().touched(now, needed);
    }
    Optional<String> doubt =
        input().isRepeatable() ? unrepeatable(needed) : Optional.of("what it reads");
    if (doubt.isPresent()) {
      throw new NotFollowed(
          "it joins or groups by the result of an aggregate or a window, and "
              + doubt.get()
              + " depends on the order of rows");
    }
    return Plans.project(needed, signed(now));
  }

  @Override
  final LogicalPlan signed(Moment now) {
    Wanted groups = affectedGroups(now);
    return Shapes.difference(
        output, groups.exactly(rows(now, groups)), groups.exactly(rows(now.earlier(), groups)));
  }

  @Override
  final boolean canSign(Moment now) {
    return isRepeatable();
  }

  @Override
  final boolean isRepeatable() {
    return super.isRepeatable() && !unrepeatable(output).isPresent();
  }

  @Override
  final boolean gathers() {
    return true;
  }

  /** Whether the aggregate's result is the same for any order of rows. */
  static boolean ignoresOrder(AggregateExpression call) {
    Expression function = call.aggregateFunction();
    String name = function.nodeName();
    return name.matches(
            "Count(If)?|Min|Max|Bit(And|Or|Xor)Agg|Bool(And|Or)|Median|Percentile(Cont|Disc)?|HyperLogLogPlusPlus")
        || (name.matches("Sum|Average") && Shapes.isExact(function.children().head().dataType()));
  }
}
