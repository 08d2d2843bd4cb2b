package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.Seq;

/**
 * A parsed statement, or part of one, that a rule of ours must replace. Until then Spark resolves
 * its children and expressions, and binds the parameter markers in them.
 */
public abstract class UnresolvedNode extends PlanNode {
  private final List<LogicalPlan> inputs;
  private final List<Expression> arguments;

  protected UnresolvedNode(List<LogicalPlan> inputs, List<Expression> arguments) {
    this.inputs = inputs;
    this.arguments = arguments;
  }

  protected abstract UnresolvedNode with(List<LogicalPlan> inputs, List<Expression> arguments);

  /** The first child. */
  public final LogicalPlan child() {
    return inputs.get(0);
  }

  protected final List<Expression> arguments() {
    return arguments;
  }

  /** Whether Spark has resolved all that it can. */
  public final boolean isReady() {
    return childrenResolved() && arguments.stream().allMatch(Expression::resolved);
  }

  @Override
  public final boolean resolved() {
    return false;
  }

  @Override
  public final Seq<Attribute> output() {
    return Scala.emptySeq();
  }

  @Override
  public final Seq<LogicalPlan> children() {
    return Scala.seq(inputs);
  }

  @Override
  protected final LogicalPlan withChildren(List<LogicalPlan> children) {
    return with(children, arguments);
  }

  @Override
  @SuppressWarnings("unchecked")
  public final LogicalPlan makeCopy(Object[] elements) {
    return with(inputs, Scala.list((scala.collection.Seq<Expression>) elements[0]));
  }

  @Override
  public final LogicalPlan clone() {
    return with(inputs.stream().map(LogicalPlan::clone).collect(Collectors.toList()), arguments);
  }

  @Override
  public final int productArity() {
    return 1;
  }

  @Override
  public final Object productElement(int index) {
    return Scala.seq(arguments);
  }

  @Override
  public final boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }
}
