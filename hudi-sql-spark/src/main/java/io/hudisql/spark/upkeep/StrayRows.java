package io.hudisql.spark.upkeep;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** The rows that other writers have filed under a wrong value of a hidden partition column. */
final class StrayRows {
  private StrayRows() {}

  /** The condition for those in these partitions. */
  static Expression among(Target target, Collection<String> partitions) {
    return Exprs.and(
        Exprs.in(
            target.partitionPath(),
            partitions.stream().map(UTF8String::fromString).collect(Collectors.toList())),
        Exprs.not(Exprs.same(target.pathOf(target.columns()), target.partitionPath())));
  }

  /** The partitions that may have some. */
  static Set<String> suspects(Snapshot snapshot, Predicate<String> partitions) {
    return snapshot.partitions().stream()
        .filter(snapshot.uncheckedPartitions().and(partitions))
        .collect(Collectors.toSet());
  }

  /** Moves them to where they belong, in a commit after which those partitions count as checked. */
  static void move(SparkSession session, String name, Target target, Set<String> partitions)
      throws IOException {
    if (partitions.isEmpty()) {
      return;
    }
    Target source = target.newInstance();
    LogicalPlan strays =
        Plans.project(
            source.columns(),
            Plans.filter(among(source, partitions), source.table().reading(source.all())));
    RowStatement statement =
        new RowStatement(name, target)
            .withRemoved(among(target, partitions))
            .withSource(strays, Exprs.FALSE)
            .withClauses(
                Collections.singletonList(
                    new Clause(When.NOT_MATCHED, Exprs.TRUE, Action.INSERT, Plans.output(strays))))
            .with(RowStatement.Trait.APPENDS_BLINDLY, true);
    new StatementRun(session, statement, new StatementMetrics())
        .preparedBy(
            transaction -> {
              transaction.checks(partitions);
              return true;
            })
        .commit();
  }
}
