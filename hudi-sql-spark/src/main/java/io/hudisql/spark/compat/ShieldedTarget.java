package io.hudisql.spark.compat;

import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import scala.collection.immutable.Seq;

/**
 * Stands around the Hudi target of an UPDATE. Iceberg's extension fails on an UPDATE of any other
 * format's V2 table, if it can see one.
 */
public final class ShieldedTarget extends PlanNode implements NamedRelation {
  private final LogicalPlan table;

  private ShieldedTarget(LogicalPlan table) {
    this.table = table;
  }

  /** Shields the target of the plan's UPDATE, if its name passes the test. */
  public static LogicalPlan shield(LogicalPlan parsed, Predicate<List<String>> isHudi) {
    if (parsed instanceof UnresolvedWith) {
      return parsed.mapChildren(Scala.function(child -> shield(child, isHudi)));
    }
    if (!(parsed instanceof UpdateTable)) {
      return parsed;
    }
    LogicalPlan table = ((UpdateTable) parsed).table();
    LogicalPlan named = table.collectLeaves().head();
    return named instanceof UnresolvedRelation
            && !(table instanceof ShieldedTarget)
            && isHudi.test(Scala.list(((UnresolvedRelation) named).multipartIdentifier()))
        ? parsed.withNewChildren(Scala.seqOf(new ShieldedTarget(table)))
        : parsed;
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
    return new ShieldedTarget(children.get(0));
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
    return new ShieldedTarget((LogicalPlan) elements[0]);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ShieldedTarget;
  }
}
