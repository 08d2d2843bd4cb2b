package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.ComputedValues;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.DmlPlans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Resolves the names in a MERGE, each against the sides that its clause can see. */
final class MergeScopes {
  private final Analyzer analyzer;
  private final MergeIntoTable merge;
  private final Target target;
  private final LogicalPlan targetOnly;
  private final LogicalPlan sourceOnly;

  MergeScopes(Analyzer analyzer, MergeIntoTable merge, Target target) {
    this.analyzer = analyzer;
    this.merge = merge;
    this.target = target;
    targetOnly = Plans.project(Collections.emptyList(), merge.targetTable());
    sourceOnly = Plans.project(Collections.emptyList(), merge.sourceTable());
  }

  MergeIntoTable resolve() {
    return DmlPlans.merge(
        merge,
        resolve(merge.mergeCondition(), merge),
        resolve(Scala.list(merge.matchedActions()), merge),
        resolve(Scala.list(merge.notMatchedActions()), sourceOnly),
        resolve(Scala.list(merge.notMatchedBySourceActions()), targetOnly));
  }

  /**
   * Under schema evolution a star stands for the columns that both sides have, and the bare name of
   * a new column for the source's, since the statement was written for a table that lacks it.
   */
  MergeIntoTable underEvolution(StructType before) {
    UnaryOperator<Expression> bind =
        whole ->
            Exprs.rewrite(
                whole, part -> namesNewColumn(part, before) ? resolve(part, sourceOnly) : part);
    List<MergeAction> matched = new ArrayList<>();
    for (MergeAction action : Scala.list(merge.matchedActions())) {
      matched.add(
          (MergeAction)
              action.mapChildren(
                  Scala.function(
                      part ->
                          part instanceof Assignment
                              ? DmlPlans.assignment(
                                  ((Assignment) part).key(),
                                  bind.apply(((Assignment) part).value()))
                              : bind.apply(part))));
    }
    return DmlPlans.merge(
        merge,
        bind.apply(merge.mergeCondition()),
        expandStars(matched),
        expandStars(Scala.list(merge.notMatchedActions())),
        Scala.list(merge.notMatchedBySourceActions()));
  }

  private boolean namesNewColumn(Expression part, StructType before) {
    if (!(part instanceof UnresolvedAttribute)) {
      return false;
    }
    List<String> name = Scala.list(((UnresolvedAttribute) part).nameParts());
    String first = name.get(0);
    boolean isQualified =
        name.size() > 1
            && Scala.stream(merge.targetTable().output().head().qualifier())
                .anyMatch(first::equalsIgnoreCase);
    return !isQualified
        && FieldPath.indexOf(before, first) < 0
        && FieldPath.indexOf(merge.targetTable().schema(), first) >= 0;
  }

  private List<MergeAction> expandStars(List<MergeAction> actions) {
    List<AttributeReference> shared = inSourceOr(column -> false);
    return actions.stream()
        .map(
            action ->
                action instanceof UpdateStarAction
                    ? DmlPlans.update(action.condition(), fromSource(shared))
                    : action instanceof InsertStarAction
                        ? DmlPlans.insert(action.condition(), fromSource(shared))
                        : action)
        .collect(Collectors.toList());
  }

  private List<MergeAction> resolve(List<MergeAction> actions, LogicalPlan scope) {
    return actions.stream()
        .map(action -> resolveAction(action, scope))
        .collect(Collectors.toList());
  }

  private MergeAction resolveAction(MergeAction action, LogicalPlan scope) {
    scala.Option<Expression> condition =
        action.condition().map(Scala.function(test -> resolve(test, scope)));
    if (action instanceof UpdateStarAction) {
      return DmlPlans.update(condition, fromSource(starred()));
    }
    if (action instanceof InsertStarAction) {
      return DmlPlans.insert(condition, fromSource(starred()));
    }
    if (action instanceof UpdateAction) {
      return DmlPlans.update(
          condition, assign(Scala.list(((UpdateAction) action).assignments()), scope));
    }
    return action instanceof InsertAction
        ? DmlPlans.insert(
            condition, assign(Scala.list(((InsertAction) action).assignments()), scope))
        : DmlPlans.delete(condition);
  }

  /** A star needs no source column for one that is computed. */
  private List<AttributeReference> starred() {
    ComputedValues computed = new ComputedValues(target);
    return inSourceOr(column -> !computed.isComputed(column));
  }

  private List<AttributeReference> inSourceOr(IntPredicate needed) {
    StructType source = merge.sourceTable().schema();
    List<AttributeReference> columns = target.columns();
    return IntStream.range(0, columns.size())
        .filter(i -> needed.test(i) || FieldPath.indexOf(source, columns.get(i).name()) >= 0)
        .mapToObj(columns::get)
        .collect(Collectors.toList());
  }

  private Seq<Assignment> fromSource(List<AttributeReference> assigned) {
    return Scala.seq(
        assigned.stream()
            .map(
                column ->
                    DmlPlans.assignment(
                        column, resolve(UnresolvedAttribute.quoted(column.name()), sourceOnly)))
            .collect(Collectors.toList()));
  }

  private Seq<Assignment> assign(List<Assignment> assignments, LogicalPlan scope) {
    return Scala.seq(
        assignments.stream()
            .map(
                assignment -> {
                  Expression key = resolve(assignment.key(), targetOnly);
                  Expression value = assignment.value();
                  boolean isDefault =
                      value instanceof UnresolvedAttribute
                          && ((UnresolvedAttribute) value).name().equalsIgnoreCase("DEFAULT")
                          && !SparkCall.RESOLVE_ASSIGNED
                              .<Expression>on(analyzer, value, scope)
                              .resolved();
                  Expression fallback =
                      key instanceof Attribute
                          ? StoreAssignment.LINE.defaultOf((Attribute) key)
                          : Exprs.literal(null, DataTypes.NullType);
                  return DmlPlans.assignment(key, isDefault ? fallback : resolve(value, scope));
                })
            .collect(Collectors.toList()));
  }

  /** A name that is left would later be resolved against both sides, so it is an error now. */
  private Expression resolve(Expression expression, LogicalPlan scope) {
    // As a last resort, a name is a variable of the session.
    Expression resolved =
        SparkCall.RESOLVE_ASSIGNED.on(
            analyzer, SparkCall.RESOLVE.on(analyzer, expression, scope, true), scope);
    Optional<Attribute> unknown =
        Scala.optional(resolved.find(Scala.function(UnresolvedAttribute.class::isInstance)))
            .map(Attribute.class::cast);
    if (unknown.isPresent()) {
      List<String> candidates =
          Scala.stream(scope.children())
              .flatMap(side -> Plans.output(side).stream())
              .map(Attribute::name)
              .collect(Collectors.toList());
      throw SparkErrors.unchecked(
          QueryCompilationErrors.unresolvedAttributeError(
              "UNRESOLVED_COLUMN",
              unknown.get().name(),
              Scala.seq(candidates),
              unknown.get().origin()));
    }
    return resolved;
  }
}
