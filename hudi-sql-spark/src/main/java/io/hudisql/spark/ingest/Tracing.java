package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.plan.Culprits;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.compat.Aggregates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/**
 * Follows a statement's source from its records upward. It carries {@link HeldRecords#TAG} through
 * each node, and makes a query for the records that the node's expressions fail for.
 */
final class Tracing {
  private final Culprits culprits;
  private final List<Supplier<LogicalPlan>> probes = new ArrayList<>();
  private final LogicalPlan tagged;
  private String obstacle = "a subquery";

  Tracing(RowStatement statement, Culprits culprits) {
    this.culprits = culprits;
    tagged =
        trace(
            Plans.rewrite(statement.source().get(), Tracing::inlined),
            idsOf(statement.sourceColumnsRead()));
    probe(culprits.sourceValues(), tagged);
  }

  /** Lowest first. Each may fail until the records that those before it find are rejected. */
  List<Supplier<LogicalPlan>> probes() {
    return probes;
  }

  /** The query on the source and its tag; nothing if that was lost on the way. */
  Optional<LogicalPlan> ofSource(BiFunction<LogicalPlan, Attribute, LogicalPlan> query) {
    return tagOf(tagged).map(tag -> query.apply(tagged, tag));
  }

  /** What a row cannot be followed through, if the source has no tag. */
  Optional<String> obstacle() {
    return tagOf(tagged).isPresent() ? Optional.empty() : Optional.of(obstacle);
  }

  private static LogicalPlan inlined(LogicalPlan node) {
    if (!(node instanceof WithCTE)) {
      return node;
    }
    LogicalPlan plan = ((WithCTE) node).plan();
    // A named query may read the earlier ones.
    List<CTERelationDef> latestFirst = Scala.list(((WithCTE) node).cteDefs());
    Collections.reverse(latestFirst);
    for (CTERelationDef named : latestFirst) {
      plan =
          Plans.rewrite(
              plan,
              part ->
                  part instanceof CTERelationRef && ((CTERelationRef) part).cteId() == named.id()
                      ? Intake.standingFor(part, named.child())
                      : part);
    }
    return plan;
  }

  /**
   * @param needed the columns that are read above; Spark would not compute the others
   */
  private LogicalPlan trace(LogicalPlan node, Set<ExprId> needed) {
    if (node instanceof Project) {
      return project((Project) node, needed);
    }
    if (node instanceof Aggregate) {
      Aggregate aggregate = (Aggregate) node;
      return aggregate(
          Scala.list(aggregate.groupingExpressions()),
          Scala.list(aggregate.aggregateExpressions()),
          aggregate.child());
    }
    if (node instanceof Distinct) {
      return aggregate(Plans.output(node), Plans.output(node), ((Distinct) node).child());
    }
    if (node instanceof Union) {
      return union(node, needed);
    }
    Set<ExprId> read = readBy(Scala.list(node.expressions()));
    read.addAll(needed);
    List<LogicalPlan> children = new ArrayList<>();
    for (LogicalPlan child : Scala.list(node.children())) {
      LogicalPlan traced = trace(child, read);
      probe(computedFrom(child, node), traced);
      children.add(traced);
    }
    long tags = children.stream().filter(child -> tagOf(child).isPresent()).count();
    if (tags == 0) {
      return node;
    }
    // Of two records that are joined, neither is more to blame.
    if (tags == 1 && (children.size() == 1 || node instanceof Join)) {
      LogicalPlan passing = node.withNewChildren(Scala.seq(children));
      if (tagOf(passing).isPresent()) {
        return passing;
      }
    }
    obstacle =
        tags > 1 && node instanceof Join
            ? "a join of two loads"
            : node.nodeName().toUpperCase(Locale.ROOT);
    return node;
  }

  /** What the node computes for each row of this child alone. */
  private static List<Expression> computedFrom(LogicalPlan child, LogicalPlan node) {
    List<Expression> values = new ArrayList<>();
    if (node instanceof Filter) {
      values.add(((Filter) node).condition());
    } else if (node instanceof Generate) {
      values.addAll(Scala.list(((Expression) ((Generate) node).generator()).children()));
    } else if (node instanceof Join) {
      for (Expression part :
          Exprs.conjuncts(Scala.optional(((Join) node).condition()).orElse(Exprs.TRUE))) {
        values.addAll(
            part instanceof BinaryComparison
                ? Scala.list(part.children())
                : Collections.singletonList(part));
      }
      values.removeIf(value -> !Exprs.isFunctionOf(value, Plans.output(child)));
    }
    return values;
  }

