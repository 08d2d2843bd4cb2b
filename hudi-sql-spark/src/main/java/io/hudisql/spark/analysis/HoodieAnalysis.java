package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.StatementRules;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.catalog.HudiSqlCatalog;
import io.hudisql.spark.compat.EarlyRules;
import io.hudisql.spark.session.ObjectSizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolveTimeZone;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Takes each statement on a Hudi table as soon as Spark has resolved it, and leaves all others
 * alone.
 */
public final class HoodieAnalysis extends Rule<LogicalPlan> {
  private final SparkSession session;
  private final StatementRules rules;
  private final DefinitionByWriter definitionByWriter = new DefinitionByWriter();

  /**
   * @param ofTheLine the rules for what only one line of Spark can say, which run first
   */
  public HoodieAnalysis(SparkSession session, List<StatementRule> ofTheLine) {
    this.session = session;
    List<StatementRule> all = new ArrayList<>(ofTheLine);
    all.addAll(
        Arrays.asList(
            new ReadAnalysis(session),
            new TargetAnalysis(session),
            new ValuesAnalysis(session),
            new InsertIntoAnalysis(session),
            new InsertAnalysis(session),
            new EvolutionAnalysis(session),
            new MergeAnalysis(session),
            new UpdateAndDeleteAnalysis(session),
            new CreateAnalysis(session),
            new AlterAnalysis(session),
            new TableAnalysis(session),
            new CopyAnalysis(session),
            new IngestAnalysis(),
            new CommandAnalysis(session),
            new ExplainAnalysis(session)));
    rules = new StatementRules(all);
    HudiSqlCatalog.setAsDefault(session);
    ObjectSizes.measureWithoutAgents();
  }

  public static boolean isIn(SparkSession session) {
    return Scala.stream(session.sessionState().analyzer().extendedResolutionRules())
        .anyMatch(HoodieAnalysis.class::isInstance);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    HudiSqlCatalog.install(session);

    EarlyRules.install(session, definitionByWriter);
    // A cast that Spark has only just added counts as resolved before it has its time zone.
    return rules.apply(ResolveTimeZone.apply(plan));
  }
}
