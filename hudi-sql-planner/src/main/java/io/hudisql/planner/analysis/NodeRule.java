package io.hudisql.planner.analysis;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** One step of analysis. */
public interface NodeRule {
  /** The node's replacement; nothing if it is not this rule's, or not ready yet. */
  Optional<? extends LogicalPlan> apply(LogicalPlan node);
}
