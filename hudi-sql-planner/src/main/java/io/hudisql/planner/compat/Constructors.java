package io.hudisql.planner.compat;

import io.hudisql.table.library.Implementations;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@link Exprs} and {@link Plans} that Spark 2.4 spells otherwise than later lines.
 */
public interface Constructors {
  Constructors LINE = Implementations.of(Constructors.class);

  Alias alias(
      Expression value,
      String name,
      ExprId id,
      List<String> qualifier,
      @Nullable Metadata metadata);

  Expression cast(Expression value, DataType type, String timeZone, boolean strict);

  /** NULL where the value fails. */
  Expression orNull(Expression value);

  SortOrder order(Expression value, SortDirection direction);

  Expression replacement(RuntimeReplaceable function);

  /** What a cast or an overflow check is around, if it cannot change that value. */
  Optional<Expression> unchangedInput(Expression expression);

  LogicalPlan join(LogicalPlan left, LogicalPlan right, String type, Expression condition);

  LogicalPlan empty(List<? extends Attribute> columns);

  /** Rows that Spark has already computed, with their size, from which it chooses joins. */
  LogicalPlan ofRows(
      SparkSession session,
      List<? extends Attribute> output,
      JavaRDD<InternalRow> rows,
      long bytes);

  HintInfo broadcastHint();

  HintInfo sortMergeHint();

  /** Nothing where a plan cannot ask for a hash join without a broadcast. */
  Optional<HintInfo> hashHint();
}
