package io.hudisql.spark2.analysis;

import io.hudisql.parser.DeleteStatement;
import io.hudisql.parser.MergeClause;
import io.hudisql.parser.MergeStatement;
import io.hudisql.parser.RowChangeStatement;
import io.hudisql.parser.UpdateStatement;
import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.analysis.ResolvedClause;
import io.hudisql.planner.analysis.RowStatements;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark2.command.Spark2ChangeCommand;
import io.hudisql.spark2.compat.Spark2Plans;
import io.hudisql.spark2.syntax.UnresolvedChange;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** MERGE, UPDATE and DELETE, for which Spark 2.4 has no nodes: resolves their names. */
final class ChangeAnalysis implements NodeRule {
  private final SparkSession session;

  ChangeAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<Spark2ChangeCommand> apply(LogicalPlan node) {
    if (!(node instanceof UnresolvedChange)) {
      return Optional.empty();
    }
    UnresolvedChange change = (UnresolvedChange) node;
    RowChangeStatement written = change.statement();
    String verb =
        written instanceof MergeStatement
            ? "MERGE"
            : written instanceof UpdateStatement ? "UPDATE" : "DELETE";
    Target target =
        Targets.targetOf(session, change.target())
            .orElseThrow(
                () ->
                    ErrorClass.HUDI_NOT_HUDI.with(
                        verb + ", which Spark 2.4 itself does not support,"));
    ClauseScope ofTarget = ClauseScope.ofTarget(session, change, target);
    RowStatements statements = new RowStatements(session, target);
    if (written instanceof MergeStatement) {
      return Optional.of(
          new Spark2ChangeCommand(merge(change, (MergeStatement) written, target, ofTarget)));
    }
    if (written instanceof UpdateStatement) {
      UpdateStatement update = (UpdateStatement) written;
      return Optional.of(
          new Spark2ChangeCommand(
              statements.update(
                  ofTarget.assignments(update.assignments(), ofTarget),
                  ofTarget.where(update.condition()))));
    }
    return Optional.of(
        new Spark2ChangeCommand(
            statements.delete(ofTarget.where(((DeleteStatement) written).condition()))));
  }

  private RowStatement merge(
      UnresolvedChange change, MergeStatement merge, Target target, ClauseScope ofTarget) {
    if (merge.evolvesSchema()) {
      throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
          "MERGE WITH SCHEMA EVOLUTION", "Let a job of Hudi's add the columns first");
    }
    LogicalPlan source =
        Spark2Plans.renewed(
            MetaColumnAnalysis.expose(Plans.prepare(session, change.source()).analyzed()));
    ClauseScope ofSource = ofTarget.over(Plans.output(source));
    ClauseScope both = ofTarget.and(ofSource);
    Expression on = both.condition(Optional.of(merge.condition()), "ON");
    List<ResolvedClause> clauses = new ArrayList<>();
    for (MergeClause clause : merge.clauses()) {
      When when = When.valueOf(clause.kind().name());
      ClauseScope scope =
          when == When.MATCHED ? both : when == When.NOT_MATCHED ? ofSource : ofTarget;
      String action = clause.action().name();
      clauses.add(
          new ResolvedClause(
              when,
              scope.condition(clause.condition(), "WHEN"),
              Action.valueOf(action.replace("_STAR", "")),
              action.endsWith("_STAR")
                  ? ofSource.namesakes(target.columns())
                  : scope.assignments(clause.assignments(), ofTarget)));
    }
    return new RowStatements(session, target).merge(source, on, clauses);
  }
}
