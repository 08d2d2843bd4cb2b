package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The base of our plan nodes. It hides the type of Scala's sequences. */
public abstract class PlanNode extends LogicalPlan {
  protected abstract LogicalPlan withChildren(List<LogicalPlan> children);

  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public final LogicalPlan withNewChildrenInternal(
      scala.collection.IndexedSeq<LogicalPlan> children) {
    return withChildren(Scala.list(children));
  }

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public final LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return withChildren(Scala.list(children));
  }
}
