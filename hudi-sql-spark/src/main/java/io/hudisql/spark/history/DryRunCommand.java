package io.hudisql.spark.history;

import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.command.Results;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** DRY RUN: plans and checks a statement's changes, counts them, and writes nothing. */
public final class DryRunCommand extends LeafCommandNode implements Explainable {
  private final ChangeCommand command;

  public DryRunCommand(ChangeCommand command) {
    super(
        command.statement().name() + " " + command.statement().target().table().name(),
        Results.countColumns());
    this.command = command;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    return Results.counts(
        new StatementRun(session, command.statement(), new StatementMetrics()).dryRun());
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return command.queries(session);
  }
}
