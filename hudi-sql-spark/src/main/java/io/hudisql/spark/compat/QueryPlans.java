package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Builds the nodes of queries that only Spark 3 and later need. */
public final class QueryPlans {
  private QueryPlans() {}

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

  public static LogicalPlan aliased(List<String> name, LogicalPlan child) {
    return SubqueryAlias$.MODULE$.apply(Scala.seq(name), child);
  }

  public static LogicalPlan oneRow() {
    return new OneRowRelation();
  }

  /**
   * The rows in order, cut into this many ranges.
   *
   * @param cutBy how many of the keys may tell one range from the next
   */
  public static LogicalPlan sortedInRanges(
      LogicalPlan plan, List<Expression> keys, int cutBy, int ranges) {
    List<SortOrder> order = Exprs.ascending(keys);
    return SparkCall.SORT.call(
        Scala.seq(order),
        false,
        new RepartitionByExpression(
            Scala.<Expression>seq(order.subList(0, cutBy)),
            plan,
            Scala.<Object>option(ranges),
            Scala.none()));
  }

  public static LogicalPlan sortedInTasks(LogicalPlan plan, List<Expression> keys) {
    return SparkCall.SORT.call(Scala.seq(Exprs.ascending(keys)), false, plan);
  }

  /** What an expression over these columns means. Spark reports any fault in it. */
  public static Expression resolve(
      SparkSession session, Expression parsed, List<? extends Attribute> columns) {
    LogicalPlan query =
        Plans.project(
            Collections.singletonList(Exprs.alias(parsed, "value")), Plans.empty(columns));
    return ((Alias) Plans.prepare(session, query).analyzed().expressions().head()).child();
  }

  public static LogicalPlan of(Dataset<Row> rows) {
    return rows.queryExecution().analyzed();
  }

  /** The rows of all the parts, whose columns agree by position. */
  public static LogicalPlan union(List<LogicalPlan> parts) {
    return new Union(Scala.seq(parts), false, false);
  }

  public static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return SparkAdapter.LINE.dataset(session, plan);
  }
}
