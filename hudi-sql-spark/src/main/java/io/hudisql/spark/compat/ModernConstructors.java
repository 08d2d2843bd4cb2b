package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.plans.JoinType$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;
import scala.math.BigInt;

/** As Spark has spelled them since 3.0. */
public final class ModernConstructors implements Constructors {

  @Override
  public Alias alias(
      Expression value,
      String name,
      ExprId id,
      List<String> qualifier,
      @Nullable Metadata metadata) {
    return new Alias(
        value, name, id, Scala.seq(qualifier), Scala.option(metadata), Scala.emptySeq());
  }

  @Override
  public Expression cast(Expression value, DataType type, String timeZone, boolean strict) {
    return new Cast(value, type, Scala.option(timeZone), EvalMode.fromBoolean(strict));
  }

  @Override
  public Expression orNull(Expression value) {
    return new TryEval(value);
  }

  @Override
  public SortOrder order(Expression value, SortDirection direction) {
    return new SortOrder(value, direction, direction.defaultNullOrdering(), Scala.emptySeq());
  }

  @Override
  public Expression replacement(RuntimeReplaceable function) {
    return function.replacement();
  }

  @Override
  public Optional<Expression> unchangedInput(Expression expression) {
    if (expression instanceof CheckOverflowInTableInsert) {
      return Optional.of(((CheckOverflowInTableInsert) expression).child());
    }
    return expression instanceof Cast && isExact((Cast) expression)
        ? Optional.of(((Cast) expression).child())
        : Optional.empty();
  }

  private static boolean isExact(Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    boolean integral = from instanceof IntegralType && to instanceof IntegralType;
    // A try_cast also counts as ANSI, but gives NULL where it would fail.
    boolean checked = cast.ansiEnabled() && !cast.isTryCast();
    return from.sameType(to) || (integral && (checked || Cast.canUpCast(from, to)));
  }

  @Override
  public LogicalPlan join(LogicalPlan left, LogicalPlan right, String type, Expression condition) {
    return new Join(
        left, right, JoinType$.MODULE$.apply(type), Scala.option(condition), JoinHint.NONE());
  }

  @Override
  public LogicalPlan empty(List<? extends Attribute> columns) {
    return SparkCall.LOCAL_ROWS.call(Scala.seq(columns));
  }

  @Override
  public LogicalPlan ofRows(
      SparkSession session,
      List<? extends Attribute> output,
      JavaRDD<InternalRow> rows,
      long bytes) {
    Statistics size =
        new Statistics(BigInt.apply(bytes), Scala.none(), AttributeMap$.MODULE$.empty(), false);
    return SparkCall.COMPUTED_ROWS.call(Scala.seq(output), rows.rdd(), session, Scala.option(size));
  }

  @Override
  public HintInfo broadcastHint() {
    return new HintInfo(Scala.option(BROADCAST$.MODULE$));
  }

  @Override
  public Optional<HintInfo> hashHint() {
    return Optional.of(new HintInfo(Scala.option(SHUFFLE_HASH$.MODULE$)));
  }

  @Override
  public HintInfo sortMergeHint() {
    return new HintInfo(Scala.option(SHUFFLE_MERGE$.MODULE$));
  }
}
