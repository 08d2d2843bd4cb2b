package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.spark.compat.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** GROUP BY or DISTINCT. It gives its groups' columns, and then one for each aggregate. */
final class Grouping extends PerGroup {
  final List<Attribute> groups;
  final List<Alias> calls;

  Grouping(List<Attribute> groups, List<Alias> calls, Operator input) {
    super(input, Shapes.both(groups, Shapes.attributes(calls)), groups);
    this.groups = groups;
    this.calls = calls;
  }

  @Override
  boolean hasUniqueKey() {
    return key.size() == groups.size();
  }

  @Override
  LogicalPlan on(LogicalPlan rows) {
    List<NamedExpression> results = new ArrayList<>(groups);
    results.addAll(calls);
    return Aggregates.of(groups, results, rows);
  }

  @Override
  Optional<String> unrepeatable(List<Attribute> columns) {
    return calls.stream()
        .filter(call -> Exprs.isAmong(call.toAttribute(), columns))
        .map(call -> (AggregateExpression) call.child())
        .filter(call -> !ignoresOrder(call))
        .map(AggregateExpression::sql)
        .findFirst();
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return updatedBeside(now, groups).map(read -> Shapes.reading(read, calls));
  }
}
