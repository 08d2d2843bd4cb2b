package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.Demand;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * Shows a scan the LIMIT, the order or the grouping above it. The data source API would pass on a
 * limit only to a scan that takes over all its filters.
 */
public final class OfferDemand extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark merges the aggregates of subqueries only if their tables are still equal.
    return plan.transformUp(
        Scala.rule(
            node -> plan instanceof Subquery && node instanceof Aggregate ? node : offer(node)));
  }

  private static LogicalPlan offer(LogicalPlan node) {
    if (!(node instanceof Aggregate || node instanceof LocalLimit || isTotalSort(node))) {
      return node;
    }
    PlanSteps below = new PlanSteps(node.children().head());
    OptionalLong limit = limitOf(node);
    LogicalPlan child;
    if (limit.isPresent() && isTotalSort(below.leaf) && dropsNoRow(below)) {
      Sort sort = (Sort) below.leaf;
      PlanSteps sorted = new PlanSteps(sort.child());
      SortOrder order = sort.order().head();
      SortOrder atLeaf = (SortOrder) order.withNewChildren(Scala.seq(keysOf(order, sorted)));
      child =
          below.on(sort.withNewChildren(Scala.seqOf(offer(sorted, first(limit, atLeaf, sorted)))));
    } else {
      child = offer(below, first(limit, null, below));
    }
    return node.withNewChildren(Scala.seqOf(child));
  }

  private static List<Expression> keysOf(SortOrder order, PlanSteps steps) {
    return Scala.stream(order.children()).map(steps::atLeaf).collect(Collectors.toList());
  }

  private static boolean isTotalSort(LogicalPlan node) {
    return node instanceof Sort && ((Sort) node).global() && ((Sort) node).order().nonEmpty();
  }

  private static boolean dropsNoRow(PlanSteps steps) {
    return steps.steps.stream().noneMatch(Filter.class::isInstance);
  }

  private static OptionalLong limitOf(LogicalPlan node) {
    Expression limit = node instanceof LocalLimit ? ((LocalLimit) node).limitExpr() : null;
    return limit instanceof Literal && ((Literal) limit).value() instanceof Integer
        ? OptionalLong.of((Integer) ((Literal) limit).value())
        : OptionalLong.empty();
  }

  private static Demand first(OptionalLong limit, @Nullable SortOrder order, PlanSteps steps) {
    return limit.isPresent() && steps.filtersOnlyTheLeaf() && steps.areDeterministic()
        ? Demand.first(limit.getAsLong(), order)
        : Demand.GATHERED;
  }

  private static LogicalPlan offer(PlanSteps steps, Demand demand) {
    return steps.on(
        HudiTable.of(steps.leaf)
            .map(table -> Relations.withTable(steps.leaf, demanding(table, demand)))
            .orElse(steps.leaf));
  }

  private static HudiTable demanding(HudiTable table, Demand demand) {
    ScanRequest request = HudiScanBuilder.requestOf(table);
    return table.current().pinned(request.snapshot, request.scope.with(demand));
  }
}
