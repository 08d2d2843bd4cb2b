package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.analysis.UnresolvedInlineTable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.DeleteAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Builds the parts of Spark's INSERT and MERGE. */
public final class DmlPlans {
  private DmlPlans() {}

  public static Assignment assignment(Expression key, Expression value) {
    return new Assignment(key, value);
  }

  public static MergeAction update(Option<Expression> condition, Seq<Assignment> assignments) {
    return SparkCall.UPDATE_ACTION.call(condition, assignments);
  }

  public static MergeAction insert(Option<Expression> condition, Seq<Assignment> assignments) {
    return new InsertAction(condition, assignments);
  }

  public static MergeAction delete(Option<Expression> condition) {
    return new DeleteAction(condition);
  }

  /** By position, into the whole table. */
  public static InsertIntoStatement insertInto(
      LogicalPlan table, LogicalPlan query, boolean overwrite) {
    return SparkCall.INSERT.call(
        table,
        Scala.immutable(Collections.emptyMap()),
        Scala.<String>emptySeq(),
        query,
        overwrite,
        false);
  }

  public static InsertIntoStatement withTable(InsertIntoStatement insert, LogicalPlan table) {
    return SparkCall.COPY_INSERT.on(insert, table);
  }

  public static LogicalPlan withRows(UnresolvedInlineTable values, List<Seq<Expression>> rows) {
    return new UnresolvedInlineTable(values.names(), Scala.seq(rows));
  }

  /** A MERGE of the same two sides. */
  public static MergeIntoTable merge(
      MergeIntoTable sides,
      Expression condition,
      List<MergeAction> matched,
      List<MergeAction> notMatched,
      List<MergeAction> notMatchedBySource) {
    return SparkCall.COPY_MERGE.on(
        sides, condition, Scala.seq(matched), Scala.seq(notMatched), Scala.seq(notMatchedBySource));
  }

  public static List<Assigned> assigned(scala.collection.Seq<Assignment> assignments) {
    return Scala.stream(assignments)
        .map(each -> new Assigned(each.key(), each.value()))
        .collect(Collectors.toList());
  }
}
