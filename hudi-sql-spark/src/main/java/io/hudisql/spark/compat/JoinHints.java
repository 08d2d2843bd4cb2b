package io.hudisql.spark.compat;

import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;

/** The way of joining that a plan asks for. */
public final class JoinHints {
  public static final JoinHints BROADCAST = new JoinHints(BROADCAST$.MODULE$);
  public static final JoinHints SORT_MERGE = new JoinHints(SHUFFLE_MERGE$.MODULE$);

  private final JoinStrategyHint strategy;

  private JoinHints(JoinStrategyHint strategy) {
    this.strategy = strategy;
  }

  /** The hint that a join with this plan would follow. */
  public static Optional<JoinHints> of(LogicalPlan plan) {
    if (plan instanceof ResolvedHint) {
      return Scala.optional(((ResolvedHint) plan).hints().strategy()).map(JoinHints::new);
    }
    return plan.children().size() == 1 ? of(plan.children().head()) : Optional.empty();
  }

  public boolean isBroadcast() {
    return strategy.equals(BROADCAST.strategy);
  }

  public LogicalPlan on(LogicalPlan plan) {
    return new ResolvedHint(plan, new HintInfo(Scala.option(strategy)));
  }
}
