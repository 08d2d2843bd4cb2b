package io.hudisql.spark2.command;

import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.plan.ChangePlanner;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.spark2.read.HudiRelation;
import io.hudisql.table.commit.Footprint;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** INSERT, UPDATE, DELETE or MERGE. It returns one row of counts. */
public final class Spark2ChangeCommand extends Spark2CommandNode implements Explainable {
  private final RowStatement statement;

  public Spark2ChangeCommand(RowStatement statement) {
    super(subject(statement), Results.countColumns());
    this.statement = statement;
  }

  private static String subject(RowStatement statement) {
    return statement.name() + " " + statement.target().table().name();
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    return Results.counts(new Spark2StatementRun(session, statement).commit());
  }

  public LogicalPlan withoutResult() {
    return new Spark2Action(
        subject(statement), new StructType(), session -> execute(session).subList(0, 0));
  }

  public LogicalPlan asDryRun() {
    return new Spark2Action(
        "DRY RUN " + subject(statement),
        Results.countColumns(),
        session -> Results.counts(new Spark2StatementRun(session, statement).dryRun()));
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    try (ChangePlanner planner =
        new ChangePlanner(
            session,
            statement,
            HudiRelation.from(statement.target().table()).snapshot(),
            new Footprint())) {
      return planner.queries();
    }
  }
}
