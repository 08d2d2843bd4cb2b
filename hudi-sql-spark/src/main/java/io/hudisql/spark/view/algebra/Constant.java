package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Plans;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Rows that the query itself spells out. */
final class Constant extends Operator {
  private final LogicalPlan rows;

  Constant(LogicalPlan rows) {
    super(Collections.emptyList(), Plans.output(rows), Collections.emptyList());
    this.rows = rows;
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return rows;
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    return Plans.empty(needed);
  }

  @Override
  LogicalPlan signed(Moment now) {
    return Plans.empty(Shapes.withSign(output));
  }
}
