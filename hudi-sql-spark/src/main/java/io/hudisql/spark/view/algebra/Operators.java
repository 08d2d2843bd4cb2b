package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.view.algebra.Joining.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/** Turns an analysed query into operators, with only the columns that are needed of each. */
final class Operators {
  private final Map<Long, LogicalPlan> namedQueries = new HashMap<>();

  /**
   * @param keyed whether the caller has a use for the key
   * @throws NotFollowed for a node that no operator stands for
   */
  Operator of(LogicalPlan node, List<Attribute> needed, boolean keyed) {
    if (node instanceof Filter) {
      Optional<LogicalPlan> simpler = Conditions.simplified((Filter) node);
      if (simpler.isPresent()) {
        return of(simpler.get(), needed, keyed);
      }
    }
    if (HudiTable.of(node).isPresent()) {
      return Scan.of(node, needed, keyed);
    }
    if (node instanceof CTERelationRef) {
      LogicalPlan query = namedQueries.get(((CTERelationRef) node).cteId());
      if (query == null) {
        throw new NotFollowed("it has a recursive query");
      }
      return of(Shapes.as(query, Plans.output(node)), needed, keyed);
    }
    if (node.children().isEmpty()) {
      return new Constant(node);
    }
    if (node instanceof WithCTE) {
      for (CTERelationDef named : Scala.list(((WithCTE) node).cteDefs())) {
        namedQueries.put(named.id(), named.child());
      }
      return of(((WithCTE) node).plan(), needed, keyed);
    }
    if (node.subqueries().nonEmpty()) {
      throw new NotFollowed(
          "it has a subquery other than EXISTS, NOT EXISTS or IN as a condition of WHERE by itself");
    }
    return node.children().size() == 1
        ? ofOneInput(node, node.children().head(), needed, keyed)
        : ofSeveral(node, needed, keyed);
  }

  private Operator ofOneInput(
      LogicalPlan node, LogicalPlan child, List<Attribute> needed, boolean keyed) {
    if (node instanceof SubqueryAlias || node instanceof View) {
      return of(child, needed, keyed);
    }
    if (node instanceof Project) {
      return projection(neededOf(((Project) node).projectList(), needed), child, keyed);
    }
    if (node instanceof Aggregate) {
      return aggregate((Aggregate) node, needed, keyed);
    }
    if (node instanceof Distinct) {
      List<Attribute> groups = Shapes.both(Plans.output(child), Collections.emptyList());
      return new Grouping(groups, Collections.emptyList(), of(child, groups, false));
    }
    if (node instanceof Window) {
      return window((Window) node, needed, keyed);
    }
    if (node instanceof Expand) {
      List<Attribute> output = Shapes.among(Plans.output(node), needed);
      List<List<Expression>> variants =
          Expansion.valuesOf(
              output,
              Plans.output(node),
              Scala.stream(((Expand) node).projections())
                  .map(variant -> Scala.list(variant))
                  .collect(Collectors.toList()));
      return new Expansion(variants, output, of(child, Expansion.readBy(variants), false));
    }
    if (node instanceof Filter
        || node instanceof Generate
        || node.nodeName().matches("Sort|ResolvedHint|Repartition.*|RebalancePartitions")) {
      return new RowStep(node, of(child, Shapes.both(needed, RowStep.readBy(node)), keyed));
    }
    throw unknown(node);
  }

  private Operator ofSeveral(LogicalPlan node, List<Attribute> needed, boolean keyed) {
    if (node instanceof Join) {
      return join((Join) node, needed, keyed);
    }
    if (node instanceof Union) {
      return union(node, needed, keyed);
    }
    boolean intersects = node instanceof Intersect && !((Intersect) node).isAll();
    if (intersects || (node instanceof Except && !((Except) node).isAll())) {
      LogicalPlan left = node.children().head();
      LogicalPlan right = node.children().last();
      List<Expression> same = new ArrayList<>();
      Plans.output(left)
          .forEach(column -> same.add(Exprs.same(column, right.output().apply(same.size()))));
      LogicalPlan rows =
          Plans.join(left, right, intersects ? "left_semi" : "left_anti", Exprs.and(same));
      return of(Shapes.distinct(rows), needed, keyed);
    }
    throw unknown(node);
  }

  private static NotFollowed unknown(LogicalPlan node) {
    String words =
        node.nodeName()
            .replaceAll("^(Global|Local)", "")
            .replaceAll("^(Intersect|Except)$", "$1All")
            .replaceAll("(?<=[a-z])(?=[A-Z])", " ");
    return new NotFollowed("it has " + words.toUpperCase(Locale.ROOT));
  }

  private static List<NamedExpression> neededOf(
      scala.collection.Seq<NamedExpression> columns, List<Attribute> needed) {
    Set<ExprId> seen = new HashSet<>();
    return Scala.stream(columns)
        .filter(column -> Exprs.isAmong(column.toAttribute(), needed) && seen.add(column.exprId()))
        .collect(Collectors.toList());
  }

