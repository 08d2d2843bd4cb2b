package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Stands around the Hudi target of an UPDATE, DELETE or MERGE, to keep others' rules away. Spark
 * would cast the values for an aliased table, a struct's fields by position, and Iceberg's
 * extension fails on an UPDATE of any other format's V2 table.
 */
public final class ShieldedTarget extends PlanNode implements NamedRelation {
  private final LogicalPlan table;
  private final @Nullable Set<Integer> evolvingStars;

  public ShieldedTarget(LogicalPlan table) {
    this(table, null);
  }

  /**
   * @param evolvingStars under schema evolution, which matched clauses were written as SET *
   */
  public ShieldedTarget(LogicalPlan table, @Nullable Set<Integer> evolvingStars) {
    this.table = table;
    this.evolvingStars = evolvingStars;
  }

  /** Nothing unless this is the target of a MERGE with schema evolution. */
  public static Optional<Set<Integer>> evolvingStars(LogicalPlan target) {
    return target instanceof ShieldedTarget
        ? Optional.ofNullable(((ShieldedTarget) target).evolvingStars)
        : Optional.empty();
  }

  @Override
  public String name() {
    return nodeName();
  }

  /** As for the table itself: Spark must not align the assignments by its own rules. */
  @Override
  public boolean skipSchemaResolution() {
    return true;
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(Plans.output(table));
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Scala.seqOf(table);
  }

  @Override
  protected LogicalPlan withChildren(List<LogicalPlan> children) {
    return new ShieldedTarget(children.get(0), evolvingStars);
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return table;
  }

  @Override
  public LogicalPlan makeCopy(Object[] elements) {
    return new ShieldedTarget((LogicalPlan) elements[0], evolvingStars);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ShieldedTarget;
  }
}
