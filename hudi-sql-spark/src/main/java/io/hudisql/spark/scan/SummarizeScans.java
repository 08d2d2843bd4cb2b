package io.hudisql.spark.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.spark.compat.Aggregates;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.read.ValueKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code count}, {@code min} and {@code max} from what is known of the files, where rows
 * are filtered and grouped by partition columns alone. Spark's own push-down would need the scan to
 * take over the filters, and to answer for all of its files or none.
 */
public final class SummarizeScans extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // Spark later looks into a correlated subquery for what its aggregate gives over no rows.
    boolean keepsAggregates = plan instanceof Subquery && ((Subquery) plan).correlated();
    return plan.transformUp(
        Scala.rule(
            node ->
                node instanceof Aggregate ? summarized((Aggregate) node, keepsAggregates) : node));
  }

  private static LogicalPlan summarized(Aggregate aggregate, boolean keepsAggregate) {
    PlanSteps steps = new PlanSteps(aggregate.child());
    HudiTable table = HudiTable.of(steps.leaf).orElse(null);
    if (table == null || !steps.filtersOnlyTheLeaf() || !steps.areDeterministic()) {
      return aggregate;
    }
    ScanRequest request = HudiScanBuilder.requestOf(table);
    Set<String> names =
        new Partitioning(request.schema)
            .columnsInPath().stream().map(FieldPath::name).collect(Collectors.toSet());
    List<Attribute> inPath =
        Plans.output(steps.leaf).stream()
            .filter(column -> names.contains(column.name()))
            .collect(Collectors.toList());
    List<Expression> conditions =
        steps.steps.stream()
            .filter(Filter.class::isInstance)
            .map(filter -> ((Filter) filter).condition())
            .collect(Collectors.toList());
    List<Expression> keys =
        Scala.stream(aggregate.groupingExpressions())
            .map(steps::atLeaf)
            .collect(Collectors.toList());
    Optional<List<Measure>> measures = measuresOf(aggregate, steps, inPath);
    if (!request.maySkip()
        || !measures.isPresent()
        || !conditions.stream().allMatch(condition -> PlanSteps.followsFrom(condition, inPath))
        || !keys.stream().allMatch(key -> PlanSteps.followsFrom(key, inPath) && isPlain(key))) {
      return aggregate;
    }
    Summary summary = new Summary(request, inPath, conditions, keys, measures.get());
    if (summary.groups.isEmpty() && !summary.scanned.isEmpty()) {
      return aggregate;
    }
    Answer answer = new Answer(aggregate, measures.get(), summary);
    if (summary.scanned.isEmpty() && !keepsAggregate) {
      return answer.known();
    }
    HudiTable rest =
        table.current().pinned(request.snapshot, ScanScope.of(summary.scanned, slice -> 0));
    return answer.with(
        Plans.filter(Exprs.and(conditions), Relations.withTable(steps.leaf, rest)), keys);
  }

  /** Whether SQL and Java agree on which of its values are equal. */
  private static boolean isPlain(Expression key) {
    return ValueKeys.exist(key.dataType()) && !ValueKeys.isFloating(key.dataType());
  }

  private static Optional<List<Measure>> measuresOf(
      Aggregate aggregate, PlanSteps steps, List<Attribute> inPath) {
    List<Expression> calls = new ArrayList<>();
    for (Expression result : Scala.list(aggregate.expressions())) {
      if (!Exprs.isFunctionOf(result, Exprs.references(result))) {
        return Optional.empty();
      }
      result.foreach(Scala.procedure(calls::add));
    }
    calls.removeIf(part -> !(part instanceof AggregateExpression));
    List<Measure> measures = new ArrayList<>();
    calls.forEach(
        call -> Measure.of((AggregateExpression) call, steps, inPath).ifPresent(measures::add));
    return measures.size() == calls.size() ? Optional.of(measures) : Optional.empty();
  }

  /** Builds the plan that takes the aggregate's place, on rows of keys and then measures. */
  private static final class Answer {
    private final Aggregate aggregate;
    private final List<Expression> groupings;
    private final List<Measure> measures;
    private final List<Attribute> columns = new ArrayList<>();
    private final List<InternalRow> rows = new ArrayList<>();

    Answer(Aggregate aggregate, List<Measure> measures, Summary summary) {
      this.aggregate = aggregate;
      this.measures = measures;
      groupings = Scala.list(aggregate.groupingExpressions());
      for (Expression key : groupings) {
        columns.add(
            key instanceof Attribute && !Exprs.isAmong((Attribute) key, columns)
                ? (Attribute) key
                : Exprs.attribute("_key", key.dataType(), key.nullable()));
      }
      measures.forEach(measure -> columns.add(measure.partial));
      summary.groups.forEach((key, values) -> addRow(key.stream(), Arrays.stream(values)));
      if (groupings.isEmpty() && rows.isEmpty()) {
        addRow(Stream.empty(), measures.stream().map(Measure::ofNoRows));
      }
    }

    private void addRow(Stream<@Nullable Object> key, Stream<@Nullable Object> values) {
      rows.add(new GenericInternalRow(Stream.concat(key, values).toArray()));
    }

    /** Each group is one row already, so no job is needed. */
    LogicalPlan known() {
      return Plans.project(
          results(measure -> measure.partial), Aggregates.knownRows(columns, rows));
    }

    /** Adds the rows of a scan, each with its own measures. */
    LogicalPlan with(LogicalPlan scan, List<Expression> keys) {
      List<Expression> values = new ArrayList<>(keys);
      measures.forEach(measure -> values.add(measure.ofRow()));
      List<NamedExpression> ofRows =
          values.stream().map(value -> Exprs.alias(value, "_part")).collect(Collectors.toList());
      // The first part of a union names its columns, and the scan still has the keys' own names.
      List<Attribute> known =
          columns.stream().map(Attribute::newInstance).collect(Collectors.toList());
      LogicalPlan parts =
          QueryPlans.union(
              Arrays.asList(Aggregates.knownRows(known, rows), Plans.project(ofRows, scan)));
      List<NamedExpression> named = new ArrayList<>();
      for (Attribute part : Plans.output(parts)) {
        named.add(Exprs.standingFor(part, columns.get(named.size())));
      }
      return Aggregates.regrouped(
          aggregate,
          columns.subList(0, groupings.size()),
          results(Measure::total),
          Plans.project(named, parts));
    }

    private List<NamedExpression> results(Function<Measure, Expression> valueOf) {
      return Scala.stream(aggregate.aggregateExpressions())
          .map(result -> (NamedExpression) replaced((Expression) result, valueOf))
          .collect(Collectors.toList());
    }

    private Expression replaced(Expression part, Function<Measure, Expression> valueOf) {
      if (part instanceof AggregateExpression) {
        return valueOf.apply(measures.stream().filter(it -> it.isOf(part)).findFirst().get());
      }
      for (int key = 0; !(part instanceof NamedExpression) && key < groupings.size(); key++) {
        if (groupings.get(key).semanticEquals(part)) {
          return columns.get(key);
        }
      }
      return part.mapChildren(Scala.function(child -> replaced(child, valueOf)));
    }
  }
}
