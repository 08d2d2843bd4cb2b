package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.NodeRule;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.ShieldedTarget;
import io.hudisql.spark.scan.HudiTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** The analysis of one kind of statement. */
public interface StatementRule extends NodeRule {

  /** The Hudi table that a statement names, behind its aliases. */
  static Optional<Target> targetOf(LogicalPlan table) {
    if (table instanceof SubqueryAlias
        || table instanceof ShieldedTarget
        || (table instanceof View && ((View) table).isTempViewStoringAnalyzedPlan())) {
      return targetOf(table.children().head());
    }
    return HudiTable.of(table).map(HudiTable::writable).map(found -> new Target(table));
  }

  /** Resolved, with every meta column that it names added to its relation. */
  static boolean isReady(LogicalPlan statement) {
    if (!statement.resolved()) {
      return false;
    }
    List<LogicalPlan> nodes = new ArrayList<>();
    Plans.forEachNode(statement, nodes::add);
    return nodes.stream()
        .allMatch(node -> node.children().isEmpty() || node.missingInput().isEmpty());
  }
}
