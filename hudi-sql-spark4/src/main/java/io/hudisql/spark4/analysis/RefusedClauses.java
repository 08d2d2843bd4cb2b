package io.hudisql.spark4.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.analysis.TableAnalysis;
import io.hudisql.table.error.ErrorClass;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.SQLFunctionExpression;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCollation;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableCommand;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SetTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.UpdateTable;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.datasources.CreateTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Product;
import scala.collection.IterableOnce;

/** Refuses what Spark 4 has added to statements and a Hudi table cannot honour. */
final class RefusedClauses implements StatementRule {

  private static final String COLLATION =
      "Hudi compares text by its bytes. Write COLLATE in the query instead";

  private static final Set<String> KNOWN_PARTS =
      Set.of(
          ("table query partitionSpec userSpecifiedCols overwrite ifPartitionNotExists byName"
                  + " replaceCriteriaOpt withSchemaEvolution writeOptions isByName deleteExpr write"
                  + " analyzedQuery assignments condition fromStar targetTable sourceTable"
                  + " mergeCondition matchedActions notMatchedActions notMatchedBySourceActions")
              .split(" ", -1));

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (node instanceof CreateTable create && HudiEntries.isHudi(create.tableDesc())) {
      CatalogTable wanted = create.tableDesc();
      String name = wanted.identifier().table();

      refuseIf(
          wanted.collation().isDefined() || wanted.properties().contains("collation"),
          "set a DEFAULT COLLATION",
          name,
          COLLATION);
    } else if (node instanceof AlterTableCommand) {
      TableAnalysis.subjectOf(node)
          .ifPresent(
              table ->
                  refuseIf(
                      node instanceof AlterTableCollation
                          || (node instanceof SetTableProperties set
                              && set.properties().contains("collation")),
                      "set a DEFAULT COLLATION",
                      table.name(),
                      COLLATION));
    } else {
      Spark4Rules.targetOf(node).ifPresent(target -> checkChange(node, target));
    }
    return Optional.empty();
  }

  private static void checkChange(LogicalPlan statement, DataSourceV2Relation target) {
    if (statement instanceof InsertIntoStatement
        || statement instanceof V2WriteCommand
        || statement instanceof UpdateTable
        || statement instanceof DeleteFromTable
        || statement instanceof MergeIntoTable) {
      checkParts(statement, target);
      Scala.stream(statement.expressions())
          .filter(MergeAction.class::isInstance)
          .forEach(action -> checkParts(action, target));
    }

    // Spark refuses one too, but only if it sees the statement resolved before we take it.
    refuseIf(
        Scala.stream(statement.expressions())
            .anyMatch(
                expression -> Exprs.contains(expression, SQLFunctionExpression.class::isInstance)),
        "call a function defined in SQL in a condition or assignment",
        target.table().name(),
        "call it in a subquery or in the source");
  }

  /** A later Spark may parse a clause that we would pass over. It shows as one more field. */
  private static void checkParts(Product node, DataSourceV2Relation target) {
    for (int i = 0; i < node.productArity(); i++) {
      Object value = node.productElement(i);
      boolean isUnset =
          Boolean.FALSE.equals(value)
              || (value instanceof IterableOnce<?> values && values.iterator().isEmpty());
      refuseIf(
          !isUnset && !KNOWN_PARTS.contains(node.productElementName(i)),
          "run " + node.productPrefix() + " with " + node.productElementName(i),
          target.table().name(),
          "this Spark has added that. Leave it out, or use a newer hudi-sql");
    }
  }

  private static void refuseIf(boolean refused, String action, String table, String remedy) {
    if (refused) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(action, table, remedy);
    }
  }
}
