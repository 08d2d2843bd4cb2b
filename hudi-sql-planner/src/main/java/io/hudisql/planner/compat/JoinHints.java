package io.hudisql.planner.compat;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;

/** The way of joining that a plan asks for. */
public final class JoinHints {
  public static final JoinHints BROADCAST = new JoinHints(Constructors.LINE.broadcastHint());
  public static final JoinHints SORT_MERGE = new JoinHints(Constructors.LINE.sortMergeHint());
  public static final Optional<JoinHints> HASH = Constructors.LINE.hashHint().map(JoinHints::new);

  private final HintInfo strategy;

  private JoinHints(HintInfo strategy) {
    this.strategy = strategy;
  }

  /** The hint that a join with this plan would follow. */
  public static Optional<JoinHints> of(LogicalPlan plan) {
    if (plan instanceof ResolvedHint) {
      return Optional.of(new JoinHints(((ResolvedHint) plan).hints()));
    }
    return plan.children().size() == 1 ? of(plan.children().head()) : Optional.empty();
  }

  public boolean isBroadcast() {
    return strategy.equals(BROADCAST.strategy);
  }

  public LogicalPlan on(LogicalPlan plan) {
    return new ResolvedHint(plan, strategy);
  }
}
