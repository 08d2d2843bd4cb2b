package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.DmlPlans;
import io.hudisql.spark.compat.UnresolvedNode;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;

/**
 * Stands around the table that a statement changes, until it is known to be Hudi's or not. Spark
 * would otherwise refuse a view, or cast the statement's values, before an extension's rules run.
 */
public final class PendingTarget extends TargetMark {
  private PendingTarget(LogicalPlan table) {
    super(table);
  }

  /** The node with its target marked, if it is a statement that has one. */
  static LogicalPlan mark(SparkSession session, LogicalPlan node) {
    if (node instanceof InsertIntoStatement) {
      // Spark casts nothing early here, and only a temporary view is known without a look-up.
      InsertIntoStatement insert = (InsertIntoStatement) node;
      boolean namesView =
          insert.table() instanceof UnresolvedRelation
              && session
                  .sessionState()
                  .catalog()
                  .isTempView(((UnresolvedRelation) insert.table()).multipartIdentifier());
      return namesView ? DmlPlans.withTable(insert, new PendingTarget(insert.table())) : node;
    }
    if (!(node instanceof UpdateTable
        || node instanceof DeleteFromTable
        || node instanceof MergeIntoTable)) {
      return node;
    }
    List<LogicalPlan> children = Scala.list(node.children());
    LogicalPlan table = children.get(0);
    if (table.resolved() || table instanceof TargetMark) {
      return node;
    }
    children.set(0, new PendingTarget(table));
    return node.withNewChildren(Scala.seq(children));
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new PendingTarget(inputs.get(0));
  }
}
