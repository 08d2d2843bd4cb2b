package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.ddl.ShownProperties;
import io.hudisql.spark.scan.HudiTable;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Shows a Hudi table as an entry of Spark's own kind to the commands that take no other. */
final class AsCatalogEntry implements StatementRule {
  private static final Set<String> COMMANDS =
      Set.of("CreateTableLike", "DescribeRelationJsonCommand");

  private final SparkSession session;

  AsCatalogEntry(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    return Optional.of(node)
        .filter(command -> COMMANDS.contains(command.nodeName()))
        .map(command -> command.mapChildren(Scala.function(this::asEntry)))
        .filter(changed -> changed != node);
  }

  private LogicalPlan asEntry(LogicalPlan child) {
    return child instanceof ResolvedTable named && named.table() instanceof HudiTable table
        ? DdlPlans.withEntry(named, entryOf(named, table))
        : child;
  }

  private CatalogTable entryOf(ResolvedTable named, HudiTable table) {
    var storage = CatalogTables.storage(new Path(table.location()).toUri(), Map.of());
    var partitions = table.tableSchema().partitionFields().stream().map(FieldPath::name).toList();
    var columns = table.tableSchema().shownColumns();
    Map<String, String> properties = ShownProperties.of(session, table);
    return table
        .entry()
        .map(
            entry ->
                CatalogTables.with(
                    entry, entry.tableType(), storage, columns, partitions, properties))
        .orElseGet(
            () ->
                CatalogTables.describe(
                    CatalogTables.name(
                        named.identifier().namespace()[0], named.identifier().name()),
                    "hudi",
                    storage,
                    columns,
                    partitions,
                    properties));
  }
}
