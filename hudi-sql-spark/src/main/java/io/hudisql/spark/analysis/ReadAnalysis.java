package io.hudisql.spark.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.history.HudiQuery;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Gives our own scan to a catalog table that reached Spark's V1 path, and acts on a read's options.
 */
final class ReadAnalysis implements StatementRule {
  private final SparkSession session;

  ReadAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<? extends LogicalPlan> apply(LogicalPlan node) {
    // Spark labels a batch of Hudi's streaming source with the table's entry too.
    if (node instanceof LogicalRelation && !node.isStreaming()) {
      LogicalRelation relation = (LogicalRelation) node;
      if (relation.catalogTable().isEmpty() && relation.relation() instanceof PathRead) {
        return Optional.of(((PathRead) relation.relation()).plan());
      }
      return Scala.optional(relation.catalogTable())
          .filter(HudiEntries::isHudi)
          .map(entry -> Relations.named(session, ReplacedEntries.load(session, entry), entry));
    }
    return HudiTable.of(node)
        .filter(table -> !((DataSourceV2Relation) node).options().isEmpty())
        .flatMap(table -> read((DataSourceV2Relation) node, table));
  }

  /** A query type gives Hudi's columns, so the bundle's reader can stand in. */
  private Optional<LogicalPlan> read(DataSourceV2Relation relation, HudiTable table) {
    Map<String, String> options = relation.options().asCaseSensitiveMap();
    ReadOptions read = new ReadOptions(session, relation, table);
    return HudiQuery.isAmong(options) && !table.isPinned()
        ? ReadFallback.oursOr(
            table,
            options,
            read::plan,
            () -> Optional.of(BundleSource.read(session, table.location(), options)))
        : read.plan();
  }
}
