package io.hudisql.spark.analysis;

import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.compat.Plans;
import io.hudisql.spark.command.ExplainQueriesCommand;
import io.hudisql.spark.view.RefreshCommand;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** EXPLAIN of one of our commands shows the queries that it would run. */
final class ExplainAnalysis implements StatementRule {
  private final SparkSession session;

  ExplainAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof ExplainCommand)) {
      return Optional.empty();
    }
    ExplainCommand explain = (ExplainCommand) node;
    LogicalPlan analysed;
    try {
      analysed = Plans.prepare(session, explain.logicalPlan()).analyzed();
    } catch (Exception reportedBySparksExplain) {
      return Optional.empty();
    }
    if (analysed instanceof RefreshCommand) {
      return Optional.of(((RefreshCommand) analysed).explained(explain.mode()));
    }
    return analysed instanceof Explainable
        ? Optional.of(new ExplainQueriesCommand(analysed, explain.mode()))
        : Optional.empty();
  }
}
