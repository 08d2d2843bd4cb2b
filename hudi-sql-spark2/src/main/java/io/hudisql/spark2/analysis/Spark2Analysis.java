package io.hudisql.spark2.analysis;

import io.hudisql.planner.analysis.StatementRules;
import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Takes each statement on a Hudi table before Spark's own rules for writes, and leaves all others
 * alone.
 */
public final class Spark2Analysis extends Rule<LogicalPlan> {
  private final StatementRules rules;

  public Spark2Analysis(SparkSession session) {
    rules =
        new StatementRules(
            Arrays.asList(
                new Spark2ReadAnalysis(session),
                new MetaColumnAnalysis(),
                new Spark2InsertAnalysis(session),
                new ChangeAnalysis(session),
                new Spark2CreateAnalysis(session),
                new Spark2TableAnalysis(session),
                new PreviewAnalysis(session)));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return rules.apply(plan);
  }
}
