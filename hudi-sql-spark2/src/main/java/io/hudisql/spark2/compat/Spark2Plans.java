package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.jspecify.annotations.Nullable;

/** Builds the plans that only Spark 2.4 needs. */
public final class Spark2Plans {
  private Spark2Plans() {}

  /** The same columns under new ids, so that they differ from any other use of the plan. */
  public static LogicalPlan renewed(LogicalPlan plan) {
    return Plans.project(
        Plans.output(plan).stream()
            .map(
                column ->
                    Constructors.LINE.alias(
                        column,
                        column.name(),
                        NamedExpression$.MODULE$.newExprId(),
                        Scala.list(column.qualifier()),
                        column.metadata()))
            .collect(Collectors.toList()),
        plan);
  }

  public static LogicalPlan relation(
      BaseRelation table, List<AttributeReference> output, @Nullable CatalogTable entry) {
    return new LogicalRelation(table, Scala.seq(output), Scala.option(entry), false);
  }

  /** Those of the conditions that a data source can be given, and that read only such columns. */
  public static List<org.apache.spark.sql.sources.Filter> sourceFilters(
      List<Expression> conditions, Predicate<Attribute> columns) {
    return conditions.stream()
        .filter(condition -> Exprs.references(condition).stream().allMatch(columns))
        .map(DataSourceStrategy$.MODULE$::translateFilter)
        .filter(scala.Option::isDefined)
        .map(scala.Option::get)
        .collect(Collectors.toList());
  }

  public static String explained(SparkSession session, LogicalPlan plan, ExplainCommand mode) {
    return new ExplainCommand(plan, mode.extended(), mode.codegen(), mode.cost())
        .run(session)
        .head()
        .getString(0);
  }

  public static LogicalPlan explain(LogicalPlan plan, String mode) {
    return new ExplainCommand(
        plan, mode.equals("extended"), mode.equals("codegen"), mode.equals("cost"));
  }
}
