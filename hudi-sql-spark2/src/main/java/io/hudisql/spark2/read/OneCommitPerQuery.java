package io.hudisql.spark2.read;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark2.table.Hudi0Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.Seq;

/**
 * Holds each table of a query at its latest commit, one and the same for all of its scans. Planning
 * is the first step after the cache's at which Spark 2.4 shows an extension the whole query.
 */
public final class OneCommitPerQuery extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof ReturnAnswer)) {
      return Scala.emptySeq();
    }
    Map<String, Hudi0Snapshot> latest = new HashMap<>();
    // One object for equal scans, so that Spark still reuses their shuffles.
    Map<List<Object>, HudiRelation> held = new HashMap<>();
    UnaryOperator<HudiRelation> hold =
        table ->
            held.computeIfAbsent(
                Arrays.asList(table.location(), table.schema()),
                key ->
                    table.heldAt(
                        latest.computeIfAbsent(table.location(), location -> table.latest())));
    LogicalPlan query =
        Plans.rewrite(
            plan,
            node ->
                HudiRelation.of(node)
                    .filter(table -> !table.isPinned())
                    .map(table -> hold.apply(table).inPlaceOf(node))
                    .orElse(node));
    return held.isEmpty() ? Scala.emptySeq() : Scala.seqOf(planLater(query));
  }
}
