package io.hudisql.spark.compat;

import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;

/** The base of our plan nodes. It hides the type of Scala's sequences. */
public abstract class PlanNode extends LogicalPlan {
  protected abstract LogicalPlan withChildren(List<LogicalPlan> children);

  @Override
  public final LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return withChildren(Scala.list(children));
  }
}
