package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.Explainable;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.UnresolvedNode;
import io.hudisql.spark.syntax.UnresolvedDryRun;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;

/** DRY RUN and EXPLAIN of a statement that changes rows. */
final class PreviewAnalysis implements StatementRule {
  private final SparkSession session;

  PreviewAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof UnresolvedDryRun) {
      LogicalPlan command =
          Plans.prepare(session, ((UnresolvedDryRun) node).statement()).analyzed();
      if (!(command instanceof ChangeCommand)) {
        throw ErrorClass.HUDI_NOT_HUDI.with("DRY RUN of INSERT, UPDATE, DELETE or MERGE");
      }
      return Optional.of(((ChangeCommand) command).asDryRun());
    }
    if (node instanceof ExplainCommand
        && ((ExplainCommand) node).logicalPlan() instanceof UnresolvedNode) {
      ExplainCommand explain = (ExplainCommand) node;
      LogicalPlan command = Plans.prepare(session, explain.logicalPlan()).analyzed();
      return Optional.of(
          new TableAction(
              command.nodeName(),
              node.schema(),
              spark -> TableAction.row(explain(explain, command))));
    }
    return Optional.empty();
  }

  private String explain(ExplainCommand mode, LogicalPlan command) {
    List<LogicalPlan> plans = new ArrayList<>(Collections.singleton(command));
    if (command instanceof Explainable) {
      plans.addAll(((Explainable) command).queries(session));
    }
    return plans.stream()
        .map(plan -> Plans.explained(session, plan, mode))
        .collect(
            Collectors.joining(
                "\n== Changed rows, as planned before the source's size and keys are known ==\n"));
  }
}
