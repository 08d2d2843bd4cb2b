package io.hudisql.spark.compat;

import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.JoinType$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.math.BigInt;

/** Builds and runs Catalyst plans. */
public final class Plans extends CommonPlans {
  private Plans() {}

  /** A join, of a type as Spark's DataFrame API spells it. */
  public static LogicalPlan join(
      LogicalPlan left, LogicalPlan right, String type, Expression condition) {
    return new Join(
        left, right, JoinType$.MODULE$.apply(type), Scala.option(condition), JoinHint.NONE());
  }

  /** No rows, with these columns: something to resolve expressions against. */
  public static LogicalPlan empty(List<? extends Attribute> columns) {
    return SparkCall.LOCAL_ROWS.call(Scala.seq(columns));
  }

  /** Rows that Spark has already computed, with their size, from which it chooses joins. */
  public static LogicalPlan ofRows(
      SparkSession session,
      List<? extends Attribute> output,
      JavaRDD<InternalRow> rows,
      long bytes) {
    Statistics size =
        new Statistics(BigInt.apply(bytes), Scala.none(), AttributeMap$.MODULE$.empty(), false);
    return SparkCall.COMPUTED_ROWS.call(Scala.seq(output), rows.rdd(), session, Scala.option(size));
  }

  public static DataSourceV2Relation relation(Table table, List<AttributeReference> output) {
    return SparkCall.RELATION.call(
        table, Scala.seq(output), Scala.none(), Scala.none(), CaseInsensitiveStringMap.empty());
  }

  public static DataSourceV2Relation withTable(
      DataSourceV2Relation relation, Table table, CaseInsensitiveStringMap options) {
    return SparkCall.COPY_RELATION.on(relation, table, options);
  }

  public static LogicalPlan asOf(LogicalPlan relation, Expression time) {
    return new RelationTimeTravel(relation, Scala.option(time), Scala.none());
  }

  public static LogicalPlan aliased(SubqueryAlias alias, LogicalPlan child) {
    return new SubqueryAlias(alias.identifier(), child);
  }

  /** A batch of a stream. */
  public static LogicalPlan streamed(BaseRelation rows) {
    return LogicalRelation$.MODULE$.apply(rows, true);
  }

  public static LogicalPlan oneRow() {
    return new OneRowRelation();
  }

  /** Applies the rule to each node, in subqueries too. */
  public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return plan.transformUpWithSubqueries(Scala.rule(rule));
  }

  /** Gives a cast of a word such as 'today' its value, which only the optimizer knows. */
  public static LogicalPlan withNamedTimes(LogicalPlan plan) {
    return org.apache.spark.sql.catalyst.optimizer.SpecialDatetimeValues.apply(plan);
  }

  public static void forEachNode(LogicalPlan plan, Consumer<LogicalPlan> action) {
    plan.foreach(
        Scala.procedure(
            node -> {
              action.accept(node);
              Scala.list(node.subqueries()).forEach(subquery -> forEachNode(subquery, action));
            }));
  }

  /** The rows in order, cut into this many ranges. */
  public static LogicalPlan sortedInRanges(LogicalPlan plan, List<Expression> keys, int ranges) {
    List<SortOrder> order = Exprs.ascending(keys);
    return SparkCall.SORT.call(
        Scala.seq(order),
        false,
        new RepartitionByExpression(
            Scala.<Expression>seq(order), plan, Scala.<Object>option(ranges), Scala.none()));
  }

  /** What an expression over these columns means. Spark reports any fault in it. */
  public static Expression resolve(
      SparkSession session, Expression parsed, List<? extends Attribute> columns) {
    LogicalPlan query =
        project(Collections.singletonList(Exprs.alias(parsed, "value")), empty(columns));
    return ((Alias) prepare(session, query).analyzed().expressions().head()).child();
  }

  public static LogicalPlan of(Dataset<Row> rows) {
    return rows.queryExecution().analyzed();
  }

  /** The rows of all the parts, whose columns agree by position. */
  public static LogicalPlan union(List<LogicalPlan> parts) {
    return new Union(Scala.seq(parts), false, false);
  }

  public static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return SparkAdapter.dataset(session, plan);
  }

  /** Analyses the plan, but runs no command in it. */
  public static QueryExecution prepare(SparkSession session, LogicalPlan plan) {
    return session.sessionState().executePlan(plan, CommandExecutionMode.SKIP());
  }
}
