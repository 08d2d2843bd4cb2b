package io.hudisql.spark.command;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.RowStatement.Trait;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/**
 * Which statements may begin their commit while they are planned. Taking one back is slow, and one
 * that is pending for long is overtaken more often.
 */
final class EarlyBegin {
  private EarlyBegin() {}

  static boolean suits(RowStatement statement) {
    List<LogicalPlan> nodes = new ArrayList<>();
    statement.source().ifPresent(source -> Plans.forEachNode(source, nodes::add));
    return statement.name().equals(Commits.FIRST_ROWS)
        ? nodes.stream().noneMatch(EarlyBegin::mayBeMeantToBeEmpty)
        : onlyAppends(statement)
            && !nodes.isEmpty()
            && nodes.stream().allMatch(EarlyBegin::givesValues);
  }

  private static boolean onlyAppends(RowStatement statement) {
    return statement.on().equals(Exprs.FALSE)
        && statement.removed().equals(Exprs.FALSE)
        && !statement.is(Trait.OVERWRITES_ITS_PARTITIONS)
        && statement.clauses().size() == 1
        && statement.clauses().get(0).action() == Clause.Action.INSERT
        && statement.clauses().get(0).condition().equals(Exprs.TRUE);
  }

  private static boolean givesValues(LogicalPlan node) {
    return node instanceof Project
        || node instanceof SubqueryAlias
        || node instanceof OneRowRelation
        || (node instanceof LocalRelation && !mayBeMeantToBeEmpty(node));
  }

  /** As with {@code WHERE 1 = 0} and {@code LIMIT 0}. */
  private static boolean mayBeMeantToBeEmpty(LogicalPlan node) {
    return node.maxRows().contains(0L)
        || (node instanceof LocalRelation && ((LocalRelation) node).data().isEmpty())
        || (node instanceof Filter && ((Filter) node).condition().foldable());
  }
}
