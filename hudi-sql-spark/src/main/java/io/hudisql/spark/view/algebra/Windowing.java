package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Aggregates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Window functions of one partitioning and order. Where it can, it breaks ties by the other
 * columns, so that every refresh takes the same row for a partition's first.
 */
final class Windowing extends PerGroup {
  private final List<NamedExpression> calls;
  private final List<Expression> partitions;
  private final List<SortOrder> order;
  private final Optional<String> doubt;

  Windowing(
      List<NamedExpression> calls,
      List<Expression> partitions,
      List<SortOrder> written,
      Operator input) {
    super(
        input,
        Shapes.both(input.output, Shapes.attributes(calls)),
        Shapes.readBy(
            partitions.stream().filter(Attribute.class::isInstance).collect(Collectors.toList())));
    this.calls = calls;
    this.partitions = partitions;
    List<WindowExpression> functions = new ArrayList<>();
    for (NamedExpression call : calls) {
      ((Expression) call)
          .foreach(
              Scala.procedure(
                  part -> {
                    if (part instanceof WindowExpression) {
                      functions.add((WindowExpression) part);
                    }
                  }));
    }
    Optional<String> byOrder =
        functions.stream()
            .filter(Windowing::dependsOnTies)
            .map(function -> function.windowFunction().sql())
            .findFirst();
    List<Expression> others = new ArrayList<>(input.output);
    boolean hasUnordered = others.removeIf(column -> !Shapes.canBeKey(column.dataType()));
    others.removeIf(
        column ->
            partitions.stream().anyMatch(column::semanticEquals)
                || written.stream().anyMatch(part -> part.child().semanticEquals(column)));
    boolean breaksTies =
        byOrder.isPresent()
            && !written.isEmpty()
            && functions.stream().noneMatch(Windowing::knowsPeers);
    order = new ArrayList<>(written);
    if (breaksTies) {
      order.addAll(Exprs.ascending(others));
    }
    doubt = breaksTies && !hasUnordered ? Optional.empty() : byOrder;
  }

  /** Whether it treats rows that tie as one, and so needs the order as it was written. */
  private static boolean knowsPeers(WindowExpression call) {
    return call.windowFunction() instanceof RankLike
        || frameOf(call).frameType().sql().equals("RANGE");
  }

  private static boolean dependsOnTies(WindowExpression call) {
    Expression function = call.windowFunction();
    return function instanceof AggregateExpression
        ? !ignoresOrder((AggregateExpression) function)
            || !(knowsPeers(call) || frameOf(call).isUnbounded())
        : !(function instanceof RankLike || function instanceof CumeDist);
  }

  private static SpecifiedWindowFrame frameOf(WindowExpression call) {
    return (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
  }

  @Override
  boolean hasUniqueKey() {
    return false;
  }

  @Override
  LogicalPlan on(LogicalPlan rows) {
    return Aggregates.windowed(calls, partitions, order, rows);
  }

  @Override
  Optional<String> unrepeatable(List<Attribute> columns) {
    return doubt;
  }

  /** A change to one row touches its whole partition. */
  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    if (Shapes.within(needed, key) || !Shapes.within(needed, input().output)) {
      return super.touched(now, needed);
    }
    Wanted groups = affectedGroups(now);
    return Shapes.union(
        Arrays.asList(
            input().touched(now, needed),
            Plans.project(needed, groups.exactly(input().rows(now, groups)))));
  }
}
