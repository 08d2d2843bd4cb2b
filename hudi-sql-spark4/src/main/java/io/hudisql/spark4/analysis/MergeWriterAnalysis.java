package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.syntax.EvolvingTarget;
import io.hudisql.spark4.compat.Spark4Adapter;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Spark 4 builds a MERGE without our parser, for {@code Dataset.mergeInto} and EXECUTE IMMEDIATE.
 * This gives it the form that the parser would have, and the checks that the grammar makes.
 */
final class MergeWriterAnalysis implements StatementRule {
  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof MergeIntoTable merge)) {
      return Optional.empty();
    }
    Optional<DataSourceV2Relation> hudi = Spark4Rules.named(merge.targetTable());
    if (hudi.isEmpty()) {
      // Another format may know schema evolution, by Spark's own mark.
      return merge.targetTable() instanceof EvolvingTarget marked && marked.child().resolved()
          ? Optional.of(Spark4Adapter.retargeted(merge, marked.child(), true))
          : Optional.empty();
    }
    if (merge.childrenResolved() && merge.duplicateResolved()) {
      checkClausesWithoutSource(merge, hudi.get());
    }
    return merge.withSchemaEvolution()
        ? Optional.of(
            Spark4Adapter.retargeted(merge, new EvolvingTarget(merge.targetTable()), false))
        : Optional.empty();
  }

  /** They would get NULL for each of the source's columns. */
  private static void checkClausesWithoutSource(MergeIntoTable merge, DataSourceV2Relation target) {
    for (MergeAction action : Scala.list(merge.notMatchedBySourceActions())) {
      if (action instanceof UpdateStarAction
          || Exprs.contains(
              action,
              part ->
                  part instanceof AttributeReference read
                      && merge.sourceTable().outputSet().contains(read))) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "read the source in whenNotMatchedBySource",
            target.table().name(),
            "those rows have no source row. Assign constants or the table's own columns");
      }
    }
  }
}
