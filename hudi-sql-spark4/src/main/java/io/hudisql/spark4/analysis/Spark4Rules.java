package io.hudisql.spark4.analysis;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.analysis.TableAnalysis;
import io.hudisql.spark.compat.ShieldedTarget;
import io.hudisql.spark.ddl.ClusteringChange;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.EvolvingTarget;
import io.hudisql.spark.syntax.UnresolvedTableCommand;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.AlterTableClusterBy;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** The rules for what only this line of Spark can say. They run before the shared ones. */
public final class Spark4Rules {
  private Spark4Rules() {}

  /** Adds the rules that must run before tables are resolved. */
  public static void register(SparkSessionExtensions extensions) {

    extensions.injectHintResolutionRule(Scala.function(ChangesClause::new));
    extensions.injectHintResolutionRule(Scala.function(ProcedureStatements::new));
    extensions.injectHintResolutionRule(Scala.function(SparksConstraints::new));
    extensions.injectHintResolutionRule(Scala.function(TableOptionsCheck::new));
    extensions.injectHintResolutionRule(Scala.function(NestedStatements::new));
  }

  public static List<StatementRule> all(SparkSession session) {
    return List.of(
        new RefusedClauses(),
        Spark4Rules::clusterBy,
        new AsCatalogEntry(session),
        new InsertClauses(session),
        new MergeWriterAnalysis(),
        new VariablesInUpdate(session),
        new CommonExpressions());
  }

  /** In a script, Spark's parser reads the statement. */
  private static Optional<LogicalPlan> clusterBy(LogicalPlan node) {
    if (!(node instanceof AlterTableClusterBy alter)) {
      return Optional.empty();
    }
    List<List<String>> names =
        Scala.optional(alter.clusterBySpec()).stream()
            .flatMap(spec -> Scala.stream(spec.columnNames()))
            .map(column -> List.of(column.fieldNames()))
            .toList();
    return TableAnalysis.subjectOf(node).map(table -> ClusteringChange.command(table, names));
  }

  /** The Hudi relation that a statement acts on, once Spark has found it. */
  static Optional<DataSourceV2Relation> targetOf(LogicalPlan statement) {
    if (statement instanceof V2WriteCommand write) {
      return named((LogicalPlan) write.table());
    }
    if (statement instanceof InsertIntoStatement insert) {
      return named(insert.table());
    }
    return statement instanceof Command || statement instanceof UnresolvedTableCommand
        ? Scala.optional(statement.children().headOption()).flatMap(Spark4Rules::named)
        : Optional.empty();
  }

  static Optional<DataSourceV2Relation> named(LogicalPlan table) {
    if (table instanceof SubqueryAlias
        || table instanceof ShieldedTarget
        || table instanceof EvolvingTarget
        || (table instanceof View view && view.isTempViewStoringAnalyzedPlan())) {
      return named(table.children().head());
    }
    return HudiTable.of(table).map(found -> (DataSourceV2Relation) table);
  }
}
