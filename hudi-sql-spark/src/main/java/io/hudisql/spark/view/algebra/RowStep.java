package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** A node that keeps its input's columns, and takes each row by itself: a filter or a generator. */
final class RowStep extends Operator {
  private final LogicalPlan node;

  RowStep(LogicalPlan node, Operator input) {
    super(Collections.singletonList(input), Shapes.both(input.output, addedBy(node)), input.key);
    this.node = node;
  }

  private static List<Attribute> addedBy(LogicalPlan node) {
    return node instanceof Generate
        ? Scala.list(((Generate) node).qualifiedGeneratorOutput())
        : Collections.emptyList();
  }

  /** The columns of its input that such a node reads. */
  static List<Attribute> readBy(LogicalPlan node) {
    return Shapes.among(
        Shapes.readBy(Scala.list(node.expressions())), Plans.output(node.children().head()));
  }

  /** True for a sort or a hint, which count as steps too. */
  boolean onlyArranges() {
    return !(node instanceof Filter || node instanceof Generate);
  }

  private LogicalPlan on(LogicalPlan rows) {
    return node.withNewChildren(Scala.seqOf(rows));
  }

  @Override
  boolean hasUniqueKey() {
    return !(node instanceof Generate) && super.hasUniqueKey();
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return on(input().rows(at, wanted.within(input().output)));
  }

  /** A filter is worth applying only where its columns are at hand. */
  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    List<Attribute> passed = Shapes.among(needed, input().output);
    boolean filters = node instanceof Filter && input().all().noneMatch(Operator::gathers);
    return passed.size() == needed.size() && !filters
        ? input().touched(now, needed)
        : Plans.project(needed, on(input().touched(now, Shapes.both(passed, readBy(node)))));
  }

  @Override
  LogicalPlan signed(Moment now) {
    LogicalPlan rows = input().signed(now);
    return onlyArranges() ? rows : Plans.project(Shapes.withSign(output), on(rows));
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return updatedBeside(now, readBy(node));
  }
}
