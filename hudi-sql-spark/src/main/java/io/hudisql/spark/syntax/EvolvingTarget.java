package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Stands around the target of MERGE WITH SCHEMA EVOLUTION. Spark resolves the table beneath it and
 * the source, but leaves the MERGE's conditions and clauses alone until this node is gone.
 */
public final class EvolvingTarget extends TargetMark {
  public EvolvingTarget(LogicalPlan table) {
    super(table);
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new EvolvingTarget(inputs.get(0));
  }
}