  private LogicalPlan project(Project project, Set<ExprId> needed) {
    List<NamedExpression> columns = Scala.list(project.projectList());
    columns.removeIf(column -> !needed.contains(column.exprId()));
    LogicalPlan child = trace(project.child(), readBy(unnamed(columns)));
    probe(unnamed(columns), child);
    List<NamedExpression> all = Scala.list(project.projectList());
    tagOf(child).ifPresent(all::add);
    return Plans.project(all, child);
  }

  /** A group's row is made of all of its records. */
  private LogicalPlan aggregate(
      List<? extends Expression> keys, List<? extends NamedExpression> results, LogicalPlan rows) {
    List<Expression> inputs = new ArrayList<>(keys);
    unnamed(results).forEach(result -> addAggregated(result, inputs));
    LogicalPlan child = trace(rows, readBy(inputs));
    probe(inputs, child);
    List<NamedExpression> all = new ArrayList<>(results);
    Optional<Attribute> tag = tagOf(child);
    if (tag.isPresent()) {
      Alias group = Exprs.alias(Aggregates.concatenated(tag.get()), HeldRecords.TAG.name());
      all.add(group);
      Alias reason = Exprs.alias(RowFaults.reasonAmong(unnamed(results)), "reason");
      probes.add(
          () ->
              Plans.filter(
                  Exprs.isNotNull(reason.toAttribute()),
                  Aggregates.of(keys, Arrays.asList(group, reason), child)));
    }
    return Aggregates.of(keys, all, child);
  }

  private static void addAggregated(Expression part, List<Expression> inputs) {
    if (!(part instanceof AggregateExpression)) {
      Scala.list(part.children()).forEach(child -> addAggregated(child, inputs));
      return;
    }
    AggregateExpression call = (AggregateExpression) part;
    Expression counts = Scala.optional(call.filter()).orElse(Exprs.TRUE);
    Scala.list(call.aggregateFunction().children())
        .forEach(
            value ->
                inputs.add(Exprs.ifElse(counts, value, Exprs.literal(null, value.dataType()))));
  }

  private LogicalPlan union(LogicalPlan union, Set<ExprId> needed) {
    List<Attribute> output = Plans.output(union);
    List<LogicalPlan> parts = new ArrayList<>();
    for (LogicalPlan part : Scala.list(union.children())) {
      Set<ExprId> read = new HashSet<>();
      for (int i = 0; i < output.size(); i++) {
        if (needed.contains(output.get(i).exprId())) {
          read.add(part.output().apply(i).exprId());
        }
      }
      parts.add(trace(part, read));
    }
    if (parts.stream().noneMatch(part -> tagOf(part).isPresent())) {
      return union;
    }
    parts.replaceAll(Tracing::withTagLast);
    return union.withNewChildren(Scala.seq(parts));
  }

  private static LogicalPlan withTagLast(LogicalPlan rows) {
    List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
    Optional<Attribute> tag = tagOf(rows);
    tag.ifPresent(columns::remove);
    columns.add(
        Exprs.alias(
            tag.isPresent() ? tag.get() : Exprs.literal(null, HeldRecords.TAG.dataType()),
            HeldRecords.TAG.name()));
    return Plans.project(columns, rows);
  }

  private void probe(List<Expression> values, LogicalPlan rows) {
    List<Expression> computed = new ArrayList<>(values);
    computed.removeIf(value -> value.children().isEmpty());
    if (!computed.isEmpty()) {
      tagOf(rows).ifPresent(tag -> probes.add(() -> culprits.failing(computed, rows, tag)));
    }
  }

  private static Optional<Attribute> tagOf(LogicalPlan rows) {
    return Plans.output(rows).stream()
        .filter(column -> column.name().equals(HeldRecords.TAG.name()))
        .findAny();
  }

  private static List<Expression> unnamed(List<? extends NamedExpression> columns) {
    return columns.stream()
        .map(column -> column instanceof Alias ? ((Alias) column).child() : (Expression) column)
        .collect(Collectors.toList());
  }

  private static Set<ExprId> readBy(List<Expression> values) {
    return idsOf(
        values.stream()
            .flatMap(value -> Exprs.references(value).stream())
            .collect(Collectors.toList()));
  }

  private static Set<ExprId> idsOf(List<Attribute> columns) {
    return columns.stream().map(Attribute::exprId).collect(Collectors.toCollection(HashSet::new));
  }
}
