package io.hudisql.spark.command;

import io.hudisql.planner.command.Explainable;
import io.hudisql.planner.compat.Plans;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** EXPLAIN: the command, and then Spark's plan for each of its queries. */
public final class ExplainQueriesCommand extends LeafCommandNode {
  private final LogicalPlan command;
  private final ExplainMode mode;

  public ExplainQueriesCommand(LogicalPlan command, ExplainMode mode) {
    super(command.nodeName(), new StructType().add("plan", DataTypes.StringType));
    this.command = command;
    this.mode = mode;
  }

  @Override
  protected List<Row> execute(SparkSession session) {
    StringBuilder text = new StringBuilder(Plans.prepare(session, command).explainString(mode));
    for (LogicalPlan query : ((Explainable) command).queries(session)) {
      text.append("== A query of the statement, as planned before its source is read ==\n")
          .append(Plans.prepare(session, query).explainString(mode));
    }
    return Collections.singletonList(RowFactory.create(text.toString()));
  }
}
