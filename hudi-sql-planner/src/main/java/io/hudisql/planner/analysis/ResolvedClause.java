package io.hudisql.planner.analysis;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A WHEN clause as it was written, with its names resolved and a star spelled out. */
public final class ResolvedClause {
  /** What becomes of the struct fields that an assigned value lacks. */
  public enum Lacking {
    REFUSED,
    NULL,
    KEPT
  }

  final When when;
  final Expression condition;
  final Action action;
  final List<Assigned> assignments;
  final Lacking lacking;

  public ResolvedClause(
      When when, Expression condition, Action action, List<Assigned> assignments) {
    this(when, condition, action, assignments, Lacking.REFUSED);
  }

  public ResolvedClause(
      When when, Expression condition, Action action, List<Assigned> assignments, Lacking lacking) {
    this.lacking = lacking;
    this.when = when;
    this.condition = condition;
    this.action = action;
    this.assignments = assignments;
  }
}
