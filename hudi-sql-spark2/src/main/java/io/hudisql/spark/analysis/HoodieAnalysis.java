package io.hudisql.spark.analysis;

import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.SparkErrors;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Takes each statement on a Hudi table before Spark's own rules for writes, and leaves all others
 * alone.
 */
public final class HoodieAnalysis extends Rule<LogicalPlan> {
  private final List<StatementRule> rules;

  public HoodieAnalysis(SparkSession session) {
    this.rules =
        Arrays.asList(
            new ReadAnalysis(session),
            new MetaColumnAnalysis(),
            new InsertAnalysis(session),
            new ChangeAnalysis(session),
            new CreateAnalysis(session),
            new TableAnalysis(session),
            new PreviewAnalysis(session));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return SparkErrors.whileAnalysing(() -> plan.resolveOperatorsUp(Scala.rule(this::analyse)));
  }

  private LogicalPlan analyse(LogicalPlan node) {
    for (StatementRule rule : rules) {
      Optional<? extends LogicalPlan> result = rule.apply(node);
      if (result.isPresent()) {
        return result.get();
      }
    }
    return node;
  }
}
