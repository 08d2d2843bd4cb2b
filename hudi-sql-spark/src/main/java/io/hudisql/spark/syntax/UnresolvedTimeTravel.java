package io.hudisql.spark.syntax;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.UnresolvedNode;
import io.hudisql.spark.scan.TimeTravel;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * {@code child TIMESTAMP AS OF time}, where the time may be in digits. Spark would refuse an
 * instant before a catalog sees it.
 */
public final class UnresolvedTimeTravel extends UnresolvedNode {
  private final LogicalPlan written;

  private UnresolvedTimeTravel(LogicalPlan written, LogicalPlan table, List<Expression> time) {
    super(Collections.singletonList(table), time);
    this.written = written;
  }

  /** Puts this node in place of each of Spark's that may need it. */
  static LogicalPlan mark(LogicalPlan plan) {
    return Plans.rewrite(
        plan, node -> Parsing.rewriteNamedQueries(markNode(node), UnresolvedTimeTravel::mark));
  }

  private static LogicalPlan markNode(LogicalPlan node) {
    if (!(node instanceof RelationTimeTravel)) {
      return node;
    }
    RelationTimeTravel travel = (RelationTimeTravel) node;
    return Scala.optional(travel.timestamp())
        .filter(
            time ->
                time instanceof org.apache.spark.sql.catalyst.analysis.Parameter
                    || (time instanceof Literal && TimeTravel.isInDigits(time)))
        .<LogicalPlan>map(
            time ->
                new UnresolvedTimeTravel(
                    travel.relation(), travel.relation(), Collections.singletonList(time)))
        .orElse(node);
  }

  public Expression time() {
    return arguments().get(0);
  }

  /** Spark's own node, for a table of another format. */
  public LogicalPlan unmarked() {
    return QueryPlans.asOf(written, time());
  }

  @Override
  protected UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments) {
    return new UnresolvedTimeTravel(written, inputs.get(0), arguments);
  }
}
