package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.JoinHints;
import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.JoinType$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** As Spark 2.4 spells them. */
public final class Spark2Constructors implements Constructors {

  @Override
  public Alias alias(
      Expression value,
      String name,
      ExprId id,
      List<String> qualifier,
      @Nullable Metadata metadata) {
    return new Alias(value, name, id, Scala.seq(qualifier), Scala.option(metadata));
  }

  @Override
  public Expression cast(Expression value, DataType type, String timeZone, boolean strict) {
    DataType from = value.dataType();
    if (from instanceof NullType) {
      return Exprs.literal(null, type);
    }
    boolean safe = from.sameType(type) || type instanceof StringType || widens(from, type);
    return strict && !safe
        ? new CheckedCast(value, type, timeZone)
        : new Cast(value, type, Scala.option(timeZone));
  }

  private static boolean widens(DataType from, DataType to) {
    if (to instanceof DecimalType) {
      return ((DecimalType) to).isWiderThan(from);
    }
    return from instanceof NumericType
        && (to instanceof FractionalType
            || (from instanceof IntegralType
                && to instanceof IntegralType
                && from.defaultSize() <= to.defaultSize()));
  }

  /** This line's functions give NULL by themselves. */
  @Override
  public Expression orNull(Expression value) {
    return value;
  }

  @Override
  public SortOrder order(Expression value, SortDirection direction) {
    return new SortOrder(
        value, direction, direction.defaultNullOrdering(), Scala.<Expression>emptySeq().toSet());
  }

  @Override
  public Expression replacement(RuntimeReplaceable function) {
    return ((Expression) function).children().head();
  }

  @Override
  public Optional<Expression> unchangedInput(Expression expression) {
    if (!(expression instanceof Cast || expression instanceof CheckedCast)) {
      return Optional.empty();
    }
    Expression input = expression.children().head();
    DataType from = input.dataType();
    DataType to = expression.dataType();
    boolean integral = from instanceof IntegralType && to instanceof IntegralType;
    return from.sameType(to)
            || (integral && (expression instanceof CheckedCast || widens(from, to)))
        ? Optional.of(input)
        : Optional.empty();
  }

  @Override
  public LogicalPlan join(LogicalPlan left, LogicalPlan right, String type, Expression condition) {
    return new Join(left, right, JoinType$.MODULE$.apply(type), Scala.option(condition));
  }

  @Override
  public LogicalPlan empty(List<? extends Attribute> columns) {
    return new LocalRelation(Scala.seq(columns), Scala.emptySeq(), false);
  }

  /** Spark 2.4 cannot be told their size, only what follows from it. */
  @Override
  public LogicalPlan ofRows(
      SparkSession session,
      List<? extends Attribute> output,
      JavaRDD<InternalRow> rows,
      long bytes) {
    LogicalPlan plan =
        new LogicalRDD(
            Scala.seq(output),
            rows.rdd(),
            new UnknownPartitioning(0),
            Scala.emptySeq(),
            false,
            session);
    return bytes <= session.sessionState().conf().autoBroadcastJoinThreshold()
        ? JoinHints.BROADCAST.on(plan)
        : plan;
  }

  @Override
  public HintInfo broadcastHint() {
    return new HintInfo(true);
  }

  @Override
  public Optional<HintInfo> hashHint() {
    return Optional.empty();
  }

  /** What Spark 2.4 does unasked, with sides that it takes for large. */
  @Override
  public HintInfo sortMergeHint() {
    return new HintInfo(false);
  }
}
