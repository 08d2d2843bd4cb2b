package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.spark2.read.HudiRelations;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** A table's node has no meta columns, so {@code *} has none. This adds them where one is named. */
final class MetaColumnAnalysis implements NodeRule {
  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node.resolved()
        || !node.childrenResolved()
        || !holds(node, MetaColumnAnalysis::isMetaName)
        || holds(node, Star.class::isInstance)) {
      return Optional.empty();
    }
    // Spark itself brings a sort the columns that the projection beneath it leaves out.
    boolean sortsProjection = node instanceof Sort && node.children().head() instanceof Project;
    LogicalPlan wider =
        sortsProjection
            ? node.mapChildren(Scala.function(MetaColumnAnalysis::exposeInputs))
            : exposeInputs(node);
    if (wider.fastEquals(node)) {
      return Optional.empty();
    }
    return Optional.of(
        node instanceof Project || node instanceof Aggregate || sortsProjection
            ? wider
            : Plans.project(Plans.output(node), wider));
  }

  private static boolean holds(LogicalPlan node, Predicate<Expression> test) {
    return Scala.stream(node.expressions())
        .anyMatch(expression -> Exprs.contains(expression, test));
  }

  private static boolean isMetaName(Expression name) {
    return name instanceof UnresolvedAttribute
        && TableSchema.isMetaColumn(((UnresolvedAttribute) name).nameParts().last());
  }

  private static LogicalPlan exposeInputs(LogicalPlan node) {
    return node.mapChildren(Scala.function(MetaColumnAnalysis::expose));
  }

  /** The plan with the meta columns of the tables in its FROM clause, but not of its subqueries. */
  static LogicalPlan expose(LogicalPlan plan) {
    if (HudiRelation.of(plan).isPresent()) {
      return HudiRelations.showingMetaColumns(plan);
    }
    if (plan instanceof Filter
        || plan instanceof Join
        || plan instanceof ResolvedHint
        || isNamedTable(plan)) {
      return exposeInputs(plan);
    }
    if (!(plan instanceof Project)) {
      return plan;
    }
    // The projection that hid them again after a WHERE or an ON had named one.
    LogicalPlan child = plan.children().head();
    List<Attribute> visible = Plans.output(child);
    visible.removeIf(column -> TableSchema.isMetaColumn(column.name()));
    return visible.size() < child.output().size() && visible.equals(Plans.output(plan))
        ? expose(child)
        : plan;
  }

  private static boolean isNamedTable(LogicalPlan plan) {
    return plan instanceof SubqueryAlias
        ? isNamedTable(((SubqueryAlias) plan).child())
        : HudiRelation.of(plan).isPresent();
  }
}
