package io.hudisql.spark.command;

import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark.ingest.NumberedBatch;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE, DELETE or MERGE. It returns one row of counts. */
public final class ChangeCommand extends LeafCommandNode implements Explainable {
  private final RowStatement statement;
  private final StatementMetrics metrics = new StatementMetrics();

  private final @Nullable NumberedBatch batch;
  private StatementRun.Preparation preparation = transaction -> false;

  public ChangeCommand(RowStatement statement) {
    this(statement, null);
  }

  /** A command that does nothing if the table has had this batch, or else the session's. */
  public ChangeCommand(RowStatement statement, @Nullable NumberedBatch batch) {
    super(statement.name() + " " + statement.target().table().name(), Results.countColumns());
    this.statement = statement;
    this.batch = batch;
  }

  public ChangeCommand preparedBy(StatementRun.Preparation newPreparation) {
    preparation = newPreparation;
    return this;
  }

  public RowStatement statement() {
    return statement;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    StatementRun run = new StatementRun(session, statement, metrics).preparedBy(preparation);
    return Results.counts(
        batch == null
            ? BatchNumbers.once(session, run, StatementRun::commit)
            : run.onceFor(batch).commit());
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.immutable(metrics.forSpark());
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return StatementRun.queries(session, statement);
  }
}
