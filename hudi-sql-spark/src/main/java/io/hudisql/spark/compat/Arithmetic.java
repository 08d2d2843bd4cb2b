package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import scala.runtime.AbstractFunction0;

/** Builds arithmetic that fails rather than overflows, whatever the session's settings. */
public final class Arithmetic {
  private static final SQLConf STRICT = new SQLConf();

  static {
    STRICT.setConfString(SQLConf.ANSI_ENABLED().key(), "true");
  }

  private Arithmetic() {}

  private static Expression strict(Supplier<Expression> builder) {
    return SQLConf.withExistingConf(
        STRICT,
        new AbstractFunction0<Expression>() {
          @Override
          public Expression apply() {
            return builder.get();
          }
        });
  }

  public static Expression plus(Expression left, Expression right) {
    return strict(() -> new Add(left, right));
  }

  public static Expression minus(Expression left, Expression right) {
    return strict(() -> new Subtract(left, right));
  }

  public static Expression times(Expression left, Expression right) {
    return strict(() -> new Multiply(left, right));
  }

  /** As a DOUBLE. It is NULL where the divisor is 0. */
  public static Expression quotient(Expression dividend, Expression divisor) {
    return Exprs.ifElse(
        Exprs.equal(asDouble(divisor), Exprs.literal(0.0)),
        Exprs.literal(null, DataTypes.DoubleType),
        strict(() -> new Divide(asDouble(dividend), asDouble(divisor))));
  }

  private static Expression asDouble(Expression number) {
    return Exprs.cast(number, DataTypes.DoubleType, "UTC", true);
  }

  /** The first that is not NULL. */
  public static Expression orElse(Expression value, Expression other) {
    return new Coalesce(Scala.seq(Arrays.asList(value, other)));
  }

  public static Expression sum(Expression value) {
    return strict(() -> new Sum(value).toAggregateExpression());
  }

  public static Expression count(Expression value) {
    return new Count(Scala.seqOf(value)).toAggregateExpression();
  }

  public static Expression shiftedRight(Expression number, int bits) {
    return bits == 0 ? number : new ShiftRight(number, Exprs.integer(bits));
  }

  public static Expression lowBits(Expression number, int bits) {
    return new BitwiseAnd(number, Exprs.literal((1L << bits) - 1));
  }

  public static Expression unscaled(Expression decimal) {
    return new UnscaledValue(decimal);
  }

  public static Expression decimal(Expression unscaled, int precision, int scale) {
    return strict(() -> new MakeDecimal(unscaled, precision, scale));
  }
}
