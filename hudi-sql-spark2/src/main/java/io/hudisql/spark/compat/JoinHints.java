package io.hudisql.spark.compat;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;

/** The way of joining that a plan asks for. Spark 2.4 can only be asked to broadcast. */
public final class JoinHints {
  public static final JoinHints BROADCAST = new JoinHints(true);

  /** What Spark does unasked, with sides that it takes for large. */
  public static final JoinHints SORT_MERGE = new JoinHints(false);

  private final boolean broadcast;

  private JoinHints(boolean broadcast) {
    this.broadcast = broadcast;
  }

  /** The hint that a join with this plan would follow. */
  public static Optional<JoinHints> of(LogicalPlan plan) {
    if (plan instanceof ResolvedHint && ((ResolvedHint) plan).hints().broadcast()) {
      return Optional.of(BROADCAST);
    }
    return plan.children().size() == 1 ? of(plan.children().head()) : Optional.empty();
  }

  public boolean isBroadcast() {
    return broadcast;
  }

  public LogicalPlan on(LogicalPlan plan) {
    return broadcast ? new ResolvedHint(plan, new HintInfo(true)) : plan;
  }
}
