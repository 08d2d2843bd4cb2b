package io.hudisql.spark4.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.analysis.TableAnalysis;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.SQLFunctionExpression;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableClusterBy;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCollation;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Refuses what Spark 4 has added to statements and a Hudi table cannot honour. */
final class RefusedClauses implements StatementRule {
  private static final String CLUSTER_BY = "Hudi keeps no such order. Use OPTIMIZE ... ZORDER BY";
  private static final String COLLATION =
      "Hudi compares text by its bytes. Write COLLATE in the query instead";

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof CreateTable create && HudiEntries.isHudi(create.tableDesc())) {
      CatalogTable wanted = create.tableDesc();
      String name = wanted.identifier().table();
      refuseIf(
          wanted.properties().contains(CatalogTable.PROP_CLUSTERING_COLUMNS()),
          "use CLUSTER BY",
          name,
          CLUSTER_BY);
      refuseIf(
          wanted.collation().isDefined() || wanted.properties().contains("collation"),
          "set a DEFAULT COLLATION",
          name,
          COLLATION);
    } else if (node instanceof AlterTableCommand) {
      TableAnalysis.subjectOf(node)
          .ifPresent(
              table -> {
                refuseIf(
                    node instanceof AlterTableClusterBy,
                    "use CLUSTER BY",
                    table.name(),
                    CLUSTER_BY);
                refuseIf(
                    node instanceof AlterTableCollation
                        || (node instanceof SetTableProperties set
                            && set.properties().contains("collation")),
                    "set a DEFAULT COLLATION",
                    table.name(),
                    COLLATION);
              });
    } else {
      Spark4Rules.targetOf(node).ifPresent(target -> checkChange(node, target));
    }
    return Optional.empty();
  }

  private static void checkChange(LogicalPlan statement, DataSourceV2Relation target) {

    // Spark refuses one too, but only if it sees the statement resolved before we take it.
    refuseIf(
        Scala.stream(statement.expressions())
            .anyMatch(
                expression -> Exprs.contains(expression, SQLFunctionExpression.class::isInstance)),
        "call a function defined in SQL in a condition or assignment",
        target.table().name(),
        "call it in a subquery or in the source");
  }

  private static void refuseIf(boolean refused, String action, String table, String remedy) {
    if (refused) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(action, table, remedy);
    }
  }
}
