package io.hudisql.spark.history;

import io.hudisql.planner.compat.Plans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Gives a query the rows that its session's {@link HudiQuery} asks for, under the table's columns.
 * A statement's target is pinned, and so is always read whole.
 */
public final class ApplyQueryType extends Rule<LogicalPlan> {
  private final SparkSession session;

  public ApplyQueryType(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    IdentityHashMap<LogicalPlan, LogicalPlan> replaced = new IdentityHashMap<>();
    Plans.forEachNode(
        plan,
        node ->
            HudiTable.of(node)
                .filter(table -> !table.isPinned())
                .flatMap(table -> read((DataSourceV2Relation) node, table))
                .ifPresent(read -> replaced.put(node, read)));
    return replaced.isEmpty()
        ? plan
        : Plans.rewrite(plan, node -> replaced.getOrDefault(node, node));
  }

  private Optional<LogicalPlan> read(DataSourceV2Relation relation, HudiTable table) {
    HudiQuery query = HudiQuery.inSession(session, relation.options().asCaseSensitiveMap());
    if (!query.changes(table)) {
      return Optional.empty();
    }
    if (query.givesChangeData()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read the columns",
          table.name(),
          "this session's "
              + Setting.INCREMENTAL_FORMAT
              + " gives others. Use hudi_table_changes, or options of the read");
    }
    return Optional.of(
        HudisColumns.under(session, Plans.output(relation), query.plan(table.current())));
  }
}
