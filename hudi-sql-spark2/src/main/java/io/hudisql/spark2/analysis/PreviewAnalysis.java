package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Plans;
import io.hudisql.spark2.command.Spark2Action;
import io.hudisql.spark2.command.Spark2ChangeCommand;
import io.hudisql.spark2.compat.ParsedStatement;
import io.hudisql.spark2.compat.Spark2Plans;
import io.hudisql.spark2.syntax.Spark2DryRun;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** DRY RUN and EXPLAIN of a statement that changes rows. */
final class PreviewAnalysis implements NodeRule {
  private final SparkSession session;

  PreviewAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof Spark2DryRun) {
      LogicalPlan command = Plans.prepare(session, ((Spark2DryRun) node).statement()).analyzed();
      if (!(command instanceof Spark2ChangeCommand)) {
        throw ErrorClass.HUDI_NOT_HUDI.with("DRY RUN of INSERT, UPDATE, DELETE or MERGE");
      }
      return Optional.of(((Spark2ChangeCommand) command).asDryRun());
    }
    if (node instanceof ExplainCommand
        && ((ExplainCommand) node).logicalPlan() instanceof ParsedStatement) {
      ExplainCommand explain = (ExplainCommand) node;
      LogicalPlan command = Plans.prepare(session, explain.logicalPlan()).analyzed();
      return Optional.of(
          new Spark2Action(
              command.nodeName(), node.schema(), spark -> Results.row(explain(explain, command))));
    }
    return Optional.empty();
  }

  private String explain(ExplainCommand mode, LogicalPlan command) {
    List<LogicalPlan> plans = new ArrayList<>(Collections.singleton(command));
    if (command instanceof Explainable) {
      plans.addAll(((Explainable) command).queries(session));
    }
    return plans.stream()
        .map(plan -> Spark2Plans.explained(session, plan, mode))
        .collect(
            Collectors.joining(
                "\n== Changed rows, as planned before the source's size and keys are known ==\n"));
  }
}