  private Operator projection(List<NamedExpression> columns, LogicalPlan child, boolean keyed) {
    List<Expression> values = columns.stream().map(Shapes::valueOf).collect(Collectors.toList());
    return Projection.keeping(columns, of(child, Shapes.readBy(values), keyed));
  }

  /** Computes the groups' values, then the aggregates, and then what is written around those. */
  private Operator aggregate(Aggregate node, List<Attribute> needed, boolean keyed) {
    List<NamedExpression> groups = new ArrayList<>();
    for (Expression written : Scala.list(node.groupingExpressions())) {
      Expression value = written instanceof Alias ? ((Alias) written).child() : written;
      if (value instanceof Attribute
          && ((Attribute) value).metadata().contains("spark.sessionWindow")) {
        throw new NotFollowed("it groups by a session window");
      }
      if (!find(value, groups).isPresent()) {
        groups.add(value instanceof Attribute ? (Attribute) value : Exprs.alias(value, "group"));
      }
    }
    List<Alias> calls = new ArrayList<>();
    List<NamedExpression> results = neededOf(node.aggregateExpressions(), needed);
    results.replaceAll(result -> (NamedExpression) ofGroup((Expression) result, groups, calls));
    List<NamedExpression> read = new ArrayList<>(groups);
    Shapes.readBy(calls).stream()
        .filter(column -> !find(column, groups).isPresent())
        .forEach(read::add);
    Grouping grouping =
        new Grouping(Shapes.attributes(groups), calls, projection(read, node.child(), false));
    List<Expression> values = results.stream().map(Shapes::valueOf).collect(Collectors.toList());
    if (!Shapes.within(Shapes.readBy(values), grouping.output)) {
      throw new NotFollowed("it selects an expression that is not written as in its GROUP BY");
    }
    return keyed
        ? Projection.keeping(results, grouping)
        : new Projection(results, grouping, Collections.emptyList());
  }

  /** The value in terms of the groups and the calls, to which it adds those that are new. */
  private static Expression ofGroup(
      Expression value, List<NamedExpression> groups, List<Alias> calls) {
    if (value instanceof AggregateExpression) {
      if (!find(value, calls).isPresent()) {
        calls.add(Exprs.alias(value, "aggregate"));
      }
      return find(value, calls).get();
    }
    Optional<Attribute> group =
        value.foldable() || value instanceof Alias ? Optional.empty() : find(value, groups);
    return group.isPresent()
        ? group.get()
        : value.mapChildren(Scala.function(part -> ofGroup(part, groups, calls)));
  }

  private static Optional<Attribute> find(
      Expression value, List<? extends NamedExpression> columns) {
    return columns.stream()
        .filter(column -> Shapes.valueOf(column).semanticEquals(value))
        .map(NamedExpression::toAttribute)
        .findFirst();
  }

  private Operator window(Window node, List<Attribute> needed, boolean keyed) {
    List<NamedExpression> calls = neededOf(node.windowExpressions(), needed);
    if (calls.isEmpty()) {
      return of(node.child(), needed, keyed);
    }
    List<Expression> partitions = Scala.list(node.partitionSpec());
    List<SortOrder> order = Scala.list(node.orderSpec());
    List<Expression> values = new ArrayList<>(partitions);
    values.addAll(order);
    calls.forEach(call -> values.add((Expression) call));
    List<Attribute> read = Shapes.both(needed, Shapes.readBy(values));
    Windowing window = new Windowing(calls, partitions, order, of(node.child(), read, false));
    if (window.key.isEmpty()) {
      throw new NotFollowed("it has a window without PARTITION BY");
    }
    return window;
  }

  private Operator union(LogicalPlan node, List<Attribute> needed, boolean keyed) {
    List<Attribute> all = Plans.output(node);
    List<Attribute> output = Shapes.among(all, needed);
    if (Shapes.both(output, Collections.emptyList()).size() < output.size()) {
      throw new NotFollowed("the first branch of a UNION selects a column twice without an alias");
    }
    List<Operator> branches = new ArrayList<>();
    List<List<Attribute>> columns = new ArrayList<>();
    for (LogicalPlan child : Scala.<LogicalPlan>list(node.children())) {
      List<Attribute> own =
          output.stream()
              .map(column -> child.output().apply(Shapes.indexOf(column, all)))
              .collect(Collectors.toList());
      columns.add(own);
      branches.add(of(child, own, keyed));
    }
    return Branches.of(output, branches, columns);
  }

  private Operator join(Join node, List<Attribute> needed, boolean keyed) {
    Expression condition = Scala.optional(node.condition()).orElse(Exprs.TRUE);
    List<Attribute> read = Shapes.both(needed, Exprs.references(condition));
    String type = node.joinType().sql().replace(' ', '_').replace("CROSS", "INNER");
    boolean swaps = type.equals("RIGHT_OUTER");
    Kind kind = swaps ? Kind.LEFT_OUTER : Kind.valueOf(type);
    Operator left = of(swaps ? node.right() : node.left(), read, keyed);
    Operator right = of(swaps ? node.left() : node.right(), read, keyed && kind.givesRight());
    return Joining.of(left, right, kind, condition);
  }
}
