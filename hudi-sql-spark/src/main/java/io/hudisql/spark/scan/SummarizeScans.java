package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.table.setting.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;

/**
 * Answers {@code count(*)}, {@code min} and {@code max} from what is known of the files, where rows
 * are filtered and grouped by partition columns alone. Spark's own push-down would need the scan to
 * take over the filters, and to answer for all of its files or none.
 */
public final class SummarizeScans extends Rule<LogicalPlan> {
  private final SparkSession session;

  public SummarizeScans(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUp(
        Scala.rule(node -> node instanceof Aggregate ? summarized((Aggregate) node) : node));
  }

  private LogicalPlan summarized(Aggregate aggregate) {
    List<LogicalPlan> steps = new ArrayList<>(Collections.singleton(aggregate));
    LogicalPlan leaf = aggregate.child();
    for (; leaf instanceof Project || leaf instanceof Filter; leaf = leaf.children().head()) {
      steps.add(leaf);
    }
    HudiTable table =
        HudiTable.of(leaf).map(named -> named.filtered(conditionsOn(steps))).orElse(null);
    if (table == null || !table.snapshot().definition().settings().flag(Setting.DATA_SKIPPING)) {
      return aggregate;
    }
    List<Attribute> used =
        Scala.<Attribute>stream(leaf.output())
            .filter(column -> steps.stream().anyMatch(step -> step.references().contains(column)))
            .collect(Collectors.toList());
    Set<String> inPath =
        new Partitioning(table.tableSchema())
            .columnsInPath().stream().map(FieldPath::name).collect(Collectors.toSet());
    List<Attribute> measured =
        used.stream()
            .filter(column -> !inPath.contains(column.name()))
            .collect(Collectors.toList());
    if (!measured.stream()
            .allMatch(column -> Summary.canMeasure(column, table.snapshot().definition()))
        || !steps.stream().allMatch(step -> needsOnlyASummary(step, measured))) {
      return aggregate;
    }
    Summary summary = new Summary((DataSourceV2Relation) leaf, table, used, measured);
    if (summary.sparesNothing()) {
      return aggregate;
    }
    Attribute weight = Exprs.attribute("_rows", DataTypes.LongType, false);
    LogicalPlan plan = summary.plan(session, weight);
    for (int i = steps.size() - 1; i > 0; i--) {
      plan = carrying(weight, steps.get(i), plan);
    }
    return aggregate
        .withNewChildren(Scala.seqOf(plan))
        .transformExpressionsUp(Scala.rule(part -> isCountOfRows(part) ? total(weight) : part));
  }

  /** Those of a filter that stands directly on the table. */
  private static List<Expression> conditionsOn(List<LogicalPlan> steps) {
    LogicalPlan lowest = steps.get(steps.size() - 1);
    return lowest instanceof Filter
        ? Exprs.conjuncts(((Filter) lowest).condition())
        : Collections.emptyList();
  }

  private static boolean needsOnlyASummary(LogicalPlan step, List<Attribute> measured) {
    return Scala.stream(step.expressions())
        .allMatch(
            expression ->
                (step instanceof Project && expression instanceof Attribute)
                    || (Exprs.isFunctionOf(expression, Exprs.references(expression))
                        && needsOnlyASummary(expression, measured)));
  }

  private static boolean needsOnlyASummary(Expression expression, List<Attribute> measured) {
    if (expression instanceof AggregateExpression) {
      AggregateExpression call = (AggregateExpression) expression;
      Expression function = call.aggregateFunction();
      return isCountOfRows(call)
          || (call.filter().isEmpty()
              && (function instanceof Min || function instanceof Max)
              && (function.children().head() instanceof Attribute
                  || needsOnlyASummary(function, measured)));
    }
    return expression instanceof Attribute
        ? !Exprs.isAmong((Attribute) expression, measured)
        : Scala.stream(expression.children()).allMatch(child -> needsOnlyASummary(child, measured));
  }

  private static boolean isCountOfRows(Expression expression) {
    if (!(expression instanceof AggregateExpression)) {
      return false;
    }
    AggregateExpression call = (AggregateExpression) expression;
    return call.aggregateFunction() instanceof Count
        && !call.isDistinct()
        && call.filter().isEmpty()
        && Scala.stream(call.aggregateFunction().children())
            .allMatch(argument -> argument instanceof Literal && !argument.nullable());
  }

  private static LogicalPlan carrying(Attribute weight, LogicalPlan step, LogicalPlan child) {
    if (step instanceof Filter) {
      return Plans.filter(((Filter) step).condition(), child);
    }
    List<NamedExpression> columns = new ArrayList<>(Scala.list(((Project) step).projectList()));
    columns.add(weight);
    return Plans.project(columns, child);
  }

  private static Expression total(Attribute weight) {
    return Exprs.sumOrZero(weight);
  }
}
