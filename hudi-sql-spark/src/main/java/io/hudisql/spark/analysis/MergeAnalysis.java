package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.ResolvedClause;
import io.hudisql.planner.analysis.ResolvedClause.Lacking;
import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.compat.DmlPlans;
import io.hudisql.spark.compat.ShieldedTarget;
import io.hudisql.table.definition.MaterializedViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeleteAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;

/** MERGE INTO. */
final class MergeAnalysis implements StatementRule {
  private final SparkSession session;

  MergeAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof MergeIntoTable)
        || !node.childrenResolved()
        || !((MergeIntoTable) node).duplicateResolved()) {
      return Optional.empty();
    }
    MergeIntoTable merge = (MergeIntoTable) node;
    return StatementRule.targetOf(merge.targetTable()).map(target -> planOf(merge, target));
  }

  private LogicalPlan planOf(MergeIntoTable merge, Target target) {
    MaterializedViews.refuse(target.schema().definition(), "MERGE");
    return StatementRule.isReady(merge)
        ? new ChangeCommand(statement(merge, target))
        : new MergeScopes(session.sessionState().analyzer(), merge, target).resolve();
  }

  private RowStatement statement(MergeIntoTable merge, Target target) {
    Optional<Set<Integer>> stars = ShieldedTarget.evolvingStars(merge.targetTable());
    Lacking lacking = stars.isPresent() ? Lacking.NULL : Lacking.REFUSED;
    List<ResolvedClause> clauses = new ArrayList<>();
    for (MergeAction action : Scala.list(merge.matchedActions())) {
      boolean keeps = stars.isPresent() && stars.get().contains(clauses.size());
      clauses.add(clause(When.MATCHED, action, keeps ? Lacking.KEPT : lacking));
    }
    Scala.list(merge.notMatchedActions())
        .forEach(action -> clauses.add(clause(When.NOT_MATCHED, action, lacking)));
    Scala.list(merge.notMatchedBySourceActions())
        .forEach(action -> clauses.add(clause(When.NOT_MATCHED_BY_SOURCE, action, lacking)));
    return new RowStatements(session, target)
        .merge(merge.sourceTable(), merge.mergeCondition(), clauses);
  }

  private static ResolvedClause clause(When when, MergeAction action, Lacking lacking) {
    Expression condition = Scala.optional(action.condition()).orElse(Exprs.TRUE);
    if (action instanceof DeleteAction) {
      return new ResolvedClause(when, condition, Action.DELETE, Collections.emptyList());
    }
    boolean updates = action instanceof UpdateAction;
    List<Assigned> assigned =
        DmlPlans.assigned(
            updates
                ? ((UpdateAction) action).assignments()
                : ((InsertAction) action).assignments());
    return new ResolvedClause(
        when, condition, updates ? Action.UPDATE : Action.INSERT, assigned, lacking);
  }
}
