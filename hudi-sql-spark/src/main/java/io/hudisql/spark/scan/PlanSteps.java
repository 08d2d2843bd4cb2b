package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** The projections and filters that a plan starts with, and the node beneath them. */
final class PlanSteps {
  /** From the top down. */
  final List<LogicalPlan> steps = new ArrayList<>();

  final LogicalPlan leaf;

  PlanSteps(LogicalPlan plan) {
    LogicalPlan node = plan;
    for (; node instanceof Project || node instanceof Filter; node = node.children().head()) {
      steps.add(node);
    }
    leaf = node;
  }

  Optional<HudiScan> scan() {
    return leaf instanceof DataSourceV2ScanRelation
            && ((DataSourceV2ScanRelation) leaf).scan() instanceof HudiScan
        ? Optional.of((HudiScan) ((DataSourceV2ScanRelation) leaf).scan())
        : Optional.empty();
  }

  /** Whether rows can be dropped beneath the steps, and those that stay come out the same. */
  boolean areDeterministic() {
    return steps.stream()
        .allMatch(step -> Scala.stream(step.expressions()).allMatch(Expression::deterministic));
  }

  /** Whether the only filter, if there is one, stands on the leaf. */
  boolean filtersOnlyTheLeaf() {
    return steps.stream().limit(Math.max(0, steps.size() - 1)).noneMatch(Filter.class::isInstance);
  }

  /** An expression of the plan's columns, as one of the leaf's. */
  Expression atLeaf(Expression expression) {
    Expression result = expression;
    for (LogicalPlan step : steps) {
      result = step instanceof Project ? beneath(((Project) step).projectList(), result) : result;
    }
    return result;
  }

  /** An expression of a projection's columns, as one of its child's. */
  static Expression beneath(scala.collection.Seq<NamedExpression> projection, Expression value) {
    List<NamedExpression> columns = Scala.list(projection);
    return Exprs.rewrite(
        value,
        part ->
            columns.stream()
                .filter(column -> column instanceof Alias && part instanceof Attribute)
                .filter(column -> column.exprId().equals(((Attribute) part).exprId()))
                .findAny()
                .map(column -> ((Alias) column).child())
                .orElse(part));
  }

  /** Whether it can be computed from these columns alone, outside of a plan. */
  static boolean followsFrom(Expression value, List<Attribute> columns) {
    return Exprs.isFunctionOf(value, columns)
        && !Exprs.contains(
            value, part -> part instanceof Unevaluable && !(part instanceof Attribute));
  }

  /** Ready for rows that have each named column at this ordinal. */
  static Expression bound(Expression value, ToIntFunction<String> ordinals) {
    return Exprs.rewrite(
        value,
        part ->
            part instanceof Attribute
                ? Exprs.bound(ordinals.applyAsInt(((Attribute) part).name()), part.dataType(), true)
                : part);
  }

  /** The same steps on another leaf. */
  LogicalPlan on(LogicalPlan newLeaf) {
    LogicalPlan plan = newLeaf;
    for (int i = steps.size() - 1; i >= 0; i--) {
      plan = steps.get(i).withNewChildren(Scala.seqOf(plan));
    }
    return plan;
  }
}
