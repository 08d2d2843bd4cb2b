package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Shows a scan the filter above it as it was written; the data source API passes on only simple
 * ones.
 */
public final class OfferFilters extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUp(Scala.rule(OfferFilters::offer));
  }

  private static LogicalPlan offer(LogicalPlan node) {
    if (!(node instanceof Filter)) {
      return node;
    }
    Filter filter = (Filter) node;
    return HudiTable.of(filter.child())
        .map(
            table ->
                Plans.filter(
                    filter.condition(),
                    Relations.withTable(
                        (DataSourceV2Relation) filter.child(),
                        table.filtered(Exprs.conjuncts(filter.condition())))))
        .orElse(node);
  }
}
