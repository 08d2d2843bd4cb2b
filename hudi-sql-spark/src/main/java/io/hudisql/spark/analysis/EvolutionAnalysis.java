package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.ShieldedTarget;
import io.hudisql.spark.ddl.MergeEvolution;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.EvolvingTarget;
import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;

/** MERGE WITH SCHEMA EVOLUTION: a plain MERGE into the table with the columns that it will have. */
final class EvolutionAnalysis implements StatementRule {
  private final SparkSession session;

  EvolutionAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof MergeIntoTable)
        || !(((MergeIntoTable) node).targetTable() instanceof EvolvingTarget)) {
      return Optional.empty();
    }
    MergeIntoTable merge = (MergeIntoTable) node;
    LogicalPlan named = ((EvolvingTarget) merge.targetTable()).child();
    if (!named.resolved() || !merge.sourceTable().resolved()) {
      return Optional.empty();
    }
    Target stored =
        StatementRule.targetOf(named)
            .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with("MERGE WITH SCHEMA EVOLUTION"));
    List<String> qualifier = Scala.list(named.output().head().qualifier());
    LogicalPlan evolved =
        HudiTables.relation(
            MergeEvolution.evolve(session, HudiTable.from(stored.table()), merge, qualifier));
    LogicalPlan aliased = named instanceof ShieldedTarget ? named.children().head() : named;
    List<MergeAction> matched = Scala.list(merge.matchedActions());
    LogicalPlan target =
        new ShieldedTarget(
            aliased instanceof SubqueryAlias
                ? QueryPlans.aliased((SubqueryAlias) aliased, evolved)
                : evolved,
            IntStream.range(0, matched.size())
                .filter(clause -> matched.get(clause) instanceof UpdateStarAction)
                .boxed()
                .collect(Collectors.toSet()));
    MergeIntoTable plain =
        (MergeIntoTable)
            merge.withNewChildren(Scala.seq(Arrays.asList(target, merge.sourceTable())));
    return Optional.of(
        new MergeScopes(session.sessionState().analyzer(), plain, new Target(evolved))
            .underEvolution(stored.schema().columns()));
  }
}
